// The fit's first pass, down the columns of a band of rows. Included after run-inl.hpp.

inline constexpr size_t kBlockColumns = 64;
inline constexpr size_t kRingColumn = size_t{3} * kWidth;  // the mean, linear and quadratic terms
inline constexpr size_t kLoadedStride = kBlockColumns + kMostLanes;
inline constexpr size_t kBytesAhead = 512;

using LoadedStride = std::integral_constant<ptrdiff_t, kLoadedStride>;

HWY_INLINE Real load_heights(const double* from) { return Real::load(from); }
HWY_INLINE Real load_heights(const float* from) {
  return Real(hn::PromoteTo(Tag(), hn::LoadU(hn::Rebind<float, Tag>(), from)));
}

// A block's width of cells. Infinite ones may stay, as their windows' sums are not finite either.
template <class From, class To>
HWY_INLINE void copy_rows(const From* HWY_RESTRICT from, ptrdiff_t stride, size_t rows, NoDataRange nodata,
                          To* HWY_RESTRICT to) {
  const auto low = static_cast<To>(nodata.low);
  const auto high = static_cast<To>(nodata.high);
  for (size_t row = 0; row < rows; ++row, from += stride, to += kLoadedStride) {
    for (size_t i = 0; i < kBlockColumns; ++i) {
      const To z = from[i];
      to[i] = ((low <= z) & (z <= high)) ? static_cast<To>(kNoData) : z;
    }
  }
}

// The rows that the next blocks will need from memory.
struct Upcoming {
  uintptr_t first;
  size_t stride;
};

// Keeps the latest columns' terms in a ring for each group of kWidth rows, with the rows in the lanes.
// Columns count from the left of the tile's halo. The first are repeated past a ring's end, so that no run
// wraps around.
class ColumnFits {
 public:
  ColumnFits(const Heights& heights, const Window& tile, const AxisRuns& x, const AxisRuns& y,
             FitScratch& scratch)
      : heights_(heights),
        tile_(tile),
        nodata_(get_nodata_range(heights.nodata, heights.type)),
        x_(x),
        y_(y),
        columns_read_(round_up(tile.columns + x.halo, kWidth)),
        ring_columns_(std::bit_ceil(round_up(x.halo, kBlockColumns) + kBlockColumns)),
        ring_(scratch.ring.get(y.run / kWidth * group_step())),
        loaded_(scratch.loaded.get((y.halo + y.run) * kLoadedStride)),
        column_runs_(scratch.column_runs.get(y.runs > 0 ? (y.runs + 1) * slot_stride() : 0)) {}

  // Bands come in order, a run of rows each. `top` counts from the tile's.
  void begin_band(size_t top) {
    top_ = top;
    next_column_ = 0;
    slot_ = y_.runs > 0 ? static_cast<int>(top / y_.run % y_.runs) : 0;
  }

  void fit_up_to(size_t column) {
    while (next_column_ < column) fit_next_columns();
  }

  const double* ring(size_t group) const { return ring_ + group * group_step(); }
  size_t ring_mask() const { return ring_columns_ - 1; }

 private:
  size_t group_step() const { return (ring_columns_ + kLongRun) * kRingColumn; }
  size_t slot_stride() const { return columns_read_ / kWidth * kSlotValues; }

  void repeat_start_of_ring() const {
    // Sliding runs pass the end by what the window has over whole runs, and the others by under half a run.
    const size_t values = std::max<size_t>(kShortRun / 2, x_.halo % x_.run) * kRingColumn;
    for (size_t group = 0; group < y_.run / kWidth; ++group) {
      double* const start = ring_ + group * group_step();
      double* const end = start + ring_columns_ * kRingColumn;
      for (size_t i = 0; i < values; i += kWidth) Real::load(start + i).store(end + i);
    }
  }

  // All but the fewest rows are copied first. Where they lie, rows a power of two apart evict each other.
  void fit_next_columns() {
    if (y_.halo > 128 && next_column_ % 256 == 0) Workers::checkpoint();
    const auto top = static_cast<ptrdiff_t>(tile_.row + top_) - y_.weights.half_width;
    const auto left = static_cast<ptrdiff_t>(tile_.column + next_column_) - x_.weights.half_width;
    const size_t rows = y_.halo + y_.run;
    const size_t columns = std::min(kBlockColumns, columns_read_ - next_column_);
    const void* const cells = plain_cells(heights_, top, left, rows, kBlockColumns);
    const ptrdiff_t stride = heights_.values.row_stride;
    const size_t row_bytes = cells ? stride * size_of(heights_.type) : 0;
    const Upcoming upcoming{
        reinterpret_cast<uintptr_t>(cells ? cells : loaded_) + y_.halo * row_bytes + kBytesAhead, row_bytes};

    const auto fit = [&](auto* loaded, auto load_rows) HWY_ATTR {
      // The rows between those that leave and those that enter are in the queue.
      const size_t known = top_ > 0 ? y_.runs * y_.run : 0;
      const size_t leaving = known > 0 ? y_.halo - known : 0;
      const size_t entering = leaving + known;
      if (leaving > 0) load_rows(0, leaving, loaded);
      load_rows(entering, rows - entering, loaded + entering * kLoadedStride);
      with_summing(y_.summing, [&](auto summing) HWY_ATTR {
        fit_down_columns<summing>(loaded, LoadedStride(), columns, upcoming);
      });
    };
    const auto fit_copy = [&](const auto* from, auto* loaded) HWY_ATTR {
      fit(loaded, [&](size_t first, size_t count, auto* to) HWY_ATTR {
        copy_rows(from + static_cast<ptrdiff_t>(first) * stride, stride, count, nodata_, to);
      });
    };
    // Long runs copy so many rows that floats save time. The others would widen each cell too often.
    const auto fit_narrow = [&](const auto* from) HWY_ATTR {
      y_.run == kLongRun ? fit_copy(from, reinterpret_cast<float*>(loaded_)) : fit_copy(from, loaded_);
    };
    if (cells && heights_.type == ValueType::kFloat32 && y_.summing == Summing::kThreeCells &&
        nodata_.is_empty()) {
      fit_down_columns<Summing::kThreeCells>(static_cast<const float*>(cells), stride, columns, upcoming);
    } else if (cells && heights_.type == ValueType::kFloat32) {
      fit_narrow(static_cast<const float*>(cells));
    } else if (cells && heights_.type == ValueType::kInt16) {
      fit_narrow(static_cast<const int16_t*>(cells));
    } else if (cells && heights_.type == ValueType::kFloat64) {
      fit_copy(static_cast<const double*>(cells), loaded_);
    } else {
      fit(loaded_, [&](size_t first, size_t count, double* to) HWY_ATTR {
        load_block(heights_, top + static_cast<ptrdiff_t>(first), left, count, columns, to, kLoadedStride);
      });
    }
    if ((next_column_ & ring_mask()) == 0) repeat_start_of_ring();
    next_column_ += columns;
  }

  // Leaves each column's mean, and its other two terms still unscaled.
  template <Summing kSumming, class T, class Stride>
  HWY_NOINLINE HWY_FLATTEN void fit_down_columns(const T* cells, Stride stride, size_t columns,
                                                 Upcoming upcoming) const {
    const AxisWeights y = y_.weights;
    const size_t step = group_step();
    const bool is_first = top_ == 0;
    double* to = ring_ + (next_column_ & ring_mask()) * kRingColumn;
    RunQueue<3, true> queue{column_runs_ + next_column_ / kWidth * kSlotValues, slot_stride(), y_.runs,
                            slot_};
    // The entering rows are asked for a share at a time, because a burst would stall.
    constexpr size_t kLinesAcross = kBlockColumns * sizeof(T) / kLineBytes;
    constexpr size_t kShare = block_count(run_of(kSumming) * kLinesAcross, kBlockColumns / kWidth);
    for (size_t column = 0; column < columns; column += kWidth) {
      for (size_t i = 0, line = column / kWidth * kShare; i < kShare; ++i, ++line)
        prefetch_far(upcoming.first + line / kLinesAcross * upcoming.stride +
                     line % kLinesAcross * kLineBytes);
      const auto load = [=](int row, int further) HWY_ATTR {
        return load_heights(cells + column + row * stride + further * stride);
      };
      Turner<kRingColumn> means{to, step};
      Turner<kRingColumn> slopes{to + kWidth, step};
      Turner<kRingColumn> bends{slopes.to + kWidth, step};
      const auto store = [&](int row, const Moments<3>& sums, Real reference) HWY_ATTR {
        means.put(row, mul_add(sums.of[0], Real(y.per_weight), reference));
        slopes.put(row, sums.of[1]);
        bends.put(row, sums.of[2]);
      };
      sum_run<kSumming>(y, is_first, queue, load, store);
      queue.values += kSlotValues;
      to += kWidth * kRingColumn;
    }
  }

  const Heights& heights_;
  const Window& tile_;
  NoDataRange nodata_;
  AxisRuns x_;
  AxisRuns y_;
  size_t columns_read_;
  size_t ring_columns_;
  double* ring_;
  double* loaded_;
  double* column_runs_;

  size_t top_ = 0;
  size_t next_column_ = 0;
  int slot_ = 0;
};
