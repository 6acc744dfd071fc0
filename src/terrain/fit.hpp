#pragma once

#include <array>
#include <vector>

#include "runtime/function_ref.hpp"
#include "terrain/tile.hpp"

namespace tacheo {

// The window along one axis.
class FitAxis {
 public:
  // Gaussian if `sigma` is positive.
  FitAxis(size_t half_width, double sigma);

  AxisWeights weights() const;
  size_t half_width() const { return static_cast<size_t>(sums_.half_width); }

 private:
  std::vector<double> weights_;
  AxisWeights sums_{};
};

struct FitShape {
  FitAxis x;
  FitAxis y;
  Edges edges;
};

// The coefficients of a block of cells, readable to a multiple of kMostLanes columns. Those that the wanted
// metrics do not need hold no meaning. Where a window is not whole, kX and kXX are NaN.
struct CoefficientRows {
  double* data;
  size_t row_stride;
  size_t coefficient_stride;

  double* at(size_t row, size_t coefficient) const {
    return data + row * row_stride + coefficient * coefficient_stride;
  }
  CoefficientRows from(size_t row, size_t column) const {
    return {at(row, 0) + column, row_stride, coefficient_stride};
  }
  void copy_to(CoefficientRows other, size_t rows, size_t columns) const {
    for (size_t row = 0; row < rows; ++row) {
      for (size_t i = 0; i < kCoefficients; ++i) std::copy_n(at(row, i), columns, other.at(row, i));
    }
  }
};

// Takes a tile in bands of rows from the top, and each band in blocks from the left.
using TakeBlock = FunctionRef<void(const Window&, const CoefficientRows&)>;

struct FitScratch {
  Scratch loaded;
  Scratch column_runs;
  Scratch row_runs;
  Scratch ring;
  Scratch block;
  Scratch coefficients;
  Scratch partial;
};

// The size of tile that keeps a fit in cache and its halo a small share. It does not depend on the threads.
Window fit_tile_size(const FitShape& shape);

void fit_tile(const Heights& heights, const FitShape& shape, MetricSet wanted, const Window& tile,
              FitScratch& scratch, TakeBlock take);

// For Edges::kFit: refits each valid cell of `area` whose kX is NaN, from the valid cells near it.
void fit_partial_windows(const Heights& heights, const FitShape& shape, const Window& area,
                         CoefficientRows coefficients, Scratch& scratch);

// A block of cells with the halo of its windows. `is_valid` is 1 or 0 for each.
struct LoadedBlock {
  const double* heights;
  const double* is_valid;
  size_t stride;
};

// Fits, one window at a time, each valid cell of a block whose kX is NaN.
void refit_windows(const LoadedBlock& block, const FitShape& shape, size_t rows, size_t columns,
                   CoefficientRows coefficients);

}  // namespace tacheo
