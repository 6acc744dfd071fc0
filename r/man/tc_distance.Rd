\name{tc_distance}
\alias{tc_distance}
\alias{tc_within_distance}
\alias{tc_nearest}
\title{Distances and neighbours}
\description{
  All distances between two sets of points, the points within a distance, or the nearest rows. Planar
  distances equal those of GEOS bit for bit. Nothing is reprojected.
}
\usage{
tc_distance(x, y = x, backend = NULL, max_output_bytes = 2^30, tile_bytes = 2^26,
            metric = NULL, threads = NULL)
tc_within_distance(x, y = x, dist, backend = NULL, max_output_bytes = 2^30,
                   tile_bytes = 2^26, metric = NULL, threads = NULL,
                   return_distances = FALSE)
tc_nearest(x, y = NULL, k = 1, max_distance = NULL, metric = NULL,
           backend = NULL, threads = NULL)
}
\arguments{
  \item{x, y}{Two numeric matrices of two columns, or two \code{sf} or \code{sfc} objects in one known CRS.
    They must hold non-empty XY points, except that \code{tc_nearest} takes every type in the plane.
    Column names such as \code{lat} and \code{lon} set a matrix's order of axes.
    Without \code{y}, \code{tc_nearest} skips each row itself, but not its duplicates.}
  \item{dist, max_distance}{An inclusive limit: a number or, for spatial input, a \code{units} length.}
  \item{k}{How many neighbours to find.}
  \item{metric}{Longitude and latitude need one: \code{"ellipsoid"} or \code{"sphere"} for metres, or
    \code{"planar"} for their own units. Other coordinates are planar by default.}
  \item{return_distances}{Whether to give the distance of each match too.}
  \item{max_output_bytes}{A larger result is refused. A distance takes 8 bytes; a list of matches takes 8 a
    row and 4 a match, or 12 with its distance.}
  \item{tile_bytes}{The working memory on a GPU. It does not change the answer.}
  \item{backend}{\code{"cpu"}, \code{"auto"}, \code{"gpu"}, \code{"cuda"}, \code{"metal"} or
    \code{"vulkan"}. \code{NULL} takes the one set by \code{\link{tc_set_backend}}.}
  \item{threads}{The most threads to use; \code{NULL} for all cores.}
}
\value{
  \code{tc_distance} gives a matrix, with \code{units} for spatial input. \code{tc_within_distance} gives one
  ascending integer vector for each row of \code{x}; with \code{return_distances}, that list is
  \code{index}, beside a list \code{distance} of the same shape. \code{tc_nearest} gives the matrices \code{index} and
  \code{distance}, by distance and then by index, padded with \code{NA} and \code{Inf}.
}
\examples{
points <- rbind(a = c(0, 0), b = c(3, 4), c = c(9, 9))
tc_distance(points)
tc_within_distance(points, dist = 5)
tc_nearest(points, k = 2)
tc_distance(rbind(c(-0.13, 51.51), c(2.35, 48.86)), metric = "ellipsoid")
}
