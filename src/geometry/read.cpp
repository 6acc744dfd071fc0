// Sources are read in waves: each block goes into scratch in cache, then to its place in the layer.
#include <algorithm>
#include <atomic>
#include <bit>
#include <utility>
#include <vector>

#include "geometry/layer.hpp"
#include "geometry/scan.hpp"
#include "tacheo/errors.hpp"

namespace tacheo {
namespace {

constexpr size_t kLargestBlock = 4096;
constexpr size_t kBlocksPerWorker = 8;
constexpr size_t kFewRows = 2048;
constexpr size_t kFewVertices = 32768;

struct Position {
  size_t row = 0;
  size_t path = 0;
  size_t vertex = 0;
};

void write_rows(const RowSource& source, size_t first, size_t last, bool borrows, Layer& layer) {
  layer.clear();
  RowWriter writer(layer, source.argument(), first, borrows);
  source.read(first, last, writer);
}

// Reserves for the whole layer at the rate seen so far: memory that is never touched costs nothing.
template <class T>
void grow(Array<T>& array, size_t size, double expected_growth) {
  if (size > array.capacity()) {
    array.reserve(
        std::max(static_cast<size_t>(static_cast<double>(size) * expected_growth), 2 * array.size()));
  }
  array.resize(size);
}

// Brings the layer and the blocks to one form, makes room, and returns where each block goes.
std::vector<Position> make_room(Layer& layer, std::span<Layer> blocks, const RowSource& source) {
  const auto any = [&](auto test) { return test(layer) || std::ranges::any_of(blocks, test); };
  const bool has_paths = any([](const Layer& part) { return !part.is_points(); });
  const bool has_types = any([](const Layer& part) { return !part.types.empty(); });
  const auto align = [&](Layer& part) {
    if (has_paths) part.use_paths();
    if (has_types) part.list_types();
  };
  align(layer);
  std::vector<Position> places;
  Position end{layer.rows, layer.paths(), layer.vertex_count()};
  for (Layer& block : blocks) {
    align(block);
    places.push_back(end);
    end = {end.row + block.rows, end.path + block.paths(), end.vertex + block.vertex_count()};
    if (!layer.first_row_with_z_or_m) layer.first_row_with_z_or_m = block.first_row_with_z_or_m;
  }
  require_count(end.path, source.argument(), "parts and rings");
  require_count(end.vertex, source.argument(), "vertices");

  const double rows_ahead = static_cast<double>(source.size()) / static_cast<double>(end.row);
  const double per_row = rows_ahead * 1.001;
  const double per_vertex = end.row == source.size() ? 1 : rows_ahead * (has_paths ? 1.5 : 1.001);
  layer.rows = end.row;
  if (!layer.borrowed) grow(layer.vertices, end.vertex, per_vertex);
  if (has_types) grow(layer.types, end.row, per_row);
  if (has_paths) {
    grow(layer.row_starts, end.row + 1, per_row);
    grow(layer.path_starts, end.path + 1, per_vertex);
    grow(layer.path_kinds, end.path, per_vertex);
  }
  return places;
}

void place(const Layer& block, Position at, Layer& layer) {
  const auto copy = [](const auto& from, auto& to, size_t first) {
    if (!from.empty()) std::ranges::copy(from, to.begin() + first);
  };
  const auto copy_offsets = [](const Array<uint32_t>& from, Array<uint32_t>& to, size_t first, size_t shift) {
    for (size_t i = 1; i < from.size(); ++i) to[first + i] = from[i] + static_cast<uint32_t>(shift);
  };
  copy(block.vertices, layer.vertices, at.vertex);
  copy(block.types, layer.types, at.row);
  copy(block.path_kinds, layer.path_kinds, at.path);
  copy_offsets(block.row_starts, layer.row_starts, at.row, at.path);
  copy_offsets(block.path_starts, layer.path_starts, at.path, at.vertex);
}

// A small source goes straight into its layer.
void read_first_rows(const RowSource& source, Layer& layer) {
  constexpr size_t kRowsTogether = 64;
  if (source.size() > kFewRows) return;
  RowWriter writer(layer, source.argument(), 0, layer.borrowed.has_value());
  // One row at first, in case they are all large.
  for (size_t step = 1;
       layer.rows < source.size() && layer.vertex_count() * source.size() <= kFewVertices * layer.rows;
       step = kRowsTogether) {
    if (layer.rows > 1)
      layer.vertices.reserve(std::bit_ceil(layer.vertices.size() * source.size() / layer.rows));
    source.read(layer.rows, std::min(source.size(), layer.rows + step), writer);
  }
}

void read_in_waves(const RowSource& source, Layer& layer, Workers& workers, const WantedBoxes* wanted) {
  const size_t grain =
      std::max<size_t>(balanced_grain(source.size(), kLargestBlock), source.size() > kFewRows ? 64 : 16);
  std::vector<Layer> blocks(workers.size() * kBlocksPerWorker);
  for (Layer& block : blocks) block.wanted = layer.borrowed ? nullptr : wanted;
  while (layer.rows < source.size()) {
    const size_t first = layer.rows;
    const size_t rows = std::min(source.size() - first, blocks.size() * grain);
    workers.for_blocks(rows, grain, [&](Block block) {
      write_rows(source, first + block.first, first + block.last, layer.borrowed.has_value(),
                 blocks[block.index]);
    });
    const auto places = make_room(layer, {blocks.data(), block_count(rows, grain)}, source);
    workers.for_blocks(places.size(), 1,
                       [&](Block block) { place(blocks[block.index], places[block.index], layer); });
  }
}

}  // namespace

Layer read_each_row(const RowSource& source, Workers& workers, const WantedBoxes* wanted) {
  require_count(source.size(), source.argument(), "rows");
  Layer layer;
  layer.borrowed = source.shared_coordinates();
  if (source.is_shared_points()) {
    layer.rows = source.size();
  } else {
    read_first_rows(source, layer);
    if (layer.rows < source.size()) read_in_waves(source, layer, workers, wanted);
  }
  index_rows(layer, source.argument(), workers);
  return layer;
}

void read_block(const RowSource& source, size_t first, size_t last, Layer& layer) {
  write_rows(source, first, last, false, layer);
  index_rows(layer, source.argument(), first);
}

Layer borrow_points(Coordinates coordinates, size_t count, const std::string& argument, Workers& workers) {
  require_count(count, argument, "rows");
  std::atomic<bool> has_empty_point = false;
  workers.for_blocks(count, size_t{1} << 16, [&](Block block) {
    for (size_t row = block.first + first_non_finite(coordinates.from(block.first), block.size());
         row < block.last; ++row) {
      const Point point = coordinates[row];
      if (std::isfinite(point.x) && std::isfinite(point.y)) continue;
      if (!std::isnan(point.x) || !std::isnan(point.y))
        throw InputError(argument, row, "has a non-finite coordinate");
      has_empty_point.store(true, std::memory_order_relaxed);
    }
  });
  Layer layer;
  layer.rows = count;
  layer.borrowed = coordinates;
  if (has_empty_point) layer.list_types();
  return layer;
}

}  // namespace tacheo
