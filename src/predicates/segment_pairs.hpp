// Finds the pairs of segments, one from each of two geometries, whose boxes are near each other.
#pragma once

#include <cstdint>

#include "exact/orientation.hpp"
#include "geometry/shape.hpp"

namespace tacheo {

enum class Search : uint8_t { kFinished, kStopped, kGaveUp };

// The segments of one leaf that come near the other leaf's box.
struct NearSegments {
  template <class Near>
  TACHEO_ITEM NearSegments(const Path& path, Node leaf, const Near& is_near) {
    Point from = path.coordinates[leaf.first];
    for (uint32_t i = leaf.first; i < leaf.end(); ++i) {
      const Point to = path.coordinates[i + (i < path.last)];
      const Box box = Box::of(from, to);
      boxes[count] = {box.min_x, box.min_y, box.max_x, box.max_y};
      indices[count] = i;
      count += is_near(box);
      from = to;
    }
  }

  Box boxes[kMaxLeafItems];
  uint32_t indices[kMaxLeafItems];
  uint32_t count = 0;
};

template <class Near, class Visit>
TACHEO_LONG_ITEM bool search_leaves(const Path& a, Node leaf_a, const Path& b, Node leaf_b, const Near& near,
                                    Visit& visit) {
  const Box box_a = a.segments.box_of(leaf_a);
  const Box box_b = b.segments.box_of(leaf_b);
  const NearSegments of_a(a, leaf_a, [&](const Box& box) { return near(box, box_b); });
  if (of_a.count == 0) return false;
  const NearSegments of_b(b, leaf_b, [&](const Box& box) { return near(box_a, box); });
  for (uint32_t i = 0; i < of_a.count; ++i) {
    uint32_t close = 0;
    for (uint32_t j = of_b.count; j-- > 0;) close = 2 * close + near(of_a.boxes[i], of_b.boxes[j]);
    for (; close != 0; close &= close - 1) {
      if (visit(a, of_a.indices[i], b, of_b.indices[lowest_bit_index(close)])) return true;
    }
  }
  return false;
}

// False only if the box is surely more than `reach` from the segment.
TACHEO_ITEM bool may_reach(const Segment& segment, const Box& box, double reach) {
  if (!segment.box().grown(reach).overlaps(box)) return false;
  const Point step{segment.to.x - segment.from.x, segment.to.y - segment.from.y};
  const bool rises = (step.x > 0) == (step.y > 0);
  const Estimate one =
      estimate_cross(segment.from, segment.to, segment.from, {box.min_x, rises ? box.max_y : box.min_y});
  const Estimate other =
      estimate_cross(segment.from, segment.to, segment.from, {box.max_x, rises ? box.min_y : box.max_y});
  const double length = std::fabs(step.x) + std::fabs(step.y);
  const double margin =
      (reach + 0x1p-40 * (reach + length + box.width() + box.height())) * length + one.error + other.error;
  return !(one.value > margin && other.value > margin) && !(one.value < -margin && other.value < -margin);
}

TACHEO_LONG_ITEM bool leaf_may_reach(const Path& path, Node leaf, const Box& box, double reach) {
  for (uint32_t i = leaf.first; i < leaf.end(); ++i) {
    if (may_reach(path.segment(i), box, reach)) return true;
  }
  return false;
}

// Calls visit(path_a, i, path_b, j) for such pairs, within the pairs of paths that `wanted` accepts, until it
// returns true. Gives up after work linear in the vertices: long slanting or nested segments can make boxes
// overlap far more often than the segments meet.
template <class Near, class Wanted, class Visit>
TACHEO_ITEM Search descend_together(const Shape& a, const Shape& b, const Near& near, Wanted&& wanted,
                                    Visit&& visit) {
  int64_t budget = 1024 + int64_t{a.vertices().count} + b.vertices().count;
  const auto search_paths = [&](const Path& path_a, const Path& path_b) {
    if (--budget < 0) return true;
    const auto leaves = [&](Node leaf_a, Node leaf_b) {
      return --budget < 0 || search_leaves(path_a, leaf_a, path_b, leaf_b, near, visit);
    };
    const auto reaches = [&](bool is_of_a, Node leaf, const Box& box) {
      return leaf_may_reach(is_of_a ? path_a : path_b, leaf, box, near.reach);
    };
    return wanted(path_a, path_b) && search_pairs(path_a.segments, path_b.segments, near, leaves, reaches);
  };
  const bool stopped = search_pairs(a.path_tree(), b.path_tree(), near, [&](Node paths_a, Node paths_b) {
    const Box box_b = b.path_tree().box_of(paths_b);
    for (uint32_t i = paths_a.first; i < paths_a.end(); ++i) {
      const Box& path_box_a = a.path_box(a.path_at(i));
      if (path_box_a.is_empty() || !near(path_box_a, box_b)) continue;
      for (uint32_t j = paths_b.first; j < paths_b.end(); ++j) {
        const Box& path_box_b = b.path_box(b.path_at(j));
        if (path_box_b.is_empty() || !near(path_box_a, path_box_b)) continue;
        if (search_paths(a.path(a.path_at(i)), b.path(b.path_at(j)))) return true;
      }
    }
    return false;
  });
  return budget < 0 ? Search::kGaveUp : stopped ? Search::kStopped : Search::kFinished;
}

struct AllPaths {
  TACHEO_ITEM bool operator()(const Path& /*a*/, const Path& /*b*/) const { return true; }
};

}  // namespace tacheo
