#pragma once

#include "index/grid_band.hpp"

namespace tacheo {

inline constexpr size_t kLookupPadding = 16;

// Each point's cell; kOutside beyond the grid or for NaN. `found` needs kLookupPadding spare values.
void look_up(const GridAxes& axes, const GridCell* cells, Coordinates points, size_t count, GridCell* found);

}  // namespace tacheo
