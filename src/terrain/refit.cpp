#include <algorithm>
#include <cmath>
#include <span>

#include "runtime/workers.hpp"
#include "terrain/fit.hpp"
#include "terrain/fit_window.hpp"

namespace tacheo {
namespace {

// The columns of the valid cells in each row, so that a sparse window costs only its valid cells.
class ValidCellIndex {
 public:
  ValidCellIndex(const LoadedBlock& block, size_t rows, size_t columns) {
    for (size_t row = 0; row < rows; ++row) {
      for (size_t column = 0; column < columns; ++column) {
        if (block.is_valid[row * block.stride + column] > 0) columns_.push_back(static_cast<int>(column));
      }
      row_starts_.push_back(columns_.size());
    }
  }

  // Those from `first` to `last`, inclusive.
  std::span<const int> find_columns(size_t row, int first, int last) const {
    const std::span columns(columns_.data() + row_starts_[row], columns_.data() + row_starts_[row + 1]);
    return {std::ranges::lower_bound(columns, first), std::ranges::upper_bound(columns, last)};
  }

 private:
  std::vector<int> columns_;
  std::vector<size_t> row_starts_{0};
};

double get_weight(const AxisWeights& axis, int offset) {
  return axis.weights ? axis.weights[std::abs(offset)] : 1;
}

}  // namespace

void refit_windows(const LoadedBlock& block, const FitShape& shape, size_t rows, size_t columns,
                   CoefficientRows coefficients) {
  const AxisWeights x = shape.x.weights();
  const AxisWeights y = shape.y.weights();
  std::optional<ValidCellIndex> index;
  WindowFit fit;
  for (size_t row = 0; row < rows; ++row) {
    for (size_t column = 0; column < columns; ++column) {
      const int centre_column = static_cast<int>(column) + x.half_width;
      const size_t centre = (row + y.half_width) * block.stride + centre_column;
      if (!std::isnan(coefficients.at(row, kX)[column]) || block.is_valid[centre] == 0) continue;
      if (!index) index.emplace(block, rows + 2 * shape.y.half_width(), columns + 2 * shape.x.half_width());
      if (x.half_width * int64_t{y.half_width} > 1024) Workers::checkpoint();
      fit.clear();
      for (int dy = -y.half_width; dy <= y.half_width; ++dy) {
        const size_t loaded_row = row + y.half_width + dy;
        for (const int valid :
             index->find_columns(loaded_row, centre_column - x.half_width, centre_column + x.half_width)) {
          const int dx = valid - centre_column;
          fit.add_cell(dx, dy, block.heights[loaded_row * block.stride + valid],
                       get_weight(x, dx) * get_weight(y, dy));
        }
      }
      const WindowFit::Coefficients fitted = fit.solve(block.heights[centre]);
      for (size_t term = 0; term < kCoefficients; ++term) coefficients.at(row, term)[column] = fitted[term];
    }
  }
}

}  // namespace tacheo
