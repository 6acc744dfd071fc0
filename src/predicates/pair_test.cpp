#include "predicates/pair_test.hpp"

#include <array>
#include <optional>

#include "exact/distance.hpp"
#include "exact/orientation.hpp"
#include "predicates/relate.hpp"
#include "predicates/simple.hpp"
#include "predicates/space_partition.hpp"
#include "runtime/names.hpp"
#include "runtime/workers.hpp"

namespace tacheo {
namespace {

constexpr std::array kNames{"intersects", "disjoint",     "within",  "contains",       "contains_properly",
                            "covers",     "covered_by",   "touches", "crosses",        "overlaps",
                            "equals",     "equals_exact", "dwithin", "relate_pattern", "boxes"};

void require_distances(const Condition& condition, size_t rows) {
  const std::string name = condition.predicate == Predicate::kEqualsExact ? "tolerance" : "distance";
  const std::span<const double> values = condition.distances;
  if (condition.predicate != Predicate::kDWithin && condition.predicate != Predicate::kEqualsExact) {
    if (!values.empty()) throw InputError(name + " goes only with the predicate dwithin");
    return;
  }
  if (values.empty() && rows > 0)
    throw InputError(std::string(name_of(condition.predicate)) + " needs a " + name);
  if (values.size() != 1 && values.size() != rows) {
    throw InputError(format_text("{} must be one number or one for each of the {} rows; got {}", name, rows,
                                 values.size()));
  }
  for (size_t row = 0; row < values.size(); ++row) {
    if (values[row] >= 0) continue;
    const std::string problem = "is negative or not a number";
    throw values.size() > 1 ? InputError(name, row, problem) : InputError(name + " " + problem);
  }
}

// One pair of large rows can take as long as a whole block of small ones.
void checkpoint_if_large(const Shape& a, const Shape& b) {
  if (size_t{a.vertices().count} + b.vertices().count > 1024) Workers::checkpoint();
}

// On a boundary, the union of a collection may hide what its members say of a point.
std::optional<bool> holds_for_one_point(Predicate predicate, const Shape& a, const Shape& b) {
  const bool is_first = a.type() == GeometryType::kPoint;
  const Shape& point = is_first ? a : b;
  const Shape& other = is_first ? b : a;
  if (point.type() != GeometryType::kPoint || other.dimension() < 1) return std::nullopt;
  const ExactOrientation orient;
  const Location location = locate(other, {point.box.min_x, point.box.min_y}, orient);
  if (location == kBoundary && other.is_collection()) return std::nullopt;
  return holds_at(predicate, location, is_first, other.dimension());
}

}  // namespace

Predicate parse_predicate(std::string_view name) { return parse_name<Predicate>(name, kNames, "predicate"); }

const char* name_of(Predicate predicate) { return kNames[std::to_underlying(predicate)]; }

bool intersect(const Shape& a, const Shape& b) {
  checkpoint_if_large(a, b);
  const ExactOrientation orient;
  return shapes_intersect(
      a, b, orient, [&](auto visit) { return search_segment_pairs(a, b, Overlapping(), AllPaths(), visit); });
}

double distance_within(const Shape& a, const Shape& b, double reach, bool any_will_do) {
  checkpoint_if_large(a, b);
  return distance_between(a, b, reach, any_will_do, intersect, [&](const auto& near, auto visit) {
    search_segment_pairs(a, b, near, AllPaths(), visit);
  });
}

PairTest::PairTest(const Condition& condition, size_t rows)
    : predicate_(condition.predicate), distances_(condition.distances) {
  require_distances(condition, rows);
  if (condition.surface && predicate_ != Predicate::kDWithin)
    throw InputError("an ellipsoid applies only to the predicate dwithin");
  if (predicate_ == Predicate::kPattern) pattern_ = goal_of_pattern(condition.pattern);
}

bool PairTest::is_symmetric() const {
  const bool is_containment = predicate_ >= Predicate::kWithin && predicate_ <= Predicate::kCoveredBy;
  return !is_containment && !has_distance_per_row() && predicate_ != Predicate::kPattern;
}

bool PairTest::holds(const Shape& a, const Shape& b, size_t row, Star& scratch) const {
  switch (predicate_) {
    case Predicate::kBoxes:
      return true;
    case Predicate::kIntersects:
    case Predicate::kDisjoint:
      return intersect(a, b);
    case Predicate::kDWithin:
      return distance_within(a, b, distance(row), true) <= distance(row);
    case Predicate::kEqualsExact:
      return equals_exact(a, b, distance(row));
    case Predicate::kPattern:
      return pattern_.holds(relate_shapes(a, b, pattern_, scratch));
    default:
      break;
  }
  checkpoint_if_large(a, b);
  const ExactOrientation orient;
  if (const auto answer = holds_for_one_point(predicate_, a, b)) return *answer;
  if (has_point_side(a, b)) return holds_for_points(predicate_, a, b, orient);
  const Goal goal = goal_of(predicate_, a.dimension(), b.dimension());
  return goal.holds(relate_shapes(a, b, goal, scratch));
}

}  // namespace tacheo
