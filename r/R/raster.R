# Collects the metadata of a SpatRaster. The core derives the grid and the conversion of heights from it.

# The lines of GDAL's report on the raster's file, which hold what terra does not keep. `band` has those of
# its band. Both are empty for a raster in memory.
describe_source <- function(dem) {
  source <- terra::sources(dem, bands = TRUE)
  if (!nzchar(source$source[1])) return(list(dataset = character(), band = character()))
  lines <- trimws(terra::describe(source$source[1]))
  band_numbers <- cumsum(grepl("^Band [0-9]+ Block=", lines))
  list(dataset = lines[band_numbers == 0], band = lines[band_numbers == source$bands[1]])
}

get_entry <- function(lines, prefix) c(substring(lines[startsWith(lines, prefix)], nchar(prefix) + 1), "")[1]

get_cf_attributes <- function(lines, name, prefix) {
  prefixes <- paste0(prefix, c("units", "standard_name", "axis", "positive"), "=")
  c(name, vapply(prefixes, get_entry, "", lines = lines, USE.NAMES = FALSE))
}

list_cf_coordinates <- function(report) {
  variable_names <- sub("#.*", "", grep("^[^=]+#", report$dataset, value = TRUE))
  coordinate_names <- setdiff(variable_names, c("NC_GLOBAL", get_entry(report$band, "NETCDF_VARNAME=")))
  lapply(coordinate_names, function(name) get_cf_attributes(report$dataset, name, paste0(name, "#")))
}

collect_raster_metadata <- function(dem) {
  if (terra::nlyr(dem) != 1) fail("dem must have one layer; it has ", terra::nlyr(dem))
  report <- describe_source(dem)
  has_file <- length(report$dataset) > 0
  file_lacks <- function(prefixes) has_file && !any(outer(report$dataset, prefixes, startsWith))
  if (startsWith(get_entry(report$band, "Mask Flags: "), "PER_DATASET")) {
    fail("dem's file has a mask band, which terra ignores; write it with a NoData value instead")
  }

  # terra makes up a CRS for a file whose extent fits longitude and latitude, and an extent for one with none.
  crs <- terra::crs(dem)
  may_be_lonlat <- file_lacks("Coordinate System is:") && nzchar(crs) &&
    crs == terra::crs(terra::rast(terra::sources(dem)))
  extent <- unname(as.vector(terra::ext(dem)))
  size <- as.double(dim(dem)[1:2])
  is_default_extent <- all(extent == c(0, 1, 0, 1)) || all(extent == c(0, size[2], 0, size[1]))
  has_transform <- !(is_default_extent && (crs == "" || file_lacks(c("Origin = ", "GeoTransform ="))))
  step <- diff(extent)[c(1, 3)] / rev(size)

  heights <- get_cf_attributes(report$band, "", "")
  heights[2] <- if (nzchar(terra::units(dem))) terra::units(dem) else get_entry(report$band, "Unit Type: ")
  list(
    size = size, crs = if (may_be_lonlat) "" else crs, may_be_lonlat = may_be_lonlat,
    transform = if (has_transform) c(extent[1], step[1], 0, extent[4], 0, -step[2]),
    heights = heights, coordinates = list_cf_coordinates(report),
    # Arithmetic keeps the CRS and the name that a file gave, and drops the file and the units.
    may_be_rescaled = !has_file && !nzchar(heights[2]) && names(dem) != "lyr.1"
  )
}
