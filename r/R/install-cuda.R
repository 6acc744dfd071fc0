# One folder for each interface, so that a newer package never loads an older module.
module_folder <- function() {
  version <- gsub("\\W+", "-", sub(";", "", call_core(c_cuda_module)$marker))
  file.path(tools::R_user_dir("tacheo", "data"), version)
}

released_module <- function() {
  manifest <- utils::read.csv(system.file("cuda-modules.csv", package = "tacheo"), colClasses = "character")
  platform <- paste(R.version$os, R.version$arch, sep = "-")
  if (!platform %in% manifest$platform) {
    fail(
      "this build of tacheo lists no prebuilt CUDA module for ", platform,
      ". Build one from Tacheo's source ",
      "with `cmake -B build -DTACHEO_CUDA=ON && cmake --build build --target tacheo_cuda`, then pass ",
      "build/lib/tacheo/", call_core(c_cuda_module)$name, " as `from` and its checksum as `sha256`"
    )
  }
  manifest[match(platform, manifest$platform), ]
}

read_module <- function(from) {
  path <- from
  if (grepl("^(https?|ftp|file)://", from)) {
    path <- tempfile()
    on.exit(unlink(path))
    utils::download.file(from, path, mode = "wb", quiet = TRUE)
  }
  if (!utils::file_test("-f", path)) fail("from: there is no file ", from)
  readBin(path, "raw", file.size(path))
}

tc_install_cuda <- function(from = NULL, sha256 = NULL) {
  if (is.null(from)) from <- released_module()$url
  if (is.null(sha256)) sha256 <- released_module()$sha256
  expected <- tolower(trimws(one_string(sha256, "sha256")))
  # The bytes that are checked are the bytes that are installed.
  bytes <- read_module(one_string(from, "from"))
  actual <- digest::digest(bytes, "sha256", serialize = FALSE)
  if (actual != expected) {
    fail("the sha256 checksum is ", actual, ", not ", expected, "; nothing was installed")
  }
  module <- call_core(c_cuda_module)
  if (length(grepRaw(module$marker, bytes, fixed = TRUE)) == 0) {
    fail("the file has the wrong interface version: it is not a ", module$marker, " nothing was installed")
  }

  folder <- module_folder()
  dir.create(folder, recursive = TRUE, showWarnings = FALSE)
  partial <- tempfile(tmpdir = folder)
  on.exit(unlink(partial))
  writeBin(bytes, partial)
  path <- file.path(folder, module$name)
  if (file.size(partial) != length(bytes) || !file.rename(partial, path)) fail("cannot write ", path)
  call_core(c_add_module_folder, folder = folder)
  cuda <- tc_backends()["cuda", ]
  message("Installed ", path, if (cuda$available) paste("; using", cuda$device) else paste(";", cuda$reason))
  invisible(path)
}
