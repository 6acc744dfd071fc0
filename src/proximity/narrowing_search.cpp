#include "proximity/narrowing_search.hpp"

#include <algorithm>

#include "exact/distance.hpp"
#include "predicates/pair_test.hpp"

namespace tacheo {
namespace {

// The true distance but for rounding. A lone segment is spared the search for contacts.
double rough_distance(const Shape& point, const Shape& row) {
  const Node vertices = row.vertices();
  if (row.type() != GeometryType::kLineString || vertices.count != 2)
    return distance_within(point, row, kInfinity, false);
  const Coordinates ends = row.layer.coordinates.from(vertices.first);
  return segment_distance(Point{point.box.min_x, point.box.min_y}, {ends[0], ends[1]});
}

}  // namespace

NarrowingSearch::NarrowingSearch(const LayerView& x, std::span<const uint32_t> queries, const LayerView& y,
                                 const RowTree& targets, const NearestRequest& request)
    : x_(x),
      queries_(queries),
      y_(y),
      targets_(targets),
      max_distance_(request.max_distance.value_or(kInfinity)),
      skips_own_row_(request.skip_own_row) {}

// From the centre of the queries' box to any of them, no distance changes by more than half the diagonal.
NarrowingSearch::Part NarrowingSearch::narrowed(size_t first, size_t last, std::span<const uint32_t> rows,
                                                size_t k, Scratch& scratch) const {
  Box box = Box::none();
  for (const uint32_t query : queries_.subspan(first, last - first)) box = box.merged(x_.box(query));
  const Point centre = box.centre();
  const LayerView centre_layer{Coordinates::of(&centre), 1};
  std::vector<double>& distances = scratch.distances;
  distances.clear();
  for (const uint32_t row : rows) {
    scratch.count_step();
    distances.push_back(rough_distance({centre_layer, 0}, {y_, row}));
  }
  std::vector<double> nearest(std::min(k + skips_own_row_, rows.size()));
  std::ranges::partial_sort_copy(distances, nearest);
  const double rounding =
      0x1p-40 * (diagonal_of(box.merged(targets_.tree().box)) + std::fabs(centre.x) + std::fabs(centre.y)) +
      0x1p-1060;
  const double half = diagonal_of(box) / 2 + rounding;
  const double reach = std::min(nearest.empty() ? 0 : nearest.back() + half, max_distance_) + half;
  Part part{first, last, {}};
  for (size_t i = 0; i < rows.size(); ++i) {
    if (distances[i] <= reach) part.rows.push_back(rows[i]);
  }
  return part;
}

std::span<const Neighbour> NarrowingSearch::search(size_t place, size_t k, bool with_ties, Scratch& scratch,
                                                   uint64_t& measured) const {
  std::vector<Part>& parts = scratch.parts;
  while (!parts.empty() && (place < parts.back().first || place >= parts.back().last)) parts.pop_back();
  if (parts.empty()) parts.push_back(narrowed(0, queries_.size(), targets_.order(), k, scratch));
  while (parts.back().last - parts.back().first > 1) {
    const Part& parent = parts.back();
    const size_t size = block_count(parent.last - parent.first, 4);
    const size_t first = place - (place - parent.first) % size;
    measured += parent.rows.size();
    parts.push_back(narrowed(first, std::min(first + size, parent.last), parent.rows, k, scratch));
  }
  const Shape from(x_, queries_[place]);
  std::vector<Neighbour>& found = scratch.found;
  found.clear();
  for (const uint32_t row : parts.back().rows) {
    scratch.count_step();
    const double distance = distance_within(from, {y_, row}, max_distance_, false);
    if (distance <= max_distance_ && !(skips_own_row_ && row == from.row)) found.push_back({distance, row});
  }
  std::sort(found.begin(), found.end());
  size_t count = std::min(k, found.size());
  while (with_ties && count > 0 && count < found.size() && found[count].distance == found[count - 1].distance)
    ++count;
  return {found.data(), count};
}

}  // namespace tacheo
