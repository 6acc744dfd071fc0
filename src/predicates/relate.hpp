#pragma once

#include "geometry/shape.hpp"
#include "predicates/goal.hpp"
#include "predicates/star.hpp"

namespace tacheo {

// The one DE-9IM evaluator. Returns as much of the matrix as it takes to settle `goal`. `star` is scratch.
Cells relate_shapes(const Shape& a, const Shape& b, const Goal& goal, Star& star);

// The whole matrix, or NULs if either is missing.
Matrix matrix_of(const Shape& a, const Shape& b, Star& star);

// Throws InputError unless the pattern is nine of T, F, *, 0, 1, 2.
Goal goal_of_pattern(const std::string& pattern);

}  // namespace tacheo
