// Runs a terrain job on the CPU, tile by tile.
#pragma once

#include <span>

#include "runtime/workers.hpp"
#include "terrain/job.hpp"

namespace tacheo {

double find_peak(const Heights& heights, Workers& workers);

// The layers that come from the fit, fused with it.
void compute_fitted_layers(const Heights& heights, const TerrainTarget& target, double peak,
                           Workers& workers);
// The layers that come straight from the heights.
void compute_window_layers(const Heights& heights, const TerrainTarget& target, Workers& workers);

void compute_coefficients(const Heights& heights, const TerrainJob& job, CoefficientRows planes,
                          Workers& workers);
void compute_from_coefficients(CoefficientRows planes, const TerrainTarget& target, double peak,
                               Workers& workers);

}  // namespace tacheo
