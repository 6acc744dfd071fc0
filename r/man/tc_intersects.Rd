\name{tc_intersects}
\alias{tc_intersects}
\alias{tc_disjoint}
\alias{tc_within}
\alias{tc_contains}
\alias{tc_contains_properly}
\alias{tc_covers}
\alias{tc_covered_by}
\alias{tc_touches}
\alias{tc_crosses}
\alias{tc_overlaps}
\alias{tc_equals}
\alias{tc_equals_exact}
\alias{tc_is_within_distance}
\alias{tc_dwithin}
\alias{tc_relate}
\title{Exact geometric predicates}
\description{
  Stand-ins for the binary predicates of \pkg{sf}, exact for the coordinates given. Pass them to
  \code{st_join}, \code{st_filter} or \code{x[y, , op = ]}.
}
\usage{
tc_intersects(x, y = x, sparse = TRUE, ...,
  remove_self = FALSE, retain_unique = FALSE, backend = NULL, threads = NULL)
tc_disjoint(x, y = x, sparse = TRUE, ...,
  remove_self = FALSE, retain_unique = FALSE, backend = NULL, threads = NULL)
tc_within(x, y = x, sparse = TRUE, ...,
  remove_self = FALSE, retain_unique = FALSE, backend = NULL, threads = NULL)
tc_contains(x, y = x, sparse = TRUE, ...,
  remove_self = FALSE, retain_unique = FALSE, backend = NULL, threads = NULL)
tc_contains_properly(x, y = x, sparse = TRUE, ...,
  remove_self = FALSE, retain_unique = FALSE, backend = NULL, threads = NULL)
tc_covers(x, y = x, sparse = TRUE, ...,
  remove_self = FALSE, retain_unique = FALSE, backend = NULL, threads = NULL)
tc_covered_by(x, y = x, sparse = TRUE, ...,
  remove_self = FALSE, retain_unique = FALSE, backend = NULL, threads = NULL)
tc_touches(x, y = x, sparse = TRUE, ...,
  remove_self = FALSE, retain_unique = FALSE, backend = NULL, threads = NULL)
tc_crosses(x, y = x, sparse = TRUE, ...,
  remove_self = FALSE, retain_unique = FALSE, backend = NULL, threads = NULL)
tc_overlaps(x, y = x, sparse = TRUE, ...,
  remove_self = FALSE, retain_unique = FALSE, backend = NULL, threads = NULL)
tc_equals(x, y = x, sparse = TRUE, ...,
  remove_self = FALSE, retain_unique = FALSE, backend = NULL, threads = NULL)
tc_equals_exact(x, y = x, par = 0, sparse = TRUE, ...,
  remove_self = FALSE, retain_unique = FALSE, backend = NULL, threads = NULL)
tc_is_within_distance(x, y = x, dist, sparse = TRUE, ...,
  remove_self = FALSE, retain_unique = FALSE, backend = NULL, threads = NULL)
tc_dwithin(x, y = x, dist, sparse = TRUE, ...,
  remove_self = FALSE, retain_unique = FALSE, backend = NULL, threads = NULL)
tc_relate(x, y = x, pattern = NA_character_, sparse = !is.na(pattern),
  backend = NULL, threads = NULL)
}
\arguments{
  \item{x, y}{\code{sf}, \code{sfc} or \code{sfg} objects in one CRS.}
  \item{sparse}{\code{FALSE} for a logical matrix.}
  \item{\dots}{\code{prepared}, \code{model}, \code{snap} or \code{snap_radius}, for \pkg{sf} if the call is handed to it.}
  \item{remove_self}{Drops each row's match with itself.}
  \item{retain_unique}{Keeps only the matches with later rows.}
  \item{par}{How far apart two vertices may be.}
  \item{dist}{A number or a \code{units} length, or one for each row of \code{x}.}
  \item{pattern}{Nine of \code{T}, \code{F}, \code{*}, \code{0}, \code{1} and \code{2}.}
  \item{backend}{\code{"cpu"}, \code{"auto"}, \code{"gpu"}, \code{"cuda"}, \code{"metal"} or
    \code{"vulkan"}. \code{NULL} takes the one set by \code{\link{tc_set_backend}}.}
  \item{threads}{The most threads to use; \code{NULL} for all cores.}
}
\details{
  On lon/lat with s2 switched on, for distances on lon/lat, and with a precision set, the answer of \pkg{sf}
  is not the plain planar one. Such a call is handed to \pkg{sf}, and \code{\link{tc_events}} shows a fallback.
}
\value{An \code{sgbp} list or a logical matrix. Without a pattern, \code{tc_relate} gives a character matrix.}
\examples{
if (requireNamespace("sf", quietly = TRUE)) {
  nc <- sf::st_transform(sf::read_sf(system.file("gpkg/nc.gpkg", package = "sf")), 32119)
  print(tc_touches(nc))
  centres <- sf::st_sf(sf::st_centroid(sf::st_geometry(nc)))
  sf::st_join(centres, nc["NAME"], join = tc_within)
}
}
