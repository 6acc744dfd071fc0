# Type checks on plain arguments. The core checks their values.

fail <- function(...) stop(..., call. = FALSE)

one_number <- function(value, name) {
  if (is.null(value)) return(NULL)
  if (!is.numeric(value) || length(value) != 1 || is.na(value) || inherits(value, "units")) {
    fail(name, " must be one plain number")
  }
  as.double(value)
}

whole_number <- function(value, name, least, most = Inf) {
  value <- one_number(value, name)
  if (!is.null(value) && (value < least || value > most || value != floor(value))) {
    fail(name, " must be a whole number from ", least, if (is.finite(most)) paste(" to", most))
  }
  value
}

one_string <- function(value, name) {
  if (!is.character(value) || length(value) != 1 || is.na(value)) fail(name, " must be one string")
  value
}

one_flag <- function(value, name) {
  if (!isTRUE(value) && !isFALSE(value)) fail(name, " must be TRUE or FALSE")
  value
}

call_options <- function(backend, threads, max_output_bytes = NULL, tile_bytes = NULL) {
  list(
    backend = if (!is.null(backend)) one_string(backend, "backend"),
    threads = whole_number(threads, "threads", 1),
    max_output_bytes = whole_number(max_output_bytes, "max_output_bytes", 0),
    tile_bytes = whole_number(tile_bytes, "tile_bytes", 0)
  )
}

# Passes on an error from the core without the name of this function.
call_core <- function(routine, ...) {
  arguments <- list(...)
  withCallingHandlers(.Call(routine, arguments), error = function(error) fail(conditionMessage(error)))
}
