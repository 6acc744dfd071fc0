geometry_of <- function(x, name) {
  if (!is_spatial(x)) fail(name, " must be an sf, sfc or sfg object")
  sf::st_geometry(x)
}

geometry_pair <- function(x, y) {
  left <- geometry_of(x, "x")
  right <- geometry_of(y, "y")
  # As in sf, a lone geometry is taken to be in the other side's CRS.
  crs_of <- function(given, rows, other) describe_crs(sf::st_crs(if (inherits(given, "sfg")) other else rows))
  list(x = left, y = right, crs = make_crs_pair(crs_of(x, left, right), crs_of(y, right, left)))
}

# Why sf's answer would not be the plain planar one, or NULL.
reason_to_defer <- function(pair, predicate) {
  is_lonlat <- pair$crs$is_geographic
  if (sf::st_precision(pair$x) != 0 || sf::st_precision(pair$y) != 0) {
    "a precision is set"
  } else if (is_lonlat && predicate == "dwithin") {
    "sf measures lon/lat in metres"
  } else if (is_lonlat && sf::sf_use_s2()) {
    "the data is lon/lat and s2 is switched on"
  }
}

defer_to_sf <- function(pair, predicate, options) {
  reason <- reason_to_defer(pair, predicate)
  if (!is.null(reason)) call_core(c_fallback, operation = predicate, reason = reason, options = options)
  !is.null(reason)
}

# sf's own as.matrix() takes several times as long as the join.
as_dense <- function(rows) {
  dense <- matrix(FALSE, length(rows), attr(rows, "ncol"))
  rows <- unclass(rows)
  dense[rep(seq_along(rows), lengths(rows)) + (unlist(rows, use.names = FALSE) - 1) * length(rows)] <- TRUE
  dense
}

# `by_sf` is evaluated only if the call is handed over.
match_rows <- function(predicate, x, y, sparse, options, by_sf, remove_self = FALSE, retain_unique = FALSE,
                       distance = NULL, pattern = "", label = predicate) {
  pair <- geometry_pair(x, y)
  drops <- any(one_flag(remove_self, "remove_self"), one_flag(retain_unique, "retain_unique"))
  if (drops && length(pair$x) != length(pair$y)) {
    fail("remove_self and retain_unique need as many rows in y as in x")
  }
  if (defer_to_sf(pair, predicate, options)) return(by_sf)
  rows <- call_core(
    c_match,
    x = pair$x, y = pair$y, crs = pair$crs, predicate = predicate, pattern = pattern,
    distances = as.double(in_unit(distance, pair$crs$axis_unit, "dist")),
    remove_self = remove_self, retain_unique = retain_unique, options = options
  )
  attributes(rows) <- list(
    predicate = label, region.id = if (is.null(row.names(x))) as.character(seq_along(rows)) else row.names(x),
    remove_self = remove_self, retain_unique = retain_unique, ncol = length(pair$y), class = c("sgbp", "list")
  )
  if (one_flag(sparse, "sparse")) rows else as_dense(rows)
}

# Some of sf's predicates take neither of the two arguments that drop pairs, so those are applied here.
from_sf <- function(name, x, y, sparse, remove_self, retain_unique, ...) {
  rows <- getExportedValue("sf", paste0("st_", name))(x, y, ...)
  if (remove_self || retain_unique) {
    rows[] <- Map(function(row, i) row[if (retain_unique) row > i else row != i], rows, seq_along(rows))
    attributes(rows)[c("remove_self", "retain_unique")] <- list(remove_self, retain_unique)
  }
  if (sparse) rows else as_dense(rows)
}

# Only sf's own arguments may be passed on, so that a misspelt one does not go unnoticed.
options_beside_sf <- function(backend, threads, ...) {
  unknown <- setdiff(names(list(...)), c("", "prepared", "model", "snap", "snap_radius"))
  if (length(unknown) > 0) fail("unknown argument ", unknown[1])
  call_options(backend, threads)
}

named_predicate <- function(name) {
  force(name)
  function(x, y = x, sparse = TRUE, ..., remove_self = FALSE, retain_unique = FALSE, backend = NULL,
           threads = NULL) {
    match_rows(
      name, x, y, sparse, options_beside_sf(backend, threads, ...),
      from_sf(name, x, y, sparse, remove_self, retain_unique, ...), remove_self, retain_unique
    )
  }
}

tc_intersects <- named_predicate("intersects")
tc_disjoint <- named_predicate("disjoint")
tc_within <- named_predicate("within")
tc_contains <- named_predicate("contains")
tc_contains_properly <- named_predicate("contains_properly")
tc_covers <- named_predicate("covers")
tc_covered_by <- named_predicate("covered_by")
tc_touches <- named_predicate("touches")
tc_crosses <- named_predicate("crosses")
tc_overlaps <- named_predicate("overlaps")
tc_equals <- named_predicate("equals")

tc_equals_exact <- function(x, y = x, par = 0, sparse = TRUE, ..., remove_self = FALSE, retain_unique = FALSE,
                            backend = NULL, threads = NULL) {
  match_rows(
    "equals_exact", x, y, sparse, options_beside_sf(backend, threads, ...),
    from_sf("equals_exact", x, y, sparse, remove_self, retain_unique, par = par, ...),
    remove_self, retain_unique, one_number(par, "par")
  )
}

tc_is_within_distance <- function(x, y = x, dist, sparse = TRUE, ..., remove_self = FALSE,
                                  retain_unique = FALSE, backend = NULL, threads = NULL) {
  if (missing(dist) || !is.numeric(dist)) fail("dist must be a number, or one for each row of x")
  match_rows(
    "dwithin", x, y, sparse, options_beside_sf(backend, threads, ...),
    from_sf("is_within_distance", x, y, sparse, remove_self, retain_unique, dist = dist, ...),
    remove_self, retain_unique, dist,
    label = "is_within_distance"
  )
}

tc_dwithin <- tc_is_within_distance

tc_relate <- function(x, y = x, pattern = NA_character_, sparse = !is.na(pattern), backend = NULL,
                      threads = NULL) {
  options <- call_options(backend, threads)
  if (!identical(is.na(pattern), TRUE)) {
    by_sf <- function() sf::st_relate(x, y, pattern, sparse)
    pattern <- one_string(pattern, "pattern")
    return(match_rows("relate_pattern", x, y, sparse, options, by_sf(), pattern = pattern))
  }
  pair <- geometry_pair(x, y)
  if (defer_to_sf(pair, "relate", options)) return(sf::st_relate(x, y))
  call_core(c_relate, x = pair$x, y = pair$y, crs = pair$crs, options = options)
}
