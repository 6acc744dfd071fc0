#include "geometry/scan.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geometry/scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tacheo::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// v - v is 0 for a finite v, and NaN otherwise.
bool all_finite(const double* values, size_t count) {
  const hn::ScalableTag<double> d;
  const size_t lanes = hn::Lanes(d);
  auto poison = hn::Zero(d);
  size_t i = 0;
  for (; i + lanes <= count; i += lanes) {
    const auto v = hn::LoadU(d, values + i);
    poison = hn::Or(poison, hn::Sub(v, v));
  }
  for (; i < count; ++i) {
    if (!std::isfinite(values[i])) return false;
  }
  return hn::AllTrue(d, hn::Eq(poison, hn::Zero(d)));
}

size_t find_non_finite(Coordinates coordinates, size_t count) {
  if (coordinates.interleaved() && all_finite(coordinates.x, 2 * count)) return count;
  if (coordinates.stride == 1 && all_finite(coordinates.x, count) && all_finite(coordinates.y, count))
    return count;
  size_t i = 0;
  while (i < count && std::isfinite(coordinates[i].x) && std::isfinite(coordinates[i].y)) ++i;
  return i;
}

HWY_INLINE Box box_of_run(Coordinates run, size_t vertices) {
  Box box = Box::of(run[0]);
#if HWY_TARGET != HWY_SCALAR
  if (run.interleaved() && vertices > 1) {
    // Two vertices at a time where vectors are wide enough. The last two may overlap those before.
    const hn::CappedTag<double, 4> d;
    const hn::Full128<double> xy;
    const size_t together = hn::Lanes(d) / 2;
    auto lows = hn::LoadU(d, run.x + 2 * (vertices - together));
    auto highs = lows;
    for (size_t i = 0; i + together < vertices; i += together) {
      lows = hn::Min(lows, hn::LoadU(d, run.x + 2 * i));
      highs = hn::Max(highs, hn::LoadU(d, run.x + 2 * i));
    }
#if HWY_MAX_BYTES >= 32
    const auto low = hn::Min(hn::LowerHalf(xy, lows), hn::UpperHalf(xy, lows));
    const auto high = hn::Max(hn::LowerHalf(xy, highs), hn::UpperHalf(xy, highs));
#else
    const auto low = lows;
    const auto high = highs;
#endif
    HWY_ALIGN double corners[4];
    hn::Store(low, xy, corners);
    hn::Store(high, xy, corners + 2);
    return {corners[0], corners[1], corners[2], corners[3]};
  }
#endif
  for (size_t i = 1; i < vertices; ++i) box = box.merged(Box::of(run[i]));
  return box;
}

std::optional<Box> finite_box(const Point* vertices, size_t count) {
  const Coordinates all = Coordinates::of(vertices);
  if (!all_finite(all.x, 2 * count)) return std::nullopt;
  return box_of_run(all, count);
}

HWY_FLATTEN size_t box_each_path(Coordinates coordinates, const uint32_t* starts, size_t first, size_t last,
                                 Box* nodes, Box* boxes) {
  const size_t vertices = starts[last] - starts[first];
  const size_t bad = vertices == 0 ? 0 : find_non_finite(coordinates.from(starts[first]), vertices);
  if (bad < vertices) {
    return static_cast<size_t>(std::upper_bound(starts + first, starts + last, starts[first] + bad) -
                               starts) -
           1;
  }
  for (size_t path = first; path < last; ++path) {
    const Node segments{starts[path], starts[path + 1] - starts[path] - 1};
    if (starts[path] == starts[path + 1]) {
      boxes[path] = Box::none();
    } else if (segments.is_leaf()) {
      boxes[path] = box_of_run(coordinates.from(segments.first), segments.count + 1);
    } else {
      boxes[path] = build_tree(nodes, segments, [&](Node leaf) HWY_ATTR {
        const Coordinates run = coordinates.from(leaf.first);
        return leaf.count == kLeafItems ? box_of_run(run, kLeafItems + 1) : box_of_run(run, leaf.count + 1);
      });
    }
  }
  return last;
}

}  // namespace tacheo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tacheo {

HWY_EXPORT(find_non_finite);
HWY_EXPORT(finite_box);
HWY_EXPORT(box_each_path);

size_t first_non_finite(Coordinates coordinates, size_t count) {
  return HWY_DYNAMIC_DISPATCH(find_non_finite)(coordinates, count);
}

std::optional<Box> box_if_finite(const Point* vertices, size_t count) {
  return HWY_DYNAMIC_DISPATCH(finite_box)(vertices, count);
}

size_t box_paths(Coordinates coordinates, const uint32_t* path_starts, size_t first, size_t last,
                 Box* segment_nodes, Box* path_boxes) {
  return HWY_DYNAMIC_DISPATCH(box_each_path)(coordinates, path_starts, first, last, segment_nodes,
                                             path_boxes);
}

}  // namespace tacheo
#endif
