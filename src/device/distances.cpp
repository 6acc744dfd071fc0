#include <array>
#include <cmath>
#include <mdspan>

#include "device/proximity.hpp"
#include "device/waves.hpp"

namespace tacheo {
namespace {

struct Lane {
  DeviceArray<Point> x;
  DeviceArray<Point> y;
  DeviceArray<double> out;
  Window tile;
};

// The largest tile whose points and distances fit: whole rows if it can be, since they copy fastest.
Window tile_within(uint64_t bytes, uint64_t most_pairs, size_t rows, size_t columns) {
  const uint64_t width =
      std::min<uint64_t>({columns, most_pairs, (bytes - sizeof(Point)) / (sizeof(Point) + sizeof(double))});
  const uint64_t height = (bytes - sizeof(Point) * width) / (sizeof(Point) + sizeof(double) * width);
  return {0, 0, std::min<uint64_t>({height, rows, most_pairs / width}), width};
}

uint64_t settle_on_host(const LayerView& x, const LayerView& y, const Window& tile, double* out) {
  const std::mdspan distances(out, x.rows, y.rows);
  uint64_t settled = 0;
  for (size_t row = tile.row; row < tile.row + tile.rows; ++row) {
    for (size_t column = tile.column; column < tile.column + tile.columns; ++column) {
      if (!std::isnan(distances[row, column])) continue;
      distances[row, column] = point_distance(x.coordinates[row], y.coordinates[column]);
      ++settled;
    }
  }
  return settled;
}

}  // namespace

// With room for two lanes, one tile is computed while the tile before it is copied back.
void fill_distances_on(Device& device, const LayerView& x, const LayerView& y, double* out, Call& call) {
  if (x.rows == 0 || y.rows == 0) return;
  const uint64_t budget = budget_of(device, call);
  const size_t lane_count = budget >= 2 * kMinDistanceTileBytes ? 2 : 1;
  const Window most = tile_within(budget / lane_count, device.info().max_items, x.rows, y.rows);
  const size_t down = block_count(x.rows, most.rows);
  const size_t tiles = down * block_count(y.rows, most.columns);
  std::array<Lane, 2> lanes;
  for (size_t i = 0; i < std::min(lane_count, tiles); ++i) {
    lanes[i] = {{device, most.rows}, {device, most.columns}, {device, most.rows * most.columns}, {}};
  }

  std::vector<Point> scratch;
  const auto start = [&](size_t index) {
    const auto number = static_cast<int>(index % lane_count);
    Lane& lane = lanes[number];
    const size_t row = index % down * most.rows;
    const size_t column = index / down * most.columns;
    const Window tile{row, column, std::min(most.rows, x.rows - row),
                      std::min(most.columns, y.rows - column)};
    upload_points(x.coordinates.from(row), tile.rows, lane.x, scratch, number);
    if (lane.tile.columns == 0 || lane.tile.column != column)
      upload_points(y.coordinates.from(column), tile.columns, lane.y, scratch, number);
    lane.tile = tile;
    device.run(DistanceArguments{lane.x.get(), lane.y.get(), lane.out.get(), static_cast<uint32_t>(tile.rows),
                                 static_cast<uint32_t>(tile.columns)},
               number);
  };
  for (size_t finished = 0, started = 0; finished < tiles; ++finished) {
    while (started < std::min(tiles, finished + lane_count)) start(started++);
    const auto number = static_cast<int>(finished % lane_count);
    const Window& tile = lanes[number].tile;
    lanes[number].out.download_rows(out + tile.row * y.rows + tile.column, tile.rows, tile.columns, y.rows,
                                    number);
    const uint64_t on_host = device.info().has_doubles ? 0 : settle_on_host(x, y, tile, out);
    call.add_candidates(tile.rows * tile.columns, tile.rows * tile.columns - on_host);
    call.advance(static_cast<double>(finished + 1) / static_cast<double>(tiles));
  }
}

}  // namespace tacheo
