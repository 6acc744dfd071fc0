// The DE-9IM matrix as a set of bits, and each predicate as the bits that it needs and forbids. Bits are
// only ever added, so a predicate can be settled before the matrix is complete.
#pragma once

#include <cstdint>

#include "exact/box.hpp"
#include "tacheo/predicates.hpp"

namespace tacheo {

enum Location : uint8_t { kInterior, kBoundary, kExterior };

// Three bits a cell: at least a point, at least a line, an area.
using Cells = uint32_t;

TACHEO_ITEM constexpr Cells only(Location a, Location b, int dimension) {
  return 1U << (9 * a + 3 * b + dimension);
}

// What is known once a piece of this dimension is found in the cell; nothing for -1.
TACHEO_ITEM constexpr Cells found(Location a, Location b, int dimension) {
  return only(a, b, dimension + 1) - only(a, b, 0);
}

TACHEO_ITEM constexpr Cells transposed(Cells cells) {
  constexpr Cells kCell = 7;
  constexpr Cells kDiagonal = kCell | kCell << 12 | kCell << 24;
  constexpr Cells kNextToDiagonal = kCell << 3 | kCell << 15;
  constexpr Cells kCorner = kCell << 6;
  return (cells & kDiagonal) | (cells & kNextToDiagonal) << 6 | (cells >> 6 & kNextToDiagonal) |
         (cells & kCorner) << 12 | (cells >> 12 & kCorner);
}

inline constexpr Cells kAllCells = (1U << 27) - 1;
inline constexpr Cells kInteriorsMeet = only(kInterior, kInterior, 0);
inline constexpr Cells kBoundariesMeet =
    only(kInterior, kBoundary, 0) | only(kBoundary, kInterior, 0) | only(kBoundary, kBoundary, 0);
inline constexpr Cells kAnyContact = kInteriorsMeet | kBoundariesMeet;
inline constexpr Cells kFirstSticksOut = only(kInterior, kExterior, 0) | only(kBoundary, kExterior, 0);
inline constexpr Cells kSecondSticksOut = only(kExterior, kInterior, 0) | only(kExterior, kBoundary, 0);
inline constexpr Cells kExteriorsMeet = found(kExterior, kExterior, 2);

struct Goal {
  Cells all_of = 0;
  Cells any_of = kExteriorsMeet;
  Cells none_of = 0;

  // Is never settled early, and so yields the whole matrix.
  static Goal whole_matrix() { return {kAllCells + 1, kAllCells, 0}; }

  TACHEO_ITEM bool holds(Cells seen) const {
    return (seen & all_of) == all_of && (seen & any_of) && !(seen & none_of);
  }
  TACHEO_ITEM bool is_settled(Cells seen) const { return none_of ? (seen & none_of) != 0 : holds(seen); }
  TACHEO_ITEM Cells relevant() const { return all_of | any_of | none_of; }
};

// For the predicates that DE-9IM names, given the two operands' dimensions.
TACHEO_ITEM Goal goal_of(Predicate predicate, int first, int second) {
  constexpr Cells kAlways = kExteriorsMeet;
  constexpr Cells kFirstOutside = only(kInterior, kExterior, 0);
  constexpr Cells kSecondOutside = only(kExterior, kInterior, 0);
  constexpr Cells kSharedLine = only(kInterior, kInterior, 1);
  const Goal never{0, 0, kAlways};
  switch (predicate) {
    case Predicate::kWithin:
      return {kInteriorsMeet, kAlways, kFirstSticksOut};
    case Predicate::kContains:
      return {kInteriorsMeet, kAlways, kSecondSticksOut};
    case Predicate::kContainsProperly:
      return {kInteriorsMeet, kAlways,
              kSecondSticksOut | only(kBoundary, kInterior, 0) | only(kBoundary, kBoundary, 0)};
    case Predicate::kCovers:
      return {0, kAnyContact, kSecondSticksOut};
    case Predicate::kCoveredBy:
      return {0, kAnyContact, kFirstSticksOut};
    case Predicate::kTouches:
      return {0, kBoundariesMeet, kInteriorsMeet};
    case Predicate::kCrosses:
      if (first == second) return first == 1 ? Goal{kInteriorsMeet, kAlways, kSharedLine} : never;
      return {kInteriorsMeet | (first < second ? kFirstOutside : kSecondOutside), kAlways, 0};
    case Predicate::kOverlaps:
      if (first != second) return never;
      return {(first == 1 ? kSharedLine : kInteriorsMeet) | kFirstOutside | kSecondOutside, kAlways, 0};
    case Predicate::kEquals:
      return {0, kAnyContact, kFirstSticksOut | kSecondSticksOut};
    default:
      return {0, kAnyContact, 0};
  }
}

// The box stage: whether the boxes of two non-empty rows leave room for a predicate that needs them close.
TACHEO_ITEM bool boxes_allow(Predicate predicate, const Box& a, const Box& b, double distance) {
  switch (predicate) {
    case Predicate::kEqualsExact:
    case Predicate::kDWithin:
      return a.grown(distance).overlaps(b) && !b.is_empty();
    case Predicate::kWithin:
    case Predicate::kCoveredBy:
      return a.overlaps(b) & b.contains(a);
    case Predicate::kContains:
    case Predicate::kContainsProperly:
    case Predicate::kCovers:
      return a.overlaps(b) & a.contains(b);
    case Predicate::kEquals:
      return a.overlaps(b) & a.contains(b) & b.contains(a);
    default:
      return a.overlaps(b);
  }
}

}  // namespace tacheo
