#include "geometry/repeats.hpp"

#include <atomic>
#include <cmath>
#include <random>
#include <unordered_map>

#include "runtime/sort.hpp"
#include "tacheo/errors.hpp"

namespace tacheo {
namespace {

class DistinctRows final : public RowSource {
 public:
  DistinctRows(const RowSource& source, std::span<const uint32_t> rows)
      : RowSource(source.argument(), rows.size()), source_(source), rows_(rows) {}

  void read(size_t first, size_t last, RowWriter& writer) const override {
    for (const uint32_t row : rows_.subspan(first, last - first)) source_.read(row, row + size_t{1}, writer);
  }

 private:
  const RowSource& source_;
  std::span<const uint32_t> rows_;
};

Layer read_distinct(const RowSource& source, std::span<const uint32_t> rows, Workers& workers,
                    const WantedBoxes* wanted) {
  Layer layer;
  try {
    layer = read_each_row(DistinctRows(source, rows), workers, wanted);
  } catch (const InputError&) {
    // Again, so that the error names the row by its place in the source.
    for (const uint32_t row : rows) read_block(source, row, row + size_t{1}, layer);
    throw;
  }
  if (layer.first_row_with_z_or_m) layer.first_row_with_z_or_m = rows[*layer.first_row_with_z_or_m];
  return layer;
}

struct Twins {
  Array<uint32_t> rows;   // sampled rows whose object another one holds too
  double repeated_share;  // of all rows, those that repeat an earlier one
};

// If each object fills two rows, the sample has about eight twins.
Twins sample_twins(const RowSource& source) {
  const size_t rows = source.size();
  std::minstd_rand random;
  Array<uint64_t> sample(4 * static_cast<size_t>(std::sqrt(rows)));
  for (uint64_t& entry : sample) {
    const size_t row = random() * uint64_t{rows} >> 31;
    entry = keyed(static_cast<uint32_t>(reinterpret_cast<uintptr_t>(source.identity(row)) / 16), row);
  }
  sort_keys(sample);
  sample.resize(static_cast<size_t>(std::unique(sample.begin(), sample.end()) - sample.begin()));
  Twins twins{};
  double once = 0;
  double twice = 0;
  for (size_t first = 0, last = 1; first < sample.size(); first = last++) {
    for (; last < sample.size() && key_of(sample[last]) == key_of(sample[first]); ++last)
      twins.rows.push_back(index_of(sample[last]));
    once += last - first == 1;
    twice += last - first == 2;
  }
  // Chao's estimate of the kinds that a sample has missed.
  const auto seen = static_cast<double>(sample.size() - twins.rows.size());
  const double distinct = seen + once * (once - 1) / (2 * (twice + 1));
  twins.repeated_share =
      std::max(1 - seen / static_cast<double>(sample.size()), 1 - distinct / static_cast<double>(rows));
  return twins;
}

}  // namespace

bool has_large_repeats(const RowSource& source) {
  constexpr size_t kFewRows = 256;
  constexpr size_t kTwinsRead = 8;
  // What reading a row costs, besides its vertices; what looking it up does; and more, if it is new.
  constexpr double kVerticesPerRow = 24;
  constexpr double kVerticesPerLookup = 40;
  constexpr double kVerticesPerNewObject = 150;
  if (source.size() < kFewRows || source.size() > kMaxCount || !source.identity(0)) return false;
  const Twins twins = sample_twins(source);
  if (twins.rows.size() < kTwinsRead) return false;
  const double share = twins.repeated_share;
  const double needed =
      kTwinsRead * ((kVerticesPerLookup + (1 - share) * kVerticesPerNewObject) / share - kVerticesPerRow);
  Layer scratch;
  double vertices = 0;
  for (size_t i = 0; i < kTwinsRead && vertices < needed; ++i) {
    const size_t row = twins.rows[i * twins.rows.size() / kTwinsRead];
    try {
      read_block(source, row, row + 1, scratch);
    } catch (const InputError&) {
      return true;  // the reader will name the first bad row, which may be another
    }
    vertices += static_cast<double>(scratch.vertex_count());
  }
  return vertices >= needed;
}

Repeats read_repeats(const RowSource& source, Workers& workers, const WantedBoxes* wanted) {
  std::unordered_map<const void*, uint32_t> known;
  Array<uint32_t> firsts;
  Array<uint32_t> places(source.size());
  for (uint32_t row = 0; row < source.size(); ++row) {
    if (row % 65536 == 0) Workers::checkpoint();
    const auto [entry, is_new] = known.try_emplace(source.identity(row), firsts.size());
    if (is_new) firsts.push_back(row);
    places[row] = entry->second;
  }
  return {read_distinct(source, firsts, workers, wanted), std::move(places)};
}

Layer spread(Repeats repeats, Workers& workers) {
  Layer layer = std::move(repeats.distinct);
  const Array<uint32_t>& places = repeats.places;
  const size_t rows = places.size();
  const LayerView stored = layer.view();
  Array<GeometryType> types(rows);
  Array<int8_t> dimensions(rows);
  Array<Box> boxes(rows);
  Array<uint32_t> starts_and_ends(2 * rows);
  std::atomic<size_t> paths = 0;
  std::atomic<size_t> vertices = 0;
  workers.for_blocks(rows, size_t{1} << 14, [&](Block block) {
    size_t paths_here = 0;
    size_t vertices_here = 0;
    for (size_t row = block.first; row < block.last; ++row) {
      const Shape shape(stored, places[row]);
      types[row] = shape.type();
      dimensions[row] = static_cast<int8_t>(shape.dimension());
      boxes[row] = shape.box;
      starts_and_ends[row] = shape.paths().first;
      starts_and_ends[rows + row] = shape.paths().end();
      paths_here += shape.paths().count;
      vertices_here += shape.vertices().count;
    }
    paths += paths_here;
    vertices += vertices_here;
  });
  layer.rows = rows;
  layer.types = std::move(types);
  layer.dimensions = std::move(dimensions);
  layer.row_boxes = std::move(boxes);
  layer.row_starts = std::move(starts_and_ends);
  layer.repeated_paths = paths - layer.paths();
  layer.repeated_vertices = vertices - layer.vertex_count();
  return layer;
}

}  // namespace tacheo
