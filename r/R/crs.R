# Describes coordinate reference systems to the core, which holds the rules.

# Asking GDAL takes longer than a small join does, so each description is cached by its WKT.
crs_cache <- new.env(parent = emptyenv())

metre <- function() units(units::as_units("m"))

# sf reports metres for any unit that it does not know, such as Clarke's foot.
get_axis_unit <- function(crs, metres) {
  reported <- crs$ud_unit
  is_known <- !is.null(reported) && abs(in_unit(reported, metre(), "the unit") / metres - 1) < 1e-6
  if (is_known) return(units(reported))
  symbol <- paste0("(", format(metres, digits = 15, scientific = FALSE), " m)")
  units(units::as_units(symbol, force_single_symbol = TRUE, check_is_valid = FALSE))
}

describe_crs <- function(crs) {
  if (is.na(crs)) return(list(wkt = NA_character_, is_geographic = FALSE))
  index <- match(crs[["wkt"]], crs_cache$definitions)
  if (!is.na(index)) return(crs_cache$descriptions[[index]])
  wkt <- sf::st_crs(crs[["wkt"]])[["wkt"]] # a stored object may hold WKT1
  description <- c(wkt = wkt, call_core(c_describe_crs, wkt = wkt))
  if (nzchar(description$horizontal_wkt)) description$horizontal <- sf::st_crs(description$horizontal_wkt)
  if (!description$is_geographic) description$axis_unit <- get_axis_unit(crs, description$unit_size)
  crs_cache$definitions <- c(crs_cache$definitions, crs[["wkt"]])
  crs_cache$descriptions <- c(crs_cache$descriptions, list(description))
  description
}

# Each side is a description. A bare matrix has NULL, or TRUE as its WKT if its columns are lon/lat.
make_crs_pair <- function(x, y) {
  are_known <- !is.null(x[["horizontal"]]) && !is.null(y[["horizontal"]])
  list(
    x = x$wkt, y = y$wkt,
    is_equivalent = are_known && (x$wkt == y$wkt || x[["horizontal"]] == y[["horizontal"]]),
    is_geographic = isTRUE(x$is_geographic) || isTRUE(y$is_geographic), axis_unit = x$axis_unit
  )
}

in_unit <- function(length, unit, name) {
  if (!inherits(length, "units")) return(length)
  if (is.null(unit)) fail(name, " has units, but the coordinates have none")
  if (!units::ud_are_convertible(units(length), unit)) fail(name, " must be a length")
  units(length) <- unit
  as.double(length)
}

with_unit <- function(values, unit) {
  if (is.null(unit)) values else structure(values, units = unit, class = "units")
}
