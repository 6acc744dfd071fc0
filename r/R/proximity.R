is_spatial <- function(x) inherits(x, c("sf", "sfc", "sfg"))

measurable <- function(x, name) {
  if (is_spatial(x)) {
    rows <- sf::st_geometry(x)
    crs <- sf::st_crs(rows)
    if (is.na(crs)) fail(name, " has an unknown CRS; set one with sf::st_set_crs(), or pass a matrix")
    has_names <- inherits(x, "sf") && .row_names_info(x) > 0
    return(list(
      rows = rows, crs = describe_crs(crs),
      names = if (has_names) row.names(x) else names(rows)
    ))
  }
  if (!is.matrix(x) || !is.numeric(x)) fail(name, " must be a numeric matrix, or an sf or sfc object")
  if (ncol(x) != 2) fail(name, " must have exactly two columns, x and y; it has ", ncol(x))
  if (!is.double(x)) storage.mode(x) <- "double"
  if (is.null(colnames(x))) return(list(rows = x, names = rownames(x)))
  columns <- call_core(c_resolve_columns, names = colnames(x), argument = name)
  list(
    rows = if (columns$is_y_first) x[, 2:1, drop = FALSE] else x, names = rownames(x),
    crs = if (columns$is_lonlat) list(wkt = TRUE)
  )
}

measurable_pair <- function(x, y, metric) {
  first <- measurable(x, "x")
  second <- if (is.null(y)) first else measurable(y, "y")
  crs <- make_crs_pair(first$crs, second$crs)
  is_planar <- is.null(metric) || one_string(metric, "metric") == "planar"
  unit <- if (crs$is_geographic && !identical(metric, "planar")) metre() else crs$axis_unit
  list(x = first, y = second, crs = crs, unit = unit, metric = metric, is_planar = is_planar)
}

# On a sphere or an ellipsoid, even a bare matrix is measured in metres.
length_in <- function(pair, length, name) {
  one_number(in_unit(length, if (pair$is_planar) pair$unit else metre(), name), name)
}

measure <- function(routine, pair, ...) {
  call_core(routine, x = pair$x$rows, y = pair$y$rows, crs = pair$crs, metric = pair$metric, ...)
}

tc_distance <- function(x, y = x, backend = NULL, max_output_bytes = 2^30, tile_bytes = 2^26,
                        metric = NULL, threads = NULL) {
  pair <- measurable_pair(x, if (!missing(y)) y, metric)
  measure(
    c_distance, pair,
    dimnames = if (!is.null(pair$x$names) || !is.null(pair$y$names)) list(pair$x$names, pair$y$names),
    unit = pair$unit, options = call_options(backend, threads, max_output_bytes, tile_bytes)
  )
}

tc_within_distance <- function(x, y = x, dist, backend = NULL, max_output_bytes = 2^30, tile_bytes = 2^26,
                               metric = NULL, threads = NULL, return_distances = FALSE) {
  if (missing(dist) || is.null(dist)) fail("dist is needed")
  pair <- measurable_pair(x, if (!missing(y)) y, metric)
  found <- measure(
    c_within_distance, pair,
    dist = length_in(pair, dist, "dist"), return_distances = one_flag(return_distances, "return_distances"),
    options = call_options(backend, threads, max_output_bytes, tile_bytes)
  )
  rows <- found$index
  names(rows) <- pair$x$names
  if (!return_distances) return(rows)
  row_of_match <- structure(rep(seq_along(rows), lengths(rows)), levels = as.character(seq_along(rows)))
  distances <- lapply(split(found$distance, `class<-`(row_of_match, "factor")), with_unit, pair$unit)
  names(distances) <- pair$x$names
  list(index = rows, distance = distances)
}

tc_nearest <- function(x, y = NULL, k = 1, max_distance = NULL, metric = NULL, backend = NULL,
                       threads = NULL) {
  if (is.null(k)) fail("k is needed")
  pair <- measurable_pair(x, y, metric)
  found <- measure(
    c_nearest, pair,
    k = whole_number(k, "k", 1, .Machine$integer.max), itself = is.null(y),
    max_distance = length_in(pair, max_distance, "max_distance"),
    options = call_options(backend, threads)
  )
  rownames(found$index) <- rownames(found$distance) <- pair$x$names
  found$distance <- with_unit(found$distance, pair$unit)
  found
}
