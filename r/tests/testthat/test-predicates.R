predicates <- c(
  "intersects", "disjoint", "within", "contains", "contains_properly", "covers", "covered_by", "touches",
  "crosses", "overlaps", "equals"
)

expect_as_sf <- function(x, y) {
  for (name in predicates) {
    expected <- getExportedValue("sf", paste0("st_", name))(x, y)
    expect_identical(rows_of(get(paste0("tc_", name))(x, y)), rows_of(expected), label = name)
  }
}

test_that("answers equal sf's on nc, in metres and in US feet", {
  for (crs in c(32119, 2264)) {
    nc <- read_nc(crs)
    shapes <- c(
      centres_of(nc)[1:20], sf::st_buffer(centres_of(nc)[21:40], 30000), sf::st_geometry(nc)[41:50],
      sf::st_boundary(sf::st_geometry(nc)[51:60]), sf::st_sfc(sf::st_polygon(), crs = crs)
    )
    expect_as_sf(nc, shapes)
    expect_as_sf(shapes, nc)
    expect_identical(tc_touches(nc), sf::st_touches(nc))
    expect_identical(tc_relate(shapes[-61], nc), sf::st_relate(shapes[-61], nc))
    expect_identical(tc_relate(nc, nc, "F***1****"), sf::st_relate(nc, nc, "F***1****"))
    expect_identical(rows_of(tc_relate(nc, nc, "FF*FF****")), rows_of(sf::st_disjoint(nc)))
    expect_identical(tc_equals_exact(shapes, shapes, 1), sf::st_equals_exact(shapes, shapes, 1))
    expect_identical(tc_dwithin(shapes[-61], nc, 9000), sf::st_is_within_distance(shapes[-61], nc, 9000))
  }
})

test_that("answers equal sf's on spData's layers", {
  skip_if_not_installed("spData")
  expect_as_sf(spData::nz_height, spData::nz)
  expect_as_sf(sf::st_transform(spData::cycle_hire, 27700), sf::st_transform(spData::lnd, 27700))
  expect_as_sf(spData::seine, sf::st_buffer(spData::seine, 5000))
})

test_that("sf's joins and filters take them", {
  nc <- read_nc(32119)
  points <- sf::st_sf(id = 1:30, geometry = centres_of(nc)[1:30])
  expect_identical(sf::st_join(points, nc, join = tc_within), sf::st_join(points, nc, join = sf::st_within))
  expect_identical(nc[points, , op = tc_contains], nc[points, , op = sf::st_contains])
  expect_identical(tc_intersects(nc, remove_self = TRUE), sf::st_intersects(nc, remove_self = TRUE))
  expect_identical(tc_intersects(nc, retain_unique = TRUE), sf::st_intersects(nc, retain_unique = TRUE))
  expect_identical(tc_covers(nc, points, sparse = FALSE), sf::st_covers(nc, points, sparse = FALSE))
  expect_error(tc_intersects(nc, read_nc(2264)), "different CRSs")
  skip_if_not_installed("dplyr")
  expect_identical(sf::st_filter(nc, points, .predicate = tc_contains), sf::st_filter(nc, points))
})

test_that("integer coordinates and collections are read", {
  skip_if_not_installed("sf")
  square <- sf::st_polygon(list(cbind(c(0L, 4L, 4L, 0L, 0L), c(0L, 0L, 4L, 4L, 0L))))
  inside <- sf::st_geometrycollection(list(sf::st_point(1:2), sf::st_multipoint(diag(2L))))
  expect_identical(tc_relate(square, inside), matrix("0F20F1FF2"))
})

test_that("a call that is not plainly planar goes to sf", {
  lonlat <- read_nc(4326)[1:9, ]
  rounded <- sf::st_set_precision(read_nc(32119)[1:9, ], 0.001)
  tc_events(clear = TRUE)
  expect_identical(rows_of(tc_intersects(lonlat)), rows_of(sf::st_intersects(lonlat)))
  expect_identical(tc_intersects(rounded, remove_self = TRUE), sf::st_intersects(rounded, remove_self = TRUE))
  expect_identical(tc_events()$ran_on, c("sf", "sf"))
  expect_identical(tc_events()$fallback, c(TRUE, TRUE))
})

test_that("a lone geometry takes the other side's CRS", {
  skip_if_not_installed("sf")
  band <- sf::st_polygon(list(cbind(c(-60, 60, 60, -60, -60), c(60, 60, 70, 70, 60))))
  point <- sf::st_point(c(0, 65))
  expect_identical(tc_intersects(point, sf::st_sfc(band, crs = 4326))[[1]], integer())
  near <- tc_is_within_distance(point, sf::st_sfc(band, crs = 3857), units::set_units(1, "km"))
  expect_identical(near[[1]], 1L)
})

test_that("a misspelt argument is an error, and sf's own are accepted", {
  nc <- read_nc(32119)
  expect_error(tc_touches(nc, remove_slef = TRUE), "unknown argument remove_slef")
  expect_identical(tc_touches(nc, prepared = FALSE), tc_touches(nc))
})
