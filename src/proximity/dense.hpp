#pragma once

#include "geometry/shape.hpp"
#include "runtime/workers.hpp"

namespace tacheo {

// Writes all x.rows * y.rows planar distances, row by row.
void fill_distances(const LayerView& x, const LayerView& y, double* out, Workers& workers);

}  // namespace tacheo
