#include "predicates/loose_boxes.hpp"

#include "index/pieces.hpp"
#include "predicates/slab.hpp"

namespace tacheo {
namespace {

constexpr size_t kSamples = 16;

// A piece of the path, near enough.
Box sample_of(const LayerView& layer, size_t path) {
  if (layer.is_points()) return layer.box(path);
  if (layer.path_kinds[path] != PathKind::kLine || layer.path_boxes[path].is_empty())
    return layer.path_boxes[path];
  return Box::of(layer.coordinates[(size_t{layer.path_starts[path]} + layer.path_starts[path + 1]) / 2]);
}

// In exact tests of rows that turn out to be apart. Each piece found costs a little instead.
double saving_at(const Box& sample, const Shape& shape) {
  constexpr size_t kMostCounted = 64;
  constexpr double kCostOfPiece = 0.1;
  if (!shape.box.overlaps(sample)) return 0;
  size_t found = 0;
  if (pieces_near(shape, sample, [&](const Box&) { return ++found > kMostCounted; }))
    found = most_pieces(shape.paths().count, shape.vertices().count);
  return found == 0 ? 1 : -kCostOfPiece * static_cast<double>(found - 1);
}

// What the pieces of `layer` would save in a join with `other`.
double saving_of(const IndexedLayer& layer, const IndexedLayer& other, double reach) {
  constexpr size_t kFewPairs = size_t{1} << 16;
  const size_t rows = layer.view.rows;
  const size_t paths = other.layer.paths();
  const size_t pieces = most_pieces(layer.layer);
  if (pieces == rows || rows * paths < std::max(kFewPairs, 2 * (pieces + paths))) return 0;
  Box samples[kSamples];
  for (size_t i = 0; i < kSamples; ++i)
    samples[i] = sample_of(other.view, (2 * i + 1) * paths / (2 * kSamples)).grown(reach);
  const size_t step = rows / std::clamp<size_t>(std::min(rows / 32, paths), 64, 4096) + 1;
  double saving = 0;
  for (size_t row = 0; row < rows; row += step) {
    for (const Box& sample : samples) saving += saving_at(sample, Shape(layer.view, row));
  }
  return saving * static_cast<double>(step * other.layer.paths_with_repeats()) / kSamples;
}

}  // namespace

bool is_mostly_slanting(const LayerView& smaller, const LayerView& larger) {
  constexpr double kWastedPerRow = 4;
  const size_t step = smaller.rows / std::clamp(larger.rows / 16, kSamples, 4 * kSamples) + 1;
  if (smaller.is_points() || smaller.rows <= kWastedPerRow || larger.rows < 64) return false;
  Point samples[kSamples];
  for (size_t i = 0; i < kSamples; ++i) samples[i] = larger.box(i * larger.rows / kSamples).centre();
  double wasted = 0;
  for (size_t row = 0; row < smaller.rows; row += step) {
    const Shape shape(smaller, row);
    size_t covered = 0;
    for (const Point sample : samples) covered += shape.box.contains(sample);
    if (covered > 0 && shape.vertices().count <= 256 && Slab(shape, 0).share() < 0.2)
      wasted += static_cast<double>(covered * step);
  }
  return wasted > kWastedPerRow * kSamples;
}

bool are_scattered(const IndexedLayer& one, const IndexedLayer& other, double reach) {
  // To index or probe a piece costs about as much as one such test.
  const size_t pieces = most_pieces(one.layer) + most_pieces(other.layer);
  return can_index_pieces(one.layer) && can_index_pieces(other.layer) &&
         saving_of(one, other, reach) + saving_of(other, one, reach) > static_cast<double>(pieces);
}

}  // namespace tacheo
