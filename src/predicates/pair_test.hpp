#pragma once

#include <algorithm>
#include <span>

#include "geometry/shape.hpp"
#include "predicates/goal.hpp"
#include "predicates/star.hpp"
#include "tacheo/predicates.hpp"

namespace tacheo {

// A Condition that has been checked, as the two stages that every route shares.
class PairTest {
 public:
  // `rows` is how many distances the condition may give.
  PairTest(const Condition& condition, size_t rows);

  Predicate predicate() const { return predicate_; }
  bool has_distance_per_row() const { return distances_.size() > 1; }
  std::span<const double> distances_per_row() const {
    return has_distance_per_row() ? distances_ : std::span<const double>();
  }
  // 0 for a predicate that takes none.
  double distance(size_t row) const {
    return distances_.empty() ? 0 : distances_[has_distance_per_row() ? row : 0];
  }
  double largest_distance() const { return distances_.empty() ? 0 : std::ranges::max(distances_); }
  // Whether only rows whose boxes pass boxes_allow() can match. kDisjoint is tested as its opposite.
  bool uses_boxes() const {
    return predicate_ != Predicate::kEqualsExact && predicate_ != Predicate::kPattern;
  }
  bool is_symmetric() const;
  bool suits_a_join() const { return uses_boxes() && predicate_ != Predicate::kDisjoint; }
  // Whether rows that are not empty can match however far apart they are.
  bool can_hold_apart() const {
    return predicate_ == Predicate::kDisjoint ||
           (predicate_ == Predicate::kPattern && !(pattern_.all_of & kAnyContact));
  }

  bool boxes_allow(const Box& a, const Box& b, size_t row) const {
    return tacheo::boxes_allow(predicate_, a, b, distance(row));
  }

  // The exact stage, for rows that passed the box stage or, if there is none, are not missing.
  bool holds(const Shape& a, const Shape& b, size_t row, Star& scratch) const;

 private:
  Predicate predicate_;
  std::span<const double> distances_;
  Goal pattern_;
};

bool intersect(const Shape& a, const Shape& b);

// distance_between() on the host.
double distance_within(const Shape& a, const Shape& b, double reach, bool any_will_do);

}  // namespace tacheo
