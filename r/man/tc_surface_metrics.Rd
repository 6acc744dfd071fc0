\name{tc_surface_metrics}
\alias{tc_surface_metrics}
\title{Terrain metrics}
\description{
  Fits a quadratic around every cell by least squares, at a cost that does not grow with the window, and
  gives slopes, aspects and curvatures. Valleys have positive curvature.
}
\usage{
tc_surface_metrics(dem, metrics = "all", cell_size = NULL, half_width = NULL,
  wavelength = NULL, method = "direct", edges = "nodata", z_factor = NULL,
  nodata = NULL, flat_tolerance = 1e-12, shape_threshold = 0, clamp_slope = TRUE,
  azimuth = 315, altitude = 45, relief_radius = 10, relief_shape = "circular",
  roughness_radius = 10, roughness_lag = 1, backend = NULL, threads = NULL,
  crs = NULL)
}
\arguments{
  \item{dem}{A numeric matrix with its north row first, or a one-layer \code{SpatRaster}.}
  \item{metrics}{Names such as \code{"slope_degrees"} and \code{"laplacian"}. \code{"all"} gives the 27 metrics
    of the fit. There are also \code{"shape_class"}, \code{"slope_threshold_7"} (for any angle),
    \code{"hillshade"}, \code{"local_relief"}, \code{"madk2_or"}, \code{"madk2_ra"} and \code{"madk2_dmc"}.}
  \item{cell_size}{For a matrix, or a raster with no CRS: a number or \code{c(dx, dy)}.}
  \item{crs}{Replaces the CRS of \code{dem}, without reprojecting it. Needs the package \pkg{terra}.}
  \item{half_width, wavelength}{The window: cells each way (1 by default), or its width in map units. On
    lon/lat, lengths are in metres.}
  \item{method}{\code{"direct"}, or \code{"wavelet"} for Gaussian weights.}
  \item{edges}{\code{"fit"} also fits cells whose window is incomplete.}
  \item{z_factor}{Map units in one unit of height. By default it follows from the units that a
    \code{SpatRaster} and its CRS state.}
  \item{nodata}{A value that marks invalid cells, besides \code{NA} and infinity.}
  \item{flat_tolerance}{The largest slope that counts as flat.}
  \item{shape_threshold}{The largest curvature that \code{shape_class} counts as 0.}
  \item{clamp_slope}{Whether a slope threshold layer holds the threshold or the slope.}
  \item{azimuth, altitude}{Of the light, in degrees.}
  \item{relief_radius, relief_shape}{The window of \code{local_relief}: \code{"circular"} or \code{"square"}.}
  \item{roughness_radius, roughness_lag}{The window of the MADk2 layers, and their step in cells.}
  \item{backend}{\code{"cpu"}, \code{"auto"}, \code{"gpu"}, \code{"cuda"}, \code{"metal"} or
    \code{"vulkan"}. \code{NULL} takes the one set by \code{\link{tc_set_backend}}.}
  \item{threads}{The most threads to use; \code{NULL} for all cores.}
}
\value{A named list of matrices, or a \code{SpatRaster} with one layer a metric. \code{NaN} marks NoData.}
\examples{
layers <- tc_surface_metrics(volcano, c("slope_degrees", "laplacian"), cell_size = 10)
image(layers$laplacian)
}
