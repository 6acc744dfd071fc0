// DE-9IM predicates in the plane, exact for the doubles given.
//
// A line's boundary follows the mod-2 rule. A collection is the union of its members. A missing operand
// makes every predicate false; an empty one is disjoint from everything and equals another empty one.
// In an invalid polygon a point is located by the even-odd rule, and is inside if inside any part.
//
// Laws: within(a, b) == contains(b, a); covered_by(a, b) == covers(b, a); relate(b, a) is the transpose of
// relate(a, b); a join holds exactly the pairs of non-empty rows for which the row-wise call is true.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "tacheo/array.hpp"
#include "tacheo/crs.hpp"
#include "tacheo/geometries.hpp"
#include "tacheo/matches.hpp"
#include "tacheo/runtime.hpp"

namespace tacheo {

enum class Predicate : uint8_t {
  kIntersects,
  kDisjoint,
  kWithin,
  kContains,
  kContainsProperly,
  kCovers,
  kCoveredBy,
  kTouches,
  kCrosses,
  kOverlaps,
  kEquals,
  kEqualsExact,  // same type, structure and vertices in order, each within the distance
  kDWithin,
  kPattern,
  kBoxes,  // the bounding boxes intersect
};

// Takes GeoPandas' names, "relate_pattern" and "boxes".
Predicate parse_predicate(std::string_view name);
const char* name_of(Predicate predicate);

struct Condition {
  Predicate predicate = Predicate::kIntersects;
  // For kDWithin and kEqualsExact: one value, or one for each (left) row.
  std::span<const double> distances = {};
  // For kPattern: nine of T, F, *, 0, 1, 2.
  std::string pattern = {};
  // For kDWithin. On an ellipsoid, every row must be a point, empty or missing.
  Surface surface = {};
};

// A row-wise call reads a source block by block, and so never holds a whole copy of it.
// An operand with one row is compared with every row of the other.
using Operand = std::variant<Geometries, std::shared_ptr<const RowSource>>;

// Nine of F, 0, 1, 2; nine NULs where an operand is missing.
using Matrix = std::array<char, 9>;

Array<bool> evaluate(const Operand& a, const Operand& b, const Condition& condition,
                     const Options& options = {});
Array<Matrix> relate(const Operand& a, const Operand& b, const Options& options = {});

// For each left row, the right rows that meet the condition. Empty and missing rows match nothing.
// Conditions that can hold for rows far apart, such as kDisjoint, are refused.
// max_output_bytes defaults to the memory available.
Matches join(const Geometries& left, const Geometries& right, const Condition& condition = {},
             const Options& options = {});

// The sizes of join's rows, without building them.
Array<int64_t> count(const Geometries& left, const Geometries& right, const Condition& condition = {},
                     const Options& options = {});

// join, which here also takes kDisjoint, kEqualsExact and kPattern, with their row-wise rules for empty rows.
Matches evaluate_all(const Geometries& left, const Geometries& right, const Condition& condition,
                     const Options& options = {});

// One row of matrices for each left row.
Array<Matrix> relate_all(const Geometries& left, const Geometries& right, const Options& options = {});

}  // namespace tacheo
