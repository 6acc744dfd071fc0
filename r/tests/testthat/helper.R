read_nc <- function(crs) {
  skip_if_not_installed("sf")
  sf::st_transform(sf::read_sf(system.file("gpkg/nc.gpkg", package = "sf")), crs)
}

centres_of <- function(layer) sf::st_centroid(sf::st_geometry(layer))

rows_of <- function(result) lapply(unclass(result), function(row) sort(as.integer(row)))

in_new_process <- function(code) {
  libraries <- paste0("R_LIBS=", paste(.libPaths(), collapse = .Platform$path.sep))
  system2(file.path(R.home("bin"), "Rscript"), c("-e", shQuote(code)), stdout = TRUE, env = libraries)
}
