# Reads one job a line: LIMIT OPERATION DISTANCE FILE [FILE], with tabs between. A limit of 0 asks for Tacheo,
# and any other for the peer, which gets that many seconds. Prints the best time and the answer.
suppressPackageStartupMessages({
  library(sf)
  library(terra)
  library(tacheo)
})

read_input <- function(path, as_matrix) {
  file <- file(path, "rb")
  on.exit(close(file))
  if (endsWith(path, ".wkb")) {
    sizes <- readBin(file, "integer", readBin(file, "integer"))
    return(st_as_sfc(structure(lapply(sizes, readBin, con = file, what = "raw"), class = "WKB"), crs = 32119))
  }
  shape <- readBin(file, "integer", 2)
  is_heights <- endsWith(path, ".heights")
  values <- matrix(readBin(file, "double", prod(shape), if (is_heights) 4 else 8), shape[1], byrow = TRUE)
  if (is_heights) return(rast(values, crs = "EPSG:32119"))
  if (as_matrix) values else st_geometry(st_as_sf(as.data.frame(values), coords = 1:2, crs = 32119))
}

kept <- list()
input <- function(path, as_matrix) {
  key <- paste(path, as_matrix)
  kept <<- kept[file.exists(sub(" [A-Z]+$", "", names(kept)))]
  if (is.null(kept[[key]])) kept[[key]] <<- read_input(path, as_matrix)
  kept[[key]]
}

# Digests, which change if any pair or value is wrong or out of place.
pair_digest <- function(rows, adds_own_row = FALSE) {
  prime <- 67108859
  rows <- unclass(rows)
  own <- if (adds_own_row) seq_along(rows)
  left <- c(rep(seq_along(rows), lengths(rows)), own)
  right <- c(unlist(rows, use.names = FALSE), own)
  sum(((left * 40503 + right) %% prime)^2 %% prime) %% prime
}
value_digest <- function(values) sum(as.double(values) * (seq_along(values) %% 997 + 1))
inner_cells <- function(slopes) {
  sum(!is.na(as.matrix(slopes, wide = TRUE)[-c(1, nrow(slopes)), -c(1, ncol(slopes))]))
}
twos <- function(matrices) nchar(gsub("[^2]", "", matrices[1]))

# Tacheo's call, the peer's, and how to sum up each one's result.
calls_for <- function(operation, dist, x, y) {
  switch(operation,
    distance = list(
      function() tc_distance(x, y), function() if (identical(x, y)) st_distance(x) else st_distance(x, y),
      value_digest, value_digest
    ),
    radius = list(
      function() tc_within_distance(x, y, dist),
      function() dbscan::frNN(y, dist, if (!identical(x, y)) x, sort = FALSE)$id,
      pair_digest, function(rows) pair_digest(rows, identical(x, y))
    ),
    nearest = list(
      function() tc_nearest(x, y)$distance,
      function() if (is.matrix(x)) dbscan::kNN(y, 1, x)$dist else st_nearest_feature(x, y),
      value_digest, function(found) if (is.matrix(x)) value_digest(found) else NA
    ),
    relate = list(function() tc_relate(x, y), function() st_relate(x, y), twos, twos),
    slope = list(
      function() tc_surface_metrics(x, "slope_degrees"), function() terrain(x), inner_cells, inner_cells
    ),
    count = calls_for("intersects", dist, x, y),
    list(
      function() match.fun(paste0("tc_", operation))(x, y),
      function() match.fun(paste0("st_", operation))(x, y),
      pair_digest, pair_digest
    )
  )
}

timed <- function(work, sum_up) {
  times <- numeric()
  began <- Sys.time()
  # Collecting garbage counts here, so that a peer is never stopped for its repeats.
  spent <- function() as.double(Sys.time() - began, units = "secs")
  while (length(times) < 50 && spent() < if (length(times) < 3) 1.5 else 0.3) {
    result <- NULL
    if (length(times) > 0 && times[length(times)] > 0.02) gc()
    start <- Sys.time()
    result <- work()
    times <- c(times, as.double(Sys.time() - start, units = "secs"))
  }
  c(min(times), sum_up(result))
}

timed_in_a_child <- function(work, sum_up, limit) {
  if (is.infinite(limit)) return(timed(work, sum_up))
  child <- parallel::mcparallel(timed(work, sum_up))
  result <- parallel::mccollect(child, wait = FALSE, timeout = limit + 2)
  if (!is.null(result)) return(result[[1]])
  tools::pskill(child$pid, tools::SIGKILL)
  suppressWarnings(parallel::mccollect(child))
  c(limit, NA)
}

requests <- file("stdin", "r")
while (length(line <- readLines(requests, 1)) > 0) {
  words <- strsplit(line, "\t")[[1]]
  paths <- words[-(1:3)]
  as_matrix <- words[2] != "distance" && all(endsWith(paths, ".xy"))
  sides <- lapply(paths, input, as_matrix)
  calls <- calls_for(words[2], as.double(words[3]), sides[[1]], sides[[length(sides)]])
  limit <- as.double(words[1])
  result <- if (limit == 0) timed(calls[[1]], calls[[3]]) else timed_in_a_child(calls[[2]], calls[[4]], limit)
  writeLines(paste(format(result, digits = 17), collapse = " "))
  flush(stdout())
}
