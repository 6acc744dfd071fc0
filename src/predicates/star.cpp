#include "predicates/star.hpp"

#include <algorithm>

#include "exact/orientation.hpp"

namespace tacheo {
namespace {

// Angles run over (0, 360]: a ray cast describes the sector just past +x, where the sweep begins.
bool in_first_half(const Segment& direction) {
  return direction.to.y != direction.from.y ? direction.to.y > direction.from.y
                                            : direction.to.x < direction.from.x;
}

bool turns_before(const Segment& a, const Segment& b) {
  if (in_first_half(a) != in_first_half(b)) return in_first_half(a);
  return cross_sign(a.from, a.to, b.from, b.to) > 0;
}

}  // namespace

template <class Site>
void Star::gather(const Shape& shape, uint32_t operand, const Site& site) {
  Operand& state = operands_[operand];
  state.polygons.clear();
  state.where = survey(
      shape, site,
      [&](const Path& path, const Segment& segment) {
        const uint32_t polygon = path.is_ring() ? static_cast<uint32_t>(state.polygons.size()) : kNoPolygon;
        if (!is_at(site, segment.to)) spokes_.push_back({segment, operand, polygon});
        if (!is_at(site, segment.from)) spokes_.push_back({{segment.to, segment.from}, operand, polygon});
      },
      [&](uint32_t, bool odd) { state.polygons.push_back({odd, nullptr}); });
  state.merges_polygons = shape.is_collection();
  state.covering = state.where.inside_polygon;
  for (const Polygon& polygon : state.polygons) state.covering += polygon.covers_sector;
  state.has_gap = state.covering == 0;
  state.has_doubled_edge = false;
}

// Steps over the coincident spokes [first, last), and returns where that edge lies in one operand.
Location Star::pass_edge(uint32_t operand, const Spoke* first, const Spoke* last) {
  Operand& state = operands_[operand];
  const bool covered_before = state.covering > 0;
  int covering_throughout = state.covering;
  bool on_ring = false;
  bool on_line = false;
  for (const Spoke* spoke = first; spoke != last; ++spoke) {
    if (spoke->operand != operand) continue;
    (spoke->polygon == kNoPolygon ? on_line : on_ring) = true;
    if (spoke->polygon == kNoPolygon) continue;
    Polygon& polygon = state.polygons[spoke->polygon];
    const bool is_doubled = std::exchange(polygon.last_edge, first) == first;
    state.has_doubled_edge |= is_doubled;
    if (!is_doubled) covering_throughout -= polygon.covers_sector;
    polygon.covers_sector = !polygon.covers_sector;
    state.covering += polygon.covers_sector ? 1 : -1;
  }
  state.has_gap |= state.covering == 0;
  if (covering_throughout > 0 || (state.merges_polygons && covered_before && state.covering > 0))
    return kInterior;
  if (on_ring) return kBoundary;
  return on_line ? kInterior : kExterior;
}

Cells Star::sweep() {
  std::sort(spokes_.begin(), spokes_.end(),
            [](const Spoke& a, const Spoke& b) { return turns_before(a.direction, b.direction); });
  const auto sector = [&](size_t operand) { return operands_[operand].covering > 0 ? kInterior : kExterior; };
  Cells seen = found(sector(0), sector(1), 2);
  const Spoke* const end = spokes_.data() + spokes_.size();
  for (const Spoke *first = spokes_.data(), *last = first; first != end; first = last) {
    for (++last; last != end && !turns_before(first->direction, last->direction);) ++last;
    seen |= found(pass_edge(0, first, last), pass_edge(1, first, last), 1);
    seen |= found(sector(0), sector(1), 2);
  }
  const auto site = [&](size_t operand) {
    const Operand& state = operands_[operand];
    return state.merges_polygons && !state.has_gap ? kInterior : state.where.location();
  };
  return seen | found(site(0), site(1), 0);
}

Cells Star::examine(const Shape& a, const Shape& b, Point vertex) {
  const ExactOrientation orient;
  const VertexSite<const ExactOrientation> site{vertex, orient};
  spokes_.clear();
  gather(a, 0, site);
  gather(b, 1, site);
  return sweep();
}

Cells Star::examine(const Shape& a, const Shape& b, const CrossingSite& crossing) {
  spokes_.clear();
  gather(a, 0, crossing);
  gather(b, 1, crossing);
  return sweep();
}

}  // namespace tacheo
