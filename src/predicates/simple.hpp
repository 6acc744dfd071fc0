// The cases that need no look around a contact: points against anything but a collection, `intersects`,
// distances and `equals_exact`.
#pragma once

#include "exact/distance.hpp"
#include "predicates/goal.hpp"
#include "predicates/locate.hpp"
#include "predicates/segment_pairs.hpp"

namespace tacheo {

// What one point shows of the matrix, against a geometry of this dimension.
TACHEO_ITEM Cells point_cells(Location location, int dimension) {
  return kExteriorsMeet | found(kInterior, location, 0) |
         (dimension > 0 ? found(kExterior, kInterior, dimension) : 0);
}

// Whether a predicate holds between an area, or a line, and a point at this place in it.
inline bool holds_at(Predicate predicate, Location location, bool point_is_first, int dimension = 2) {
  const Cells cells = point_cells(location, dimension);
  return point_is_first ? goal_of(predicate, 0, dimension).holds(cells)
                        : goal_of(predicate, dimension, 0).holds(transposed(cells));
}

// Enough of the matrix for the named predicates: the other's boundary is left out of the exterior's row.
template <class Orientation>
TACHEO_ITEM Cells relate_points(const Shape& points, const Shape& other, bool swapped, const Goal& goal,
                                Orientation& orient) {
  Cells seen = kExteriorsMeet;
  const auto add = [&](Cells cells) {
    seen |= swapped ? transposed(cells) : cells;
    return goal.is_settled(seen);
  };
  const int dimension = other.dimension();
  if (!other.box.contains(points.box) && add(point_cells(kExterior, dimension))) return seen;
  const bool settled = points.paths_near(other.box, [&](const Path& point) {
    return add(point_cells(locate(other, point.coordinates[point.last], orient), dimension));
  });
  if (settled || dimension > 0) return seen;
  const auto is_elsewhere = [&](const Path& point) {
    return locate(points, point.coordinates[point.last], orient) == kExterior;
  };
  if (!points.box.contains(other.box) || other.paths_near(other.box, is_elsewhere))
    add(found(kExterior, kInterior, 0));
  return seen;
}

TACHEO_ITEM bool has_point_side(const Shape& a, const Shape& b) {
  return (a.is_puntal() && !b.is_collection()) || (b.is_puntal() && !a.is_collection());
}

// For non-empty shapes with has_point_side().
template <class Orientation>
TACHEO_ITEM bool holds_for_points(Predicate predicate, const Shape& a, const Shape& b, Orientation& orient) {
  const Goal goal = goal_of(predicate, a.dimension(), b.dimension());
  const bool swapped = !a.is_puntal();
  return goal.holds(relate_points(swapped ? b : a, swapped ? a : b, swapped, goal, orient));
}

// With no contact between their segments, each path lies wholly inside an area or wholly outside.
template <class Orientation>
TACHEO_ITEM bool has_path_inside(const Shape& area, const Shape& other, Orientation& orient) {
  return area.dimension() == 2 && other.paths_near(area.box, [&](const Path& path) {
    return area.box.contains(path.segments.box) &&
           locate(area, path.coordinates[path.last], orient) != kExterior;
  });
}

// `search_segments(visit)` visits the pairs of segments whose boxes overlap.
template <class Orientation, class SearchSegments>
TACHEO_ITEM bool shapes_intersect(const Shape& a, const Shape& b, Orientation& orient,
                                  SearchSegments&& search_segments) {
  if (a.box.is_point()) return locate(b, {a.box.min_x, a.box.min_y}, orient) != kExterior;
  if (b.box.is_point()) return locate(a, {b.box.min_x, b.box.min_y}, orient) != kExterior;
  return has_path_inside(a, b, orient) || has_path_inside(b, a, orient) ||
         search_segments([&](const Path& path_a, uint32_t i, const Path& path_b, uint32_t j) {
           return segments_meet(path_a.segment(i), path_b.segment(j), orient);
         });
}

// The distance between two non-empty shapes if it is at most `reach`, else infinity. With `any_will_do`, the
// first distance found within reach. `search_segments(near, visit)` visits the pairs of segments that are
// near.
template <class Intersect, class SearchSegments>
TACHEO_ITEM double distance_between(const Shape& a, const Shape& b, double reach, bool any_will_do,
                                    Intersect&& intersect, SearchSegments&& search_segments) {
  double nearest = kInfinity;
  const double between_boxes = box_distance(a.box, b.box);
  if (between_boxes > reach) return nearest;
  if (a.box.is_point() && b.box.is_point()) return between_boxes;
  if (a.box.overlaps(b.box) && intersect(a, b)) return 0;
  search_segments(Nearby<true>{reach}, [&](const Path& path_a, uint32_t i, const Path& path_b, uint32_t j) {
    const double distance = segment_distance(path_a.segment(i), path_b.segment(j));
    if (distance > reach) return false;
    nearest = reach = distance;
    return any_will_do;
  });
  return nearest;
}

TACHEO_ITEM bool same_structure(const Shape& a, const Shape& b) {
  if (a.type() != b.type() || a.paths().count != b.paths().count) return false;
  for (uint32_t i = 0; i < a.paths().count; ++i) {
    const uint32_t path_a = a.paths().first + i;
    const uint32_t path_b = b.paths().first + i;
    if (a.path_kind(path_a) != b.path_kind(path_b)) return false;
    if (a.vertices({path_a, 1}).count != b.vertices({path_b, 1}).count) return false;
  }
  return true;
}

TACHEO_ITEM bool equals_exact(const Shape& a, const Shape& b, double tolerance) {
  if (!same_structure(a, b)) return false;
  const Node of_a = a.vertices();
  const Node of_b = b.vertices();
  for (uint32_t i = 0; i < of_a.count; ++i) {
    const Point p = a.layer.coordinates[of_a.first + i];
    const Point q = b.layer.coordinates[of_b.first + i];
    if (p != q && !(point_distance(p, q) <= tolerance)) return false;
  }
  return true;
}

// The answer for a pair that failed the box stage, or for kDisjoint, any pair that does not intersect.
TACHEO_ITEM bool holds_apart(Predicate predicate, const Shape& a, const Shape& b) {
  if (a.is_missing() || b.is_missing()) return false;
  return predicate == Predicate::kDisjoint ||
         (predicate == Predicate::kEquals && a.is_empty() && b.is_empty());
}

}  // namespace tacheo
