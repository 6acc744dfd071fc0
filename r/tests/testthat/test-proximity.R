test_that("matrices keep their names, types and shapes", {
  x <- rbind(a = c(0L, 0L), b = c(3L, 4L), c = c(6L, 8L))
  expect_identical(tc_distance(x), as.matrix(dist(x)))
  expect_identical(tc_distance(unname(x[1:2, ]), unname(x)), rbind(c(0, 5, 10), c(5, 0, 5)))
  expect_identical(tc_within_distance(x, dist = 5), list(a = 1:2, b = 1:3, c = 2:3))
  expect_identical(dim(tc_distance(x[0, ], x)), c(0L, 3L))
  expect_identical(tc_within_distance(unname(x), x[0, ], 1), rep(list(integer()), 3))
  found <- tc_nearest(unname(x), k = 3)
  expect_identical(found$index, rbind(c(2L, 3L, NA), c(1L, 3L, NA), c(2L, 1L, NA)))
  expect_identical(found$distance[1, ], c(5, 10, Inf))
})

test_that("distances equal sf's in metres and in US feet", {
  for (crs in c(32119, 2264)) {
    counties <- read_nc(crs)
    points <- centres_of(counties)
    expect_identical(tc_distance(points, points[1:7]), sf::st_distance(points, points[1:7]))
    reach <- units::set_units(40, "km")
    expect_identical(
      tc_within_distance(points, dist = reach), rows_of(sf::st_is_within_distance(points, points, reach))
    )
    expect_identical(
      tc_nearest(points[1:50], counties[51:100, ])$index[, 1],
      sf::st_nearest_feature(points[1:50], counties[51:100, ])
    )
  }
})

test_that("the sphere is sf's", {
  points <- sf::st_transform(centres_of(read_nc(32119)), 4326)
  expect_equal(tc_distance(points, metric = "sphere"), sf::st_distance(points), tolerance = 1e-12)
  to_pole <- tc_distance(rbind(c(0, 0), c(0, 90)), metric = "ellipsoid")[1, 2]
  expect_equal(to_pole, 10001965.7293, tolerance = 1e-11)
})

test_that("each error names its argument and row", {
  x <- rbind(c(0, 0), c(3, 4))
  expect_error(tc_distance(x, rbind(x, c(1, NA))), "y: row 3 has a non-finite")
  expect_error(tc_distance(x, rbind(x, NA)), "y: row 3 is an empty point")
  expect_error(tc_distance(cbind(x, 1)), "x must have exactly two columns")
  expect_error(tc_distance(x, "a"), "y must be a numeric matrix")
  expect_error(tc_distance(x, max_output_bytes = 31), "max_output_bytes")
  expect_error(tc_distance(x, tile_bytes = 39), "tile_bytes")
  expect_error(tc_distance(x, backend = "tpu"), "backend must be one of")
  expect_error(tc_within_distance(x, dist = -1), "dist must")
  expect_error(tc_within_distance(x, dist = 1:2), "dist must")

  points <- centres_of(read_nc(32119))[1:2]
  like_points <- function(...) sf::st_sfc(..., crs = 32119)
  expect_error(tc_distance(points, like_points(points[[1]], sf::st_point())), "y: row 2 is an empty point")
  expect_error(tc_distance(like_points(sf::st_point(1:3))), "x: row 1 has Z or M")
  expect_error(tc_distance(read_nc(32119)), "x: row 1 is a MultiPolygon")
  expect_error(tc_distance(points, x), "y has none")
  expect_error(tc_distance(points, sf::st_transform(points, 2264)), "different CRSs")
  expect_error(tc_distance(sf::st_set_crs(points, NA)), "x has an unknown CRS")
  expect_error(tc_distance(sf::st_transform(points, 4326)), 'metric="ellipsoid"')
  expect_error(tc_distance(sf::st_sfc(sf::st_point(1:2), crs = 4978)), "geocentric")
  expect_error(tc_within_distance(points, dist = units::set_units(1, "s")), "dist must be a length")
  expect_error(tc_within_distance(x, dist = units::set_units(1, "m")), "dist has units")
})

test_that("a unit that sf does not know keeps its length", {
  skip_if_not_installed("sf")
  clarke_feet <- sf::st_sfc(sf::st_point(c(0, 0)), sf::st_point(c(3, 4)), crs = 2314)
  apart <- tc_distance(clarke_feet)[1, 2]
  expect_equal(as.double(units::set_units(apart, "m")), 5 * 0.3047972654)
  expect_equal(as.double(units::set_units(apart * apart, "m^2")), 25 * 0.3047972654^2)
  expect_identical(tc_within_distance(clarke_feet, dist = units::set_units(2, "m"))[[1]], 1:2)
})

test_that("a bare lon/lat matrix takes a distance with units", {
  places <- cbind(c(0, 0.5, 2), 0)
  found <- tc_within_distance(places, dist = units::as_units(60, "km"), metric = "sphere")
  expect_identical(found, list(1:2, 1:2, 3L))
})

test_that("a radius search can return its distances", {
  found <- tc_within_distance(rbind(c(0, 0), c(9, 9)), rbind(c(3, 4), c(0, 0)), 5, return_distances = TRUE)
  expect_identical(found, list(index = list(1:2, integer()), distance = list(c(5, 0), double())))
})

test_that("columns named lat and lon are read by name", {
  cities <- cbind(lat = c(51.51, 48.86), lon = c(-0.13, 2.35))
  expect_identical(round(tc_distance(cities, metric = "ellipsoid")[1, 2] / 1000), 344)
  expect_error(tc_distance(cities), "metric")
})
