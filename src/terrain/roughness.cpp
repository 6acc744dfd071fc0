// MADk2 roughness. A tile's second differences are ranked once. The window is then a set of ranks, which
// changes only along its rim as it snakes over the tile, and whose median moves little at each step.
#include <algorithm>
#include <bit>
#include <vector>

#include "runtime/sort.hpp"
#include "runtime/workers.hpp"
#include "terrain/windows.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/roughness.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tacheo::HWY_NAMESPACE {

#include "terrain/real-inl.hpp"
// For its angle_of().
#include "terrain/formulas-inl.hpp"

constexpr ptrdiff_t kFewestTriples = 3;
// Ranks are counted in groups of this many bytes, a few vectors' worth.
constexpr uint32_t kGroup = 64;

// One byte for each rank, so that the rim's stores do not wait on each other.
class RankSet {
 public:
  void reset(size_t ranks, uint32_t valid_ranks) {
    present_.assign(round_up(ranks + 1, kGroup), 0);
    valid_ranks_ = valid_ranks;
    group_ = 0;
    below_ = size_ = 0;
  }

  // The cells at `leaving` and `entering` are offsets from `ranks`.
  HWY_INLINE void exchange(const uint32_t* ranks, const std::vector<ptrdiff_t>& leaving,
                           const std::vector<ptrdiff_t>& entering) {
    uint8_t* const present = present_.data();
    const uint32_t pivot = group_ * kGroup;
    const uint32_t valid = valid_ranks_;
    ptrdiff_t below = 0;
    ptrdiff_t size = 0;
    const auto mark = [&](const std::vector<ptrdiff_t>& offsets, uint8_t value) HWY_ATTR {
      below = -below;
      size = -size;
      for (const ptrdiff_t offset : offsets) {
        const uint32_t rank = ranks[offset];
        present[rank] = value;
        below += rank < pivot;
        size += rank < valid;
      }
    };
    mark(leaving, 0);
    mark(entering, 0xFF);
    below_ += below;
    size_ += size;
  }

  ptrdiff_t size() const { return size_; }

  HWY_INLINE uint32_t select(ptrdiff_t place) {
    while (below_ > place) below_ -= std::popcount(bits_of(--group_));
    uint64_t bits = bits_of(group_);
    while (below_ + std::popcount(bits) <= place) {
      below_ += std::popcount(bits);
      bits = bits_of(++group_);
    }
    for (ptrdiff_t skipped = below_; skipped < place; ++skipped) bits &= bits - 1;
    return group_ * kGroup + static_cast<uint32_t>(std::countr_zero(bits));
  }

 private:
  HWY_INLINE uint64_t bits_of(uint32_t group) const {
    const hn::CappedTag<uint8_t, kGroup> d;
    uint64_t bits = 0;
    for (size_t i = 0; i < kGroup; i += hn::Lanes(d)) {
      uint64_t part = 0;
      hn::StoreMaskBits(d, hn::MaskFromVec(hn::LoadU(d, &present_[group * kGroup + i])),
                        reinterpret_cast<uint8_t*>(&part));
      bits |= part << i;
    }
    return bits;
  }

  std::vector<uint8_t> present_;
  uint32_t valid_ranks_ = 0;
  uint32_t group_ = 0;
  ptrdiff_t below_ = 0;  // present ranks under the group
  ptrdiff_t size_ = 0;
};

class WindowMedians {
 public:
  WindowMedians(const Disc& disc, const Window& tile)
      : disc_(disc),
        tile_(tile),
        columns_(tile.columns + 2 * disc.reach_x()),
        ranks_(columns_ * (tile.rows + 2 * disc.reach_y())) {
    const auto reach_x = static_cast<ptrdiff_t>(disc.reach_x());
    const auto reach_y = static_cast<ptrdiff_t>(disc.reach_y());
    const auto stride = static_cast<ptrdiff_t>(columns_);
    for (ptrdiff_t y = -reach_y; y <= reach_y; ++y) {
      const auto half = static_cast<ptrdiff_t>(disc.half_widths[std::abs(y)]);
      for (ptrdiff_t x = -half; x <= half; ++x) whole_.push_back(y * stride + x);
      rims_[0].push_back(y * stride + half);
      rims_[1].push_back(y * stride - half - 1);
      rims_[2].push_back(y * stride - half);
      rims_[3].push_back(y * stride + half + 1);
    }
    for (ptrdiff_t x = -reach_x; x <= reach_x; ++x) {
      const auto half = static_cast<ptrdiff_t>(disc.half_heights[std::abs(x)]);
      rims_[4].push_back(half * stride + x);
      rims_[5].push_back((-half - 1) * stride + x);
    }
  }

  // `values` covers the tile and its halo, with no gap between rows.
  void compute(const double* values, double* medians, size_t stride) {
    rank(values);
    const uint32_t* centre = &ranks_[disc_.reach_y() * columns_ + disc_.reach_x()];
    set_.exchange(centre, {}, whole_);
    for (size_t row = 0; row < tile_.rows; ++row) {
      if (disc_.reach_y() > 16) Workers::checkpoint();
      if (row > 0) set_.exchange(centre += columns_, rims_[5], rims_[4]);
      const bool leftwards = row % 2;
      for (size_t step = 0; step < tile_.columns; ++step) {
        if (step > 0)
          set_.exchange(centre += leftwards ? -1 : 1, rims_[leftwards ? 3 : 1], rims_[leftwards ? 2 : 0]);
        medians[row * stride + (leftwards ? tile_.columns - 1 - step : step)] = median(values);
      }
    }
  }

 private:
  // The cell's index replaces a value's last bits, which moves a median by less than a part in 10^7.
  void rank(const double* values) {
    index_mask_ = std::bit_ceil(ranks_.size()) - 1;
    sorted_.resize(ranks_.size());
    uint32_t valid = 0;
    for (size_t i = 0; i < ranks_.size(); ++i) {
      sorted_[i] = (std::bit_cast<uint64_t>(values[i]) & ~index_mask_) | i;  // NaN sorts last
      valid += !std::isnan(values[i]);
    }
    sort_keys(sorted_);
    for (uint32_t rank = 0; rank < ranks_.size(); ++rank) ranks_[sorted_[rank] & index_mask_] = rank;
    set_.reset(ranks_.size(), valid);
  }

  HWY_INLINE double median(const double* values) {
    const ptrdiff_t size = set_.size();
    if (size < kFewestTriples) return kNoData;
    const double upper = values[sorted_[set_.select(size / 2)] & index_mask_];
    return size % 2 ? upper : (upper + values[sorted_[set_.select(size / 2 - 1)] & index_mask_]) / 2;
  }

  const Disc& disc_;
  const Window& tile_;
  size_t columns_;
  Array<uint32_t> ranks_;
  Array<uint64_t> sorted_;
  uint64_t index_mask_ = 0;
  RankSet set_;
  std::vector<ptrdiff_t> whole_;
  // Entering and leaving, from the new centre, for a step right, left and down.
  std::array<std::vector<ptrdiff_t>, 6> rims_;
};

void roughness(const Heights& heights, const RoughnessShape& shape, const Window& tile, Scratch& scratch,
               FunctionRef<void(size_t, const std::array<const double*, 3>&)> take) {
  const size_t lag = shape.lag;
  const size_t columns = tile.columns + 2 * shape.disc.reach_x();
  const size_t rows = tile.rows + 2 * shape.disc.reach_y();
  const size_t stride = round_up(tile.columns, kLanes);
  const size_t plane = tile.rows * stride;
  double* const medians = scratch.get(4 * plane + 3 * stride + (rows + 3) * columns);
  double* const out = medians + 4 * plane;
  double* const triple = out + 3 * stride;
  double* const differences = triple + 3 * columns;
  std::fill_n(medians, 4 * plane, 0);

  // East-west, NW-SE, north-south and NE-SW, as steps in rows and columns.
  const ptrdiff_t east = shape.is_mirrored ? -1 : 1;
  const std::array<std::array<ptrdiff_t, 2>, 4> axes{{{0, 1}, {1, east}, {1, 0}, {1, -east}}};
  WindowMedians window(shape.disc, tile);
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    const auto step_square = static_cast<double>(lag * lag * (1 + axis % 2));
    for (size_t row = 0; row < rows; ++row) {
      for (ptrdiff_t k = -1; k <= 1; ++k) {
        const ptrdiff_t away = k * static_cast<ptrdiff_t>(lag);
        load_row(heights,
                 static_cast<ptrdiff_t>(tile.row + row - shape.disc.reach_y()) + away * axes[axis][0],
                 static_cast<ptrdiff_t>(tile.column - shape.disc.reach_x()) + away * axes[axis][1], columns,
                 triple + (k + 1) * columns);
      }
      for (size_t i = 0; i < columns; ++i) {
        differences[row * columns + i] =
            std::fabs(triple[i] + triple[2 * columns + i] - 2 * triple[columns + i]) / step_square;
      }
    }
    window.compute(differences, medians + axis * plane, stride);
  }

  for (size_t row = 0; row < tile.rows; ++row) {
    load_row(heights, static_cast<ptrdiff_t>(tile.row + row), static_cast<ptrdiff_t>(tile.column), stride,
             out);
    for (size_t i = 0; i < tile.columns; i += kLanes) {
      const auto along = [&](size_t axis)
                             HWY_ATTR { return Real::load(medians + axis * plane + row * stride + i); };
      const Real sum =
          choose(is_number(Real::load(out + i)), along(0) + along(1) + along(2) + along(3), Real(kNoData));
      const Real none = sum - sum;
      const Real x = along(0) - along(2) + none;
      const Real y = along(1) - along(3);
      const Real length = root(x * x + y * y);
      const Real angle = angle_of(y, x) * Real(90 / std::numbers::pi);
      (sum * Real(0.25)).store(out + i);
      choose(Real(0.0) < sum, length / sum, none).store(out + stride + i);
      choose(Real(0.0) < length, choose(angle < Real(0.0), angle + Real(180.0), angle), none)
          .store(out + 2 * stride + i);
    }
    take(tile.row + row, {out, out + stride, out + 2 * stride});
  }
}

}  // namespace tacheo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tacheo {

HWY_EXPORT(roughness);

void roughness_tile(const Heights& heights, const RoughnessShape& shape, const Window& tile, Scratch& scratch,
                    FunctionRef<void(size_t, const std::array<const double*, 3>&)> take) {
  HWY_DYNAMIC_DISPATCH(roughness)(heights, shape, tile, scratch, take);
}

}  // namespace tacheo
#endif
