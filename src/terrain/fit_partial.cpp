// The fit of windows with cells missing. The axes no longer decouple, so each cell solves its own normal
// equations, from moments of the valid cells that slide as the whole windows' do. A cell whose equations
// are too ill-conditioned for the documented error bound goes to WindowFit.
#include <algorithm>
#include <bit>

#include "runtime/workers.hpp"
#include "terrain/fit.hpp"
#include "terrain/fit_window.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/fit_partial.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tacheo::HWY_NAMESPACE {

#include "terrain/real-inl.hpp"
#include "terrain/slide-inl.hpp"

constexpr int kOrders = 5;
// By the power of y: five planes for the valid cells, then three for their heights.
constexpr int kPlanes = 8;

constexpr int orders_of(int plane) { return (plane < kOrders ? kOrders : kPlanes) - plane; }

struct Term {
  Coefficient coefficient;
  int x;
  int y;
};
constexpr std::array<Term, 6> kTerms{
    {{kLevel, 0, 0}, {kX, 1, 0}, {kY, 0, 1}, {kXY, 1, 1}, {kXX, 2, 0}, {kYY, 0, 2}}};

struct KeptSums {
  double* values;

  HWY_INLINE double* at(int index, int order) const {
    return values + (ptrdiff_t{index} * kOrders + order) * kLanes;
  }
  HWY_INLINE void put(int index, const Cascade<kOrders>& sums) const {
    for (int order = 0; order < kOrders; ++order) sums.of[order].store(at(index, order));
  }
  HWY_INLINE void get(int index, Cascade<kOrders>& sums) const {
    for (int order = 0; order < kOrders; ++order) sums.of[order] = Real::load(at(index, order));
  }
};

HWY_NOINLINE void slide_lanes(const AxisWeights& axis, size_t count, const double* from, size_t from_stride,
                              KeptSums kept, int orders, double* to, size_t to_stride, size_t order_stride) {
  // The plain powers of k: no mean square is taken off, and the factorials are undone.
  static constexpr double kFactorials[kOrders] = {1, 1, 2, 6, 24};
  slide<kOrders, false>(
      {axis.half_width, axis.weights}, 0, static_cast<int>(count),
      [=](int cell, int step) HWY_ATTR { return Real::load(from + (cell + step) * from_stride); }, kept,
      [=](int i, const Moments<kOrders>& sums, Real) HWY_ATTR {
        for (int order = 0; order < kOrders; ++order) {
          if (order < orders)
            (sums.of[order] * Real(kFactorials[order])).store(to + i * to_stride + order * order_stride);
        }
      });
}

// A term's value at the root-mean-square extent of a whole window, times 2 per power.
HWY_INLINE double get_term_scale(const FitShape& shape, Term term) {
  const auto get_scale = [](const FitAxis& axis, int power) {
    const double size = 2 * std::sqrt(axis.weights().mean_square);
    return power == 0 ? 1 : power == 1 ? size : size * size;
  };
  return get_scale(shape.x, term.x) * get_scale(shape.y, term.y);
}

// The diagonal of the inverse of the scaled normal equations, from the eliminated matrix. Returns its sum,
// which bounds the condition number. NaN if a pivot is not positive.
HWY_INLINE Real invert_diagonal(const Real (&eliminated)[6][6], const Real* per_pivot, const double* scales,
                                Real* diagonal) {
  Real trace(0.0);
  for (int i = 0; i < 6; ++i) {
    Real inverse_row[6];
    inverse_row[i] = Real(scales[i]);
    Real sum(0.0);
    for (int j = i; j < 6; ++j) {
      if (j > i) inverse_row[j] = Real(0.0);
      for (int k = i; k < j; ++k)
        inverse_row[j] = inverse_row[j] - inverse_row[k] * per_pivot[k] * eliminated[k][j];
      sum = mul_add(inverse_row[j] * inverse_row[j], per_pivot[j], sum);
    }
    diagonal[i] = sum * eliminated[0][0];
    trace = trace + diagonal[i];
  }
  return trace;
}

// Gaussian elimination. The coefficient of x is NaN unless every derivative is within the error bound.
HWY_INLINE void solve(const double* moments, Real centre, const FitShape& shape, const double* scales,
                      Real* solution) {
  constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
  const auto moment = [=](int plane, int x)
                          HWY_ATTR { return Real::load(moments + (plane * kOrders + x) * kLanes); };
  const auto widest = static_cast<double>(std::max(shape.x.half_width(), shape.y.half_width()));
  const Real rounding = Real(0x1p-48 * std::max(1.0, widest / 8)) * magnitude(centre) * moment(0, 0);
  Real matrix[6][6];
  Real excess(0.0);
  for (int i = 0; i < 6; ++i) {
    const Term term = kTerms[i];
    for (int j = i; j < 6; ++j) matrix[i][j] = moment(term.y + kTerms[j].y, term.x + kTerms[j].x);
    solution[i] = moment(kOrders + term.y, term.x) - centre * moment(term.y, term.x);
    excess = larger(excess, magnitude(solution[i]) - rounding * Real(scales[i]));
  }
  // Heights that differ from the centre's only by the sums' rounding are level ground.
  for (int i = 0; i < 6; ++i) solution[i] = choose(Real(0.0) < excess, solution[i], Real(0.0));
  Real per_pivot[6];
  for (int i = 0; i < 6; ++i) {
    per_pivot[i] = choose(Real(0.0) < matrix[i][i], Real(1.0) / matrix[i][i], Real(kNoData));
    for (int j = i + 1; j < 6; ++j) {
      const Real factor = matrix[i][j] * per_pivot[i];
      for (int k = j; k < 6; ++k) matrix[j][k] = matrix[j][k] - factor * matrix[i][k];
      solution[j] = solution[j] - factor * solution[i];
    }
  }
  Real height_range = magnitude(centre);
  for (int i = 5; i >= 0; --i) {
    for (int j = i + 1; j < 6; ++j) solution[i] = solution[i] - matrix[i][j] * solution[j];
    solution[i] = solution[i] * per_pivot[i];
    height_range = mul_add(magnitude(solution[i]), Real(scales[i]), height_range);
  }
  solution[0] = solution[0] + centre;

  // Each moment is off by a few roundings of its scale, which row i of the inverse amplifies by at most
  // sqrt(diagonal[i] * condition). Level ground stays level unless the window is sparse.
  Real diagonal[6];
  const Real condition = invert_diagonal(matrix, per_pivot, scales, diagonal);
  const Real level_error = choose(condition < Real(1e4), Real(0.0), rounding / moment(0, 0));
  const Real moment_error = Real(kEpsilon * std::sqrt(std::max(16.0, widest))) * height_range;
  const Real error = choose(Real(0.0) < excess, moment_error, level_error);
  const Real squared_error = error * error * condition;
  const Real floor = Real(64 * kEpsilon) * magnitude(centre);
  Real result = choose(condition < Real(1e9), solution[1], Real(kNoData));
  for (int i = 1; i < 6; ++i) {
    const Real allowed = mul_add(Real(5e-7), magnitude(solution[i]), floor) * Real(scales[i]);
    result = choose(allowed * allowed < squared_error * diagonal[i], Real(kNoData), result);
  }
  solution[1] = result;
}

// Solves for the cells that need it. Scattered ones are first gathered into whole vectors.
class Solver {
 public:
  Solver(const FitShape& shape, const CoefficientRows& out) : shape_(shape), out_(out) {
    for (int i = 0; i < 6; ++i) scales_[i] = get_term_scale(shape, kTerms[i]);
  }

  // Each bit of `needed` stands for a lane, and each lane for a row from `top` on.
  HWY_INLINE void add(const double* moments, const double* heights, size_t stride, uint32_t needed,
                      size_t top, size_t column) {
    if (std::popcount(needed) > kLanes / 3) {
      double* cells[kLanes];
      double centres[kLanes];
      for (size_t lane = 0; lane < kLanes; ++lane) {
        cells[lane] = needed >> lane & 1 ? out_.at(top + lane, 0) + column : nullptr;
        centres[lane] = heights[lane * stride];
      }
      return solve_for(moments, centres, cells);
    }
    for (; needed != 0; needed &= needed - 1) {
      const int lane = std::countr_zero(needed);
      for (int plane = 0; plane < kPlanes; ++plane) {
        for (int at = plane * kOrders; at < plane * kOrders + orders_of(plane); ++at)
          moments_[at * kLanes + count_] = moments[at * kLanes + lane];
      }
      centres_[count_] = heights[lane * stride];
      cells_[count_] = out_.at(top + lane, 0) + column;
      if (++count_ == kLanes) flush();
    }
  }

  void flush() {
    if (count_ == 0) return;
    std::fill(cells_ + std::exchange(count_, 0), cells_ + kLanes, nullptr);
    solve_for(moments_, centres_, cells_);
  }

 private:
  HWY_NOINLINE void solve_for(const double* moments, const double* centres, double* const* cells) const {
    Real solution[6];
    solve(moments, Real::load(centres), shape_, scales_, solution);
    double values[6][kLanes];
    for (int i = 0; i < 6; ++i) solution[i].store(values[i]);
    for (size_t lane = 0; lane < kLanes; ++lane) {
      for (int i = 0; cells[lane] && i < 6; ++i)
        cells[lane][kTerms[i].coefficient * out_.coefficient_stride] = values[i][lane];
    }
  }

  const FitShape& shape_;
  CoefficientRows out_;
  double scales_[6] = {};
  double moments_[kPlanes * kOrders * kLanes] = {};
  double centres_[kLanes] = {};
  double* cells_[kLanes] = {};
  int count_ = 0;
};

void fit_block(const Heights& heights, const FitShape& shape, const Window& block, CoefficientRows out,
               Scratch& scratch) {
  const size_t half_x = shape.x.half_width();
  const size_t half_y = shape.y.half_width();
  const size_t columns = round_up(block.columns + 2 * half_x, kLanes);
  const size_t stride = stride_for(columns);
  const size_t rows = round_up(block.rows, kLanes);
  const size_t loaded = (rows + 2 * half_y) * stride;
  const size_t per_cell = size_t{kPlanes} * kOrders * kLanes;
  const size_t kept_size = std::max(rows, block.columns) * kOrders * kLanes;
  double* const valid = scratch.get(2 * loaded + kPlanes * rows * stride + columns * kLanes +
                                    block.columns * per_cell + kept_size);
  double* const values = valid + loaded;
  double* const planes = values + loaded;
  double* const strip = planes + kPlanes * rows * stride;
  double* const moments = strip + columns * kLanes;
  const KeptSums kept{moments + block.columns * per_cell};

  load_block(heights, static_cast<ptrdiff_t>(block.row - half_y),
             static_cast<ptrdiff_t>(block.column - half_x), rows + 2 * half_y, columns, values, stride);
  for (size_t row = 0; row < rows + 2 * half_y; ++row) {
    for (size_t at = row * stride; at < row * stride + columns; at += kLanes) {
      const Real z = Real::load(values + at);
      choose(is_number(z), Real(1.0), Real(0.0)).store(valid + at);
      choose(is_number(z), z, Real(0.0)).store(values + at);
    }
  }
  for (size_t column = 0; column < columns; column += kLanes) {
    double* const first = planes + column;
    slide_lanes(shape.y.weights(), rows, valid + column, stride, kept, kOrders, first, stride, rows * stride);
    slide_lanes(shape.y.weights(), rows, values + column, stride, kept, 3, first + kOrders * rows * stride,
                stride, rows * stride);
  }

  Solver solver(shape, out);
  std::vector<uint32_t> needed(block.columns);
  for (size_t top = 0; top < block.rows; top += kLanes) {
    Workers::checkpoint();
    for (int plane = 0; plane < kPlanes; ++plane) {
      const double* from = planes + (plane * rows + top) * stride;
      for (size_t column = 0; column < columns; column += kWidth) {
        for (int row = 0; row < kLanes; row += kWidth) {
          Vector square[kWidth];
          for (int i = 0; i < kWidth; ++i) square[i] = hn::LoadU(Tag(), from + (row + i) * stride + column);
          store_transposed(square, strip + column * kLanes + row, kLanes);
        }
      }
      slide_lanes(shape.x.weights(), block.columns, strip, kLanes, kept, orders_of(plane),
                  moments + plane * kOrders * kLanes, per_cell, kLanes);
    }
    std::fill(needed.begin(), needed.end(), 0);
    for (size_t lane = 0; lane < std::min<size_t>(kLanes, block.rows - top); ++lane) {
      const double* const is_valid = valid + (top + lane + half_y) * stride + half_x;
      const double* const fitted = out.at(top + lane, kX);
      for (size_t i = 0; i < needed.size(); ++i)
        needed[i] |= static_cast<uint32_t>((is_valid[i] > 0) & std::isnan(fitted[i])) << lane;
    }
    for (size_t column = 0; column < block.columns; ++column) {
      if (needed[column] != 0)
        solver.add(moments + column * per_cell, values + (top + half_y) * stride + column + half_x, stride,
                   needed[column], top, column);
    }
  }
  solver.flush();
  refit_windows({values, valid, stride}, shape, block.rows, block.columns, out);
}

bool has_partial_window(const Heights& heights, const Window& block, CoefficientRows fitted,
                        Scratch& scratch) {
  double* const centres = scratch.get(block.columns);
  for (size_t row = 0; row < block.rows; ++row) {
    const double* slopes = fitted.at(row, kX);
    size_t unfitted = 0;
    for (size_t i = 0; i < block.columns; ++i) unfitted += std::isnan(slopes[i]);
    if (unfitted == 0) continue;
    load_row(heights, static_cast<ptrdiff_t>(block.row + row), static_cast<ptrdiff_t>(block.column),
             block.columns, centres);
    for (size_t i = 0; i < block.columns; ++i) unfitted -= std::isnan(centres[i]);
    if (unfitted > 0) return true;
  }
  return false;
}

void fit_blocks(const Heights& heights, const FitShape& shape, const Window& area, CoefficientRows out,
                Scratch& scratch) {
  const size_t step = std::max<size_t>(60, 2 * shape.x.half_width() + 1);
  for (size_t first = 0; first < area.columns; first += step) {
    const Window block{area.row, area.column + first, area.rows, std::min(step, area.columns - first)};
    const CoefficientRows of_block = out.from(0, first);
    if (has_partial_window(heights, block, of_block, scratch))
      fit_block(heights, shape, block, of_block, scratch);
  }
}

}  // namespace tacheo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tacheo {

HWY_EXPORT(fit_blocks);

void fit_partial_windows(const Heights& heights, const FitShape& shape, const Window& area,
                         CoefficientRows coefficients, Scratch& scratch) {
  HWY_DYNAMIC_DISPATCH(fit_blocks)(heights, shape, area, coefficients, scratch);
}

}  // namespace tacheo
#endif
