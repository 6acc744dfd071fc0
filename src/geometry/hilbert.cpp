#include "geometry/hilbert.hpp"

#include <array>
#include <cmath>

#include "geometry/box_tree.hpp"
#include "runtime/partition.hpp"
#include "runtime/sort.hpp"
#include "tacheo/array.hpp"

namespace tacheo {
namespace {

using Centre = FunctionRef<Point(uint32_t)>;

constexpr size_t kParallelItems = size_t{1} << 15;
constexpr int kBucketBits = 10;

// Four levels of the curve at a time. The state says whether the axes are swapped (1) and reversed (2).
// Index: state, x nibble, y nibble. Value: next state, then eight bits of position.
constexpr auto kSteps = [] {
  std::array<uint16_t, 1024> steps{};
  for (unsigned index = 0; index < steps.size(); ++index) {
    unsigned state = index >> 8;
    unsigned position = 0;
    for (int bit = 3; bit >= 0; --bit) {
      unsigned x = ((index >> (4 + bit)) ^ (state >> 1)) & 1;
      unsigned y = ((index >> bit) ^ (state >> 1)) & 1;
      if (state & 1) std::swap(x, y);
      position = position << 2 | ((3 * x) ^ y);
      if (y == 0) state ^= 1 | x << 1;
    }
    steps[index] = static_cast<uint16_t>(state << 8 | position);
  }
  return steps;
}();

class Curve {
 public:
  // Halved, so that no difference overflows.
  explicit Curve(const Box& extent)
      : origin_{extent.min_x / 2, extent.min_y / 2},
        size_(std::max(extent.max_x / 2 - origin_.x, extent.max_y / 2 - origin_.y)) {}

  bool has_extent() const { return size_ > 0; }

  uint32_t position(Point p) const {
    const uint32_t x = cell(p.x / 2 - origin_.x);
    const uint32_t y = cell(p.y / 2 - origin_.y);
    uint32_t position = 0;
    uint32_t step = 0;
    for (int shift = 12; shift >= 0; shift -= 4) {
      step = kSteps[(step & 0x300) | (x >> shift & 15) << 4 | (y >> shift & 15)];
      position = position << 8 | (step & 255);
    }
    return position;
  }

 private:
  uint32_t cell(double offset) const {
    return offset > 0 ? static_cast<uint32_t>(offset / size_ * 65535) : 0;
  }

  Point origin_;
  double size_;
};

Box extent_of(std::span<const uint32_t> items, Centre centre) {
  Box extent = Box::none();
  for (const uint32_t item : items) extent = extent.merged(Box::of(centre(item)));  // passes over NaN
  return extent;
}

// Sorts keyed items into `items`, then refines each crowded cell.
void sort_keyed(std::span<uint64_t> keys, uint32_t* items, Centre centre) {
  sort_keys(keys);
  for (size_t first = 0, last = 0; first < keys.size(); first = last) {
    for (; last < keys.size() && key_of(keys[last]) == key_of(keys[first]); ++last) {
      items[last] = index_of(keys[last]);
    }
    if (last - first > kMaxLeafItems) sort_along_curve({items + first, items + last}, centre);
  }
}

}  // namespace

void sort_along_curve(std::span<uint32_t> items, Centre centre) {
  if (items.size() <= kLeafItems) return;
  const Curve curve(extent_of(items, centre));
  if (!curve.has_extent()) return;
  Workers::checkpoint();
  Array<uint64_t> keys(items.size());
  for (size_t i = 0; i < items.size(); ++i) keys[i] = keyed(curve.position(centre(items[i])), items[i]);
  sort_keyed(keys, items.data(), centre);
}

void sort_along_curve(std::span<uint32_t> items, Centre centre, Workers& workers) {
  if (items.size() < kParallelItems) return sort_along_curve(items, centre);
  std::vector<Box> extents(block_count(items.size(), kParallelItems));
  workers.for_blocks(items.size(), kParallelItems, [&](Block block) {
    extents[block.index] = extent_of(items.subspan(block.first, block.size()), centre);
  });
  Box extent = Box::none();
  for (const Box& part : extents) extent = extent.merged(part);
  const Curve curve(extent);
  if (!curve.has_extent()) return;

  Array<uint32_t> positions(items.size());
  workers.for_blocks(items.size(), kParallelItems, [&](Block block) {
    for (size_t i = block.first; i < block.last; ++i) positions[i] = curve.position(centre(items[i]));
  });
  Array<uint64_t> keys(items.size());
  const auto starts = partition(
      items.size(), size_t{1} << kBucketBits, workers,
      [&](size_t i) { return positions[i] >> (32 - kBucketBits); },
      [&](size_t i, size_t place) { keys[place] = keyed(positions[i], items[i]); });
  workers.for_blocks(starts.size() - 1, 4, [&](Block block) {
    for (size_t bucket = block.first; bucket < block.last; ++bucket) {
      sort_keyed({keys.data() + starts[bucket], keys.data() + starts[bucket + 1]},
                 items.data() + starts[bucket], centre);
    }
  });
}

}  // namespace tacheo
