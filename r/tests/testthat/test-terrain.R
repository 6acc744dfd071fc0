bowl <- outer(5:-5 * 3, -7:7 * 2, function(y, x) 0.01 * x^2 + 0.02 * y^2 + 0.5 * x - 0.25 * y)

test_that("a matrix has its north row first", {
  layers <- tc_surface_metrics(bowl, c("dzdx", "dzdy", "laplacian"), cell_size = c(2, 3), half_width = 2)
  expect_equal(vapply(layers, `[`, 0, 6, 8), c(dzdx = 0.5, dzdy = -0.25, laplacian = 0.06))
  expect_identical(sum(!is.na(layers$laplacian)), 7L * 11L)
  expect_length(tc_surface_metrics(volcano, cell_size = 10), 27)
  expect_error(tc_surface_metrics(bowl), "cell_size")
  expect_error(tc_surface_metrics(bowl, "slop", 1), "got 'slop'")
})

test_that("a SpatRaster keeps its grid", {
  skip_if_not_installed("terra")
  dem <- terra::rast(bowl, extent = terra::ext(0, 30, 0, 33), crs = "EPSG:32611")
  layers <- tc_surface_metrics(dem, c("dzdy", "hillshade"), edges = "fit")
  expect_true(terra::compareGeom(dem, layers))
  expected <- tc_surface_metrics(bowl, c("dzdy", "hillshade"), c(2, 3), edges = "fit")
  expect_equal(terra::as.matrix(layers[["dzdy"]], wide = TRUE), expected$dzdy)

  lonlat <- terra::rast(system.file("ex/elev.tif", package = "terra"))
  ours <- terra::values(tc_surface_metrics(lonlat, "slope_degrees"))
  theirs <- terra::values(terra::terrain(lonlat))
  expect_equal(mean(ours, na.rm = TRUE), mean(theirs, na.rm = TRUE), tolerance = 0.05)
})
