// The layers that come straight from the heights around each cell. Each calls `take` once for each row of its
// tile, and is NaN wherever the cell itself is invalid.
#pragma once

#include <array>

#include "runtime/function_ref.hpp"
#include "terrain/disc.hpp"
#include "terrain/tile.hpp"

namespace tacheo {

using TakeRow = FunctionRef<void(size_t row, const double* values)>;

struct Light {
  double azimuth;  // in degrees
  double altitude;
};

// With Edges::kFit, a cell that lacks a central difference takes its gradient from the fit of its 3 x 3
// window.
void hillshade_tile(const Heights& heights, const Light& light, Edges edges,
                    FunctionRef<RowScale(size_t)> scale_of_row, const Window& tile, Scratch& scratch,
                    TakeRow take);

void relief_tile(const Heights& heights, const Disc& disc, const Window& tile, Scratch& scratch,
                 TakeRow take);

struct RoughnessShape {
  Disc disc;
  size_t lag;
  bool is_mirrored;  // exactly one axis is reversed, so the diagonals change places
};

// Gives the mean, the anisotropy and the direction.
void roughness_tile(const Heights& heights, const RoughnessShape& shape, const Window& tile, Scratch& scratch,
                    FunctionRef<void(size_t row, const std::array<const double*, 3>& values)> take);

}  // namespace tacheo
