#pragma once

#include <cstdint>
#include <span>

#include "runtime/function_ref.hpp"
#include "runtime/workers.hpp"
#include "tacheo/point.hpp"

namespace tacheo {

// Orders items along a Hilbert curve through their centres; a NaN centre may land anywhere. Items that
// share a cell are ordered again on their own extent, so a far outlier does not flatten the rest.
void sort_along_curve(std::span<uint32_t> items, FunctionRef<Point(uint32_t)> centre);
void sort_along_curve(std::span<uint32_t> items, FunctionRef<Point(uint32_t)> centre, Workers& workers);

}  // namespace tacheo
