collect_metadata <- function(dem, cell_size, crs) {
  is_raster <- inherits(dem, "SpatRaster")
  if (!is_raster && !(is.matrix(dem) && is.numeric(dem))) {
    fail("dem must be a numeric matrix or a terra SpatRaster")
  }
  if (!is.null(cell_size) && !(is.numeric(cell_size) && length(cell_size) %in% 1:2)) {
    fail("cell_size must be a positive number or c(dx, dy)")
  }
  metadata <- if (is_raster) collect_raster_metadata(dem) else list(size = as.double(dim(dem)))
  if (!is.null(cell_size)) metadata$cell_size <- rep_len(as.double(cell_size), 2)
  if (!is.null(crs)) {
    if (inherits(crs, "crs")) crs <- crs[["wkt"]]
    definition <- if (is.numeric(crs)) paste0("EPSG:", crs) else crs
    metadata$crs_override <- suppressWarnings(terra::crs(terra::rast(crs = one_string(definition, "crs"))))
    if (metadata$crs_override == "") fail("crs is not a known CRS: ", definition)
  }
  metadata
}

tc_surface_metrics <- function(dem, metrics = "all", cell_size = NULL, half_width = NULL, wavelength = NULL,
                               method = "direct", edges = "nodata", z_factor = NULL, nodata = NULL,
                               flat_tolerance = 1e-12, shape_threshold = 0, clamp_slope = TRUE, azimuth = 315,
                               altitude = 45, relief_radius = 10, relief_shape = "circular",
                               roughness_radius = 10, roughness_lag = 1, backend = NULL, threads = NULL,
                               crs = NULL) {
  if (!is.character(metrics) || anyNA(metrics)) fail("metrics must be names")
  checked <- function(check, names, ...) Map(check, mget(names, inherits = TRUE), names, ...)
  settings <- c(
    checked(one_string, c("method", "edges", "relief_shape")),
    checked(whole_number, c("half_width", "roughness_lag"), 1, 1e9),
    checked(one_flag, "clamp_slope"),
    checked(one_number, c(
      "wavelength", "z_factor", "flat_tolerance", "shape_threshold", "azimuth", "altitude", "relief_radius",
      "roughness_radius"
    ))
  )
  is_raster <- inherits(dem, "SpatRaster")
  metadata <- collect_metadata(dem, cell_size, crs)
  cells <- if (is_raster) terra::values(dem, mat = FALSE) else dem
  if (!is.double(cells)) storage.mode(cells) <- "double"
  layers <- call_core(
    c_terrain,
    cells = cells, metadata = metadata, metrics = metrics, settings = settings,
    nodata = one_number(nodata, "nodata"), options = call_options(backend, threads)
  )
  if (!is_raster) return(layers)
  # Each step that gives a new SpatRaster costs more than a small raster does, and copies a large one.
  count <- length(layers$names)
  template <- if (count == 1) dem else terra::rast(dem, nlyrs = count)
  result <- terra::setValues(template, layers$values, keepunits = FALSE)
  if (!is.null(crs)) terra::set.crs(result, metadata$crs_override)
  terra::set.names(result, layers$names)
  result
}
