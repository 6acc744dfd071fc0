// Where a site lies in one geometry, by the even-odd rule on a ray towards +x.
//
// A segment crosses the ray if exactly one end is above the site and it passes to the right. For a chain
// wholly to the right those crossings cancel in pairs, leaving its two ends, so only the boxes that hold
// the site are opened.
#pragma once

#include "exact/site.hpp"
#include "geometry/shape.hpp"
#include "predicates/goal.hpp"

namespace tacheo {

// Whether the ray crosses a run of at most 31 segments an odd number of times. Segments through the site do
// not count, and go to on_segment(segment).
template <class Site, class OnSegment>
TACHEO_ITEM bool cast_through_run(Coordinates coordinates, Node run, const Site& site,
                                  OnSegment&& on_segment) {
  const Box around = site.box();
  const Coordinates vertices = coordinates.from(run.first);
  uint32_t above = 0;
  uint32_t below = 0;
  for (uint32_t i = run.count + 1; i-- > 0;) {
    above = 2 * above + (vertices[i].y > around.max_y);
    below = 2 * below + (vertices[i].y < around.min_y);
  }
  bool odd = false;
  for (uint32_t level = ~((above & above >> 1) | (below & below >> 1)) & ((1U << run.count) - 1); level != 0;
       level &= level - 1) {
    const uint32_t i = lowest_bit_index(level);
    const Segment segment{vertices[i], vertices[i + 1]};
    const int side = site.side_of(segment);
    if (side == 0) {
      if (is_inside(site, segment.box())) on_segment(segment);
    } else {
      const bool ends_above = site.is_below(segment.to.y);
      odd ^= (site.is_below(segment.from.y) != ends_above) & ((side > 0) == ends_above);
    }
  }
  return odd;
}

template <class Site, class OnSegment>
TACHEO_ITEM bool cast_ray(Coordinates coordinates, const BoxTree& segments, const Site& site,
                          OnSegment&& on_segment) {
  const Box around = site.box();
  bool odd = false;
  segments.search(
      [&](const Box& box, Node chain) {
        if ((box.min_y > around.max_y) | (box.max_y < around.min_y) | (box.max_x < around.min_x))
          return false;
        if (box.min_x <= around.max_x) return true;
        odd ^= site.is_below(coordinates[chain.first].y) != site.is_below(coordinates[chain.end()].y);
        return false;
      },
      [&](Node run) {
        odd ^= cast_through_run(coordinates, run, site, on_segment);
        return false;
      });
  return odd;
}

// Gathers what a geometry's paths say about one site.
struct Whereabouts {
  bool inside_polygon = false;
  bool on_ring = false;
  bool on_line_or_point = false;
  bool odd_line_ends = false;
  // Of the polygon whose rings are being read.
  bool odd = false;
  bool touched = false;

  TACHEO_ITEM void end_polygon() {
    inside_polygon |= odd & !touched;
    on_ring |= touched;
    odd = touched = false;
  }

  // Area outranks line, and line outranks point.
  TACHEO_ITEM Location location() const {
    if (inside_polygon) return kInterior;
    if (on_ring || odd_line_ends) return kBoundary;
    return on_line_or_point ? kInterior : kExterior;
  }
};

// Calls on_segment(path, segment) for each segment through the site, and on_polygon(shell, odd) for each
// polygon whose boundary holds it. Stops early once the site is known to be inside a polygon.
template <class Site, class OnSegment, class OnPolygon>
TACHEO_ITEM Whereabouts survey(const Shape& shape, const Site& site, OnSegment&& on_segment,
                               OnPolygon&& on_polygon) {
  Whereabouts where;
  uint32_t shell = 0;
  const auto end_polygon = [&] {
    if (where.touched) on_polygon(shell, where.odd);
    where.end_polygon();
  };
  shape.paths_near(site.box(), [&](const Path& path) {
    if (path.shell != shell) end_polygon();
    if (where.inside_polygon) return true;
    shell = path.shell;
    bool touched = false;
    const auto touch = [&](const Segment& segment) {
      touched = true;
      on_segment(path, segment);
    };
    const Point start = path.coordinates[path.first()];
    bool odd = false;
    if (path.last == path.first()) {
      touched = is_at(site, start);
    } else {
      odd = cast_ray(path.coordinates, path.segments, site, touch);
    }
    if (path.is_ring()) {
      where.odd ^= odd;
      where.touched |= touched;
    } else if (touched) {
      where.on_line_or_point = true;
      where.odd_line_ends ^= is_at(site, start) != is_at(site, path.coordinates[path.last]);
    }
    return false;
  });
  end_polygon();
  return where;
}

template <class Site>
TACHEO_LONG_ITEM Location locate_site(const Shape& shape, const Site& site) {
  // Most polygons are one ring, and a survey would cost as much again as the ray.
  if (const Node paths = shape.paths(); paths.count == 1 && shape.dimension() == 2) {
    bool touched = false;
    const bool odd = cast_ray(shape.layer.coordinates, shape.path(paths.first).segments, site,
                              [&](const Segment&) { touched = true; });
    return touched ? kBoundary : odd ? kInterior : kExterior;
  }
  return survey(shape, site, [](const Path&, const Segment&) {}, [](uint32_t, bool) {}).location();
}

// In a collection, kBoundary may also mean an edge that the union of its polygons hides.
template <class Orientation>
TACHEO_ITEM Location locate(const Shape& shape, Point point, Orientation& orient) {
  return locate_site(shape, VertexSite<Orientation>{point, orient});
}

}  // namespace tacheo
