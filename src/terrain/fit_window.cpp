#include "terrain/fit_window.hpp"

#include <algorithm>
#include <cmath>
#include <mdspan>

namespace tacheo {
namespace {

// The plane's terms come first.
constexpr std::array kTermOrder{kLevel, kX, kY, kXY, kXX, kYY};
constexpr size_t kPlaneTermCount = 3;

std::array<int64_t, kCoefficients> evaluate_terms(int64_t x, int64_t y) {
  return {1, x, y, x * y, x * x, y * y};
}

}  // namespace

// The design matrix holds integers, so its rank is found without rounding, by elimination modulo a prime.
// A minor that is a non-zero multiple of the prime would lower it, with a probability of about 5e-10.
size_t WindowFit::count_determined_terms() const {
  constexpr int64_t kPrime = (int64_t{1} << 31) - 1;
  const size_t term_count = cells_.size() < kCoefficients ? kPlaneTermCount : kTermOrder.size();
  std::array<std::array<int64_t, kCoefficients>, kCoefficients> echelon{};
  size_t rank = 0;
  for (const Cell& cell : cells_) {
    auto row = evaluate_terms(cell.x, cell.y);
    for (int64_t& value : row) value %= kPrime;
    for (size_t term = 0; term < term_count; ++term) {
      if (row[term] == 0) continue;
      const auto& pivot_row = echelon[term];
      if (pivot_row[term] == 0) {
        echelon[term] = row;
        if (++rank == term_count) return term_count;
        break;
      }
      for (size_t i = term + 1; i < term_count; ++i)
        row[i] = (row[i] * pivot_row[term] - pivot_row[i] * row[term]) % kPrime;
    }
  }
  return echelon[1][1] != 0 && echelon[2][2] != 0 ? kPlaneTermCount : 0;
}

// Modified Gram-Schmidt on the design matrix with the heights appended, which is backward stable.
WindowFit::Coefficients WindowFit::solve(double centre_height) {
  Coefficients coefficients;
  coefficients.fill(kNoData);
  const size_t term_count = count_determined_terms();
  if (term_count == 0) return coefficients;

  const size_t cell_count = cells_.size();
  matrix_.resize((term_count + 1) * cell_count);
  const std::mdspan columns(matrix_.data(), term_count + 1, cell_count);
  for (size_t i = 0; i < cell_count; ++i) {
    const Cell& cell = cells_[i];
    const double root_weight = std::sqrt(cell.weight);
    const auto terms = evaluate_terms(cell.x, cell.y);
    for (size_t term = 0; term < term_count; ++term)
      columns[term, i] = root_weight * static_cast<double>(terms[term]);
    columns[term_count, i] = root_weight * (cell.height - centre_height);
  }
  const auto dot = [&](size_t a, size_t b) {
    double sum = 0;
    for (size_t i = 0; i < cell_count; ++i) sum += columns[a, i] * columns[b, i];
    return sum;
  };
  std::array<std::array<double, kCoefficients + 1>, kCoefficients> triangle{};
  for (size_t term = 0; term < term_count; ++term) {
    const double squared_norm = dot(term, term);
    for (size_t later = term + 1; later <= term_count; ++later) {
      const double projection = triangle[term][later] = dot(term, later) / squared_norm;
      for (size_t i = 0; i < cell_count; ++i) columns[later, i] -= projection * columns[term, i];
    }
  }
  for (size_t term = term_count; term-- > 0;) {
    double value = triangle[term][term_count];
    for (size_t later = term + 1; later < term_count; ++later)
      value -= triangle[term][later] * coefficients[kTermOrder[later]];
    coefficients[kTermOrder[term]] = value;
  }
  coefficients[kLevel] = term_count == kCoefficients ? coefficients[kLevel] + centre_height : kNoData;
  return coefficients;
}

}  // namespace tacheo
