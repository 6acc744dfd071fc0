test_that("the CPU is the default, and a fallback is recorded", {
  expect_named(tc_backends(), c("backend", "compiled", "available", "device", "reason"))
  tc_events(clear = TRUE)
  expect_identical(nrow(tc_events()), 0L)
  tc_nearest(diag(2))
  expect_identical(tc_set_backend("gpu"), "cpu")
  tc_nearest(diag(2))
  tc_set_backend("cpu")
  expect_identical(tc_events()$fallback, c(FALSE, TRUE))
  expect_error(tc_nearest(diag(2), backend = "cuda"), "cuda")
})

test_that("forked children can call", {
  skip_on_os("windows")
  points <- matrix(seq_len(1e5) %% 317, ncol = 2)
  total <- function(dist) sum(lengths(tc_within_distance(points, dist = dist)))
  expect_identical(lapply(0:1, total), parallel::mclapply(0:1, total, mc.cores = 2))
})

test_that("an interrupt ends a call, and R goes on", {
  skip_on_os("windows")
  output <- in_new_process('
    library(tacheo)
    places <- cbind(seq_len(9000) / 100, 0)
    system(paste("(sleep 0.3; kill -INT", Sys.getpid(), ")"), wait = FALSE)
    cat(tryCatch(tc_distance(places, metric = "ellipsoid"), interrupt = function(signal) "stopped"))
    cat("", tc_distance(diag(2) * 0)[1, 2])')
  expect_identical(output, "stopped 0")
})

test_that("a CUDA module is checked before it is installed", {
  home <- tempfile()
  Sys.setenv(R_USER_DATA_DIR = home)
  on.exit(Sys.unsetenv("R_USER_DATA_DIR"))
  checksum <- function(path) digest::digest(file = path, algo = "sha256")
  older <- tempfile()
  writeLines("tacheo module cuda interface 0;", older)
  expect_error(tc_install_cuda(), "lists no prebuilt CUDA module")
  expect_error(tc_install_cuda(older, "00"), "checksum")
  expect_error(tc_install_cuda(older, checksum(older)), "interface version")
  expect_false(dir.exists(home))

  module <- Sys.getenv("TACHEO_TEST_CUDA_MODULE")
  skip_if_not(file.exists(module), "no CUDA module was built")
  expect_message(path <- tc_install_cuda(paste0("file://", module), checksum(module)), "Installed")
  expect_identical(checksum(path), checksum(module))
  expect_true(tc_backends()["cuda", "compiled"])
  expect_identical(in_new_process('cat(tacheo::tc_backends()["cuda", "compiled"])'), "TRUE")
})
