// A path's place relative to both geometries changes only where it meets another path. So it is enough to
// examine one vertex of each path, the ends of lines, and the contacts.
#include "predicates/relate.hpp"

#include <cctype>

#include "exact/orientation.hpp"
#include "predicates/space_partition.hpp"
#include "runtime/workers.hpp"
#include "tacheo/errors.hpp"

namespace tacheo {
namespace {

// All that two crossing segments can show, unless a collection hides one of them.
Cells crossing_cells(bool first_is_ring, bool second_is_ring) {
  constexpr Cells kLines =
      found(kInterior, kInterior, 0) | found(kInterior, kExterior, 1) | found(kExterior, kInterior, 1);
  constexpr Cells kLineAndRing = found(kInterior, kInterior, 1) | found(kInterior, kBoundary, 0) |
                                 found(kInterior, kExterior, 1) | found(kExterior, kInterior, 2) |
                                 found(kExterior, kBoundary, 1);
  constexpr Cells kRings = kLineAndRing | transposed(kLineAndRing) | found(kInterior, kInterior, 2) |
                           found(kInterior, kBoundary, 1) | found(kBoundary, kInterior, 1) |
                           found(kBoundary, kBoundary, 0);
  if (first_is_ring == second_is_ring) return first_is_ring ? kRings : kLines;
  return first_is_ring ? transposed(kLineAndRing) : kLineAndRing;
}

// Whether both paths pass through their common vertex between the same two neighbours.
bool run_together(const Path& a, uint32_t i, const Path& b, uint32_t j) {
  if (i == a.first() || j == b.first()) return false;
  const Point vertex = a.coordinates[i];
  const Point before_a = a.coordinates[i - 1];
  const Point after_a = a.coordinates[i + 1];
  const Point before_b = b.coordinates[j - 1];
  const Point after_b = b.coordinates[j + 1];
  return before_a != vertex &&
         ((before_a == after_b && after_a == before_b) || (before_a == before_b && after_a == after_b));
}

// Each step returns true once the goal is settled.
class Evaluator {
 public:
  Evaluator(const Shape& a, const Shape& b, const Goal& goal, Star& star)
      : a_(a), b_(b), goal_(goal), star_(star) {}

  Cells run() {
    const bool settled = goal_.is_settled(seen_) || near_paths(a_, b_) || near_paths(b_, a_) || contacts() ||
                         far_paths(a_, b_) || far_paths(b_, a_) || own_contacts(a_) || own_contacts(b_) ||
                         (has_spike_[0] && ring_vertices(a_, b_));
    if (!settled && has_spike_[1]) ring_vertices(b_, a_);
    return seen_;
  }

 private:
  bool add(Cells cells) {
    if (++examined_ % 256 == 0) Workers::checkpoint();
    seen_ |= cells;
    for (const size_t operand : {0, 1}) has_spike_[operand] |= star_.met_doubled_edge(operand);
    return goal_.is_settled(seen_);
  }

  bool examine(Point vertex) { return add(star_.examine(a_, b_, vertex)); }

  // Whether more of `shape`, lying outside the other, could still matter.
  bool can_learn_outside(const Shape& shape) const {
    const int dimension = shape.dimension();
    // A ring squeezed to a point is still boundary.
    const Cells outside =
        found(kInterior, kExterior, dimension) | found(kBoundary, kExterior, std::max(0, dimension - 1));
    const Cells possible = shape.is_puntal() ? found(kInterior, kExterior, 0) : outside;
    return ((&shape == &a_ ? possible : transposed(possible)) & goal_.relevant() & ~seen_) != 0;
  }

  bool anchors(const Path& path, const Shape& shape, const Shape& other) {
    // Where a ring meets a line, that is among the contacts.
    if (path.is_ring() && other.dimension() == 1 && !path.segments.box.is_point() && shape.dimension() == 2 &&
        !can_learn_outside(shape))
      return false;
    const auto anchor = [&](Point vertex) {
      return (other.box.contains(vertex) || can_learn_outside(shape)) && examine(vertex);
    };
    const Point start = path.coordinates[path.first()];
    const Point end = path.coordinates[path.last];
    return anchor(start) || (end != start && anchor(end));
  }

  bool near_paths(const Shape& shape, const Shape& other) {
    return shape.paths_near(other.box, [&](const Path& path) { return anchors(path, shape, other); });
  }

  bool far_paths(const Shape& shape, const Shape& other) {
    if (other.box.contains(shape.box)) return false;
    shape.search_paths([&](const Box& box) { return !other.box.contains(box); },
                       [&](const Path& path) {
                         if (!can_learn_outside(shape)) return true;
                         return !path.segments.box.overlaps(other.box) && anchors(path, shape, other);
                       });
    return goal_.is_settled(seen_);
  }

  bool crossing(const Path& a, const Segment& of_a, const Path& b, const Segment& of_b) {
    const bool may_be_hidden = a_.is_collection() || b_.is_collection();
    const Cells most = may_be_hidden ? kAllCells : crossing_cells(a.is_ring(), b.is_ring());
    return (most & goal_.relevant() & ~seen_) != 0 &&
           add(most & star_.examine(a_, b_, CrossingSite(of_a, of_b)));
  }

  // A vertex is reported by the segment that starts there; a line's last vertex is an anchor.
  bool contact(const Path& a, uint32_t i, const Path& b, uint32_t j) {
    const Segment of_a = a.segment(i);
    const Segment of_b = b.segment(j);
    if (of_a.from == of_a.to || of_b.from == of_b.to) return false;
    if (of_a.from == of_b.from) return !run_together(a, i, b, j) && examine(of_a.from);
    const ExactOrientation orient;
    const auto starts_inside = [&](const Segment& own, const Segment& other) {
      return own.from != other.to && other.box().contains(own.from) &&
             orient(other.from, other.to, own.from) == 0;
    };
    if (starts_inside(of_a, of_b) && examine(of_a.from)) return true;
    if (starts_inside(of_b, of_a) && examine(of_b.from)) return true;
    if (of_a.from == of_b.to || of_a.to == of_b.from || of_a.to == of_b.to) return false;
    return orient(of_a.from, of_a.to, of_b.from) * orient(of_a.from, of_a.to, of_b.to) < 0 &&
           orient(of_b.from, of_b.to, of_a.from) * orient(of_b.from, of_b.to, of_a.to) < 0 &&
           crossing(a, of_a, b, of_b);
  }

  template <class Wanted>
  bool contacts_between(const Shape& a, const Shape& b, Wanted wanted) {
    return search_segment_pairs(a, b, Overlapping(), wanted,
                                [this](const Path& path_a, uint32_t i, const Path& path_b, uint32_t j) {
                                  return contact(path_a, i, path_b, j);
                                });
  }

  bool contacts() { return a_.dimension() > 0 && b_.dimension() > 0 && contacts_between(a_, b_, AllPaths()); }

  // In a collection, a path also changes its place where it enters one of the collection's own polygons.
  bool own_contacts(const Shape& shape) {
    if (!shape.is_collection() || shape.dimension() < 2) return false;
    const Box& other = (&shape == &a_ ? b_ : a_).box;
    return contacts_between(shape, shape, [&](const Path& one, const Path& another) {
      return one.shell < another.shell && (one.is_ring() || another.is_ring()) &&
             (can_learn_outside(shape) ||
              (one.segments.box.overlaps(other) && another.segments.box.overlaps(other)));
    });
  }

  // A spike shows no area beside it, so its invalid polygon may have some that no site has shown yet.
  bool ring_vertices(const Shape& shape, const Shape& other) {
    const auto matters = [&](const Box& box) { return box.overlaps(other.box) || can_learn_outside(shape); };
    return shape.search_paths(matters, [&](const Path& path) {
      const auto examine_run = [&](Node run) {
        for (uint32_t i = run.first; i < run.end(); ++i) {
          if (matters(Box::of(path.coordinates[i])) && examine(path.coordinates[i])) return true;
        }
        return false;
      };
      return path.is_ring() &&
             path.segments.search([&](const Box& box, Node) { return matters(box); }, examine_run);
    });
  }

  const Shape& a_;
  const Shape& b_;
  const Goal& goal_;
  Star& star_;
  Cells seen_ = kExteriorsMeet;
  uint32_t examined_ = 0;
  std::array<bool, 2> has_spike_{};
};

Location row_of(size_t cell) { return static_cast<Location>(cell / 3); }
Location column_of(size_t cell) { return static_cast<Location>(cell % 3); }

}  // namespace

Cells relate_shapes(const Shape& a, const Shape& b, const Goal& goal, Star& star) {
  const Shape second = b;  // the evaluator tells its operands apart by address
  return Evaluator(a, second, goal, star).run();
}

Matrix matrix_of(const Shape& a, const Shape& b, Star& star) {
  if (a.is_missing() || b.is_missing()) return {};
  const Cells cells = relate_shapes(a, b, Goal::whole_matrix(), star);
  Matrix matrix;
  for (size_t cell = 0; cell < matrix.size(); ++cell) {
    matrix[cell] = "F012"[std::popcount(cells & found(row_of(cell), column_of(cell), 2))];
  }
  return matrix;
}

Goal goal_of_pattern(const std::string& pattern) {
  if (pattern.size() != Matrix().size() || pattern.find_first_not_of("TFtf*012") != std::string::npos) {
    throw InputError("pattern must be nine characters from T, F, *, 0, 1 and 2; got '" + pattern + "'");
  }
  Goal goal;
  for (size_t cell = 0; cell < pattern.size(); ++cell) {
    const int symbol = std::toupper(pattern[cell]);
    if (symbol == '*') continue;
    const int dimension = symbol == 'F' ? -1 : symbol == 'T' ? 0 : symbol - '0';
    goal.all_of |= found(row_of(cell), column_of(cell), dimension);
    if (symbol != 'T' && dimension < 2) goal.none_of |= only(row_of(cell), column_of(cell), dimension + 1);
  }
  return goal;
}

}  // namespace tacheo
