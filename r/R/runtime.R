tc_backends <- function() {
  backends <- list2DF(call_core(c_backends))
  row.names(backends) <- backends$backend
  backends
}

tc_set_backend <- function(backend) {
  invisible(call_core(c_set_backend, backend = one_string(backend, "backend")))
}

tc_events <- function(clear = FALSE) {
  list2DF(call_core(c_events, clear = one_flag(clear, "clear")))
}

.onLoad <- function(libname, pkgname) {
  if (dir.exists(module_folder())) call_core(c_add_module_folder, folder = module_folder())
}
