#include "proximity/radius_kernels.hpp"

#include <array>
#include <limits>

#include "index/strips.hpp"
#include "runtime/memory.hpp"
#include "runtime/sort.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "proximity/radius_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tacheo::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

#include "proximity/lanes-inl.hpp"

using Doubles = hn::CappedTag<double, 8>;
using Rows = hn::CappedTag<int32_t, 16>;

// The positions of each byte's set bits. Highway 1.0.3's Compress copies its own table on every call.
constexpr auto kSetBits = [] {
  std::array<std::array<int32_t, 8>, 256> positions{};
  for (size_t byte = 0; byte < positions.size(); ++byte) {
    for (int bit = 0, count = 0; bit < 8; ++bit) {
      if (byte >> bit & 1) positions[byte][count++] = bit;
    }
  }
  return positions;
}();

// RadiusTest on one vector of candidates.
template <bool kScaled>
HWY_INLINE auto within(Point query, const double* xs, const double* ys, const RadiusTest& test) {
  const Doubles d;
  auto dx = hn::Sub(hn::Set(d, query.x), hn::LoadU(d, xs));
  auto dy = hn::Sub(hn::Set(d, query.y), hn::LoadU(d, ys));
  if constexpr (kScaled) {
    dx = hn::Mul(dx, hn::Set(d, test.scale));
    dy = hn::Mul(dy, hn::Set(d, test.scale));
  }
  return hn::Le(squared_lengths(dx, dy), hn::Set(d, test.largest_square));
}

// The queries lie in the lanes, so there is no tail to mask and no sum across lanes.
template <bool kScaled>
HWY_INLINE uint64_t count_matches(PointColumns queries, std::span<const PointColumns> runs, RadiusTest test,
                                  int64_t* counts) {
  const Doubles d;
  const hn::RebindToSigned<Doubles> di;
  const size_t lanes = hn::Lanes(d);
  uint64_t total = 0;
  for (size_t first = 0; first < queries.count; first += lanes) {
    const size_t together = std::min(lanes, queries.count - first);
    auto found = hn::Zero(di);
    for (const PointColumns& run : runs) {
      for (size_t i = 0; i < run.count; ++i) {
        const auto hit =
            within<kScaled>({run.xs[i], run.ys[i]}, queries.xs + first, queries.ys + first, test);
        found = hn::IfThenElse(hn::RebindMask(di, hit), hn::Add(found, hn::Set(di, 1)), found);
      }
    }
    HWY_ALIGN int64_t each[8];
    hn::Store(found, di, each);
    for (size_t k = 0; k < together; ++k) {
      counts[queries.rows[first + k]] = each[k];
      total += static_cast<uint64_t>(each[k]);
    }
  }
  return total;
}

uint64_t count_group(PointColumns queries, std::span<const PointColumns> runs, const RadiusTest& test,
                     int64_t* counts) {
  return test.scale == 1 ? count_matches<false>(queries, runs, test, counts)
                         : count_matches<true>(queries, runs, test, counts);
}

// Finds each candidate's place in row order.
HWY_INLINE void rank_rows(size_t count, Candidates& scratch, int32_t* ranks) {
  const Rows d;
  const int32_t* rows = scratch.unsorted_rows.data();
  if (count > 8 * hn::Lanes(d)) {
    scratch.keys.resize(count);
    for (size_t i = 0; i < count; ++i) scratch.keys[i] = keyed(static_cast<uint32_t>(rows[i]), i);
    sort_keys(scratch.keys);
    for (size_t i = 0; i < count; ++i) ranks[index_of(scratch.keys[i])] = static_cast<int32_t>(i);
    return;
  }
  // For a few, counting the smaller ones beats any sort.
  for (size_t first = 0; first < count; first += hn::Lanes(d)) {
    const auto own = hn::LoadU(d, rows + first);
    auto smaller = hn::Zero(d);
    for (size_t i = 0; i < count; i += 4) {
      const auto minus_one_if_less = [&](size_t k) HWY_ATTR {
        return hn::ShiftRight<31>(hn::Sub(hn::Set(d, rows[i + k]), own));
      };
      smaller = hn::Sub(smaller, hn::Add(hn::Add(minus_one_if_less(0), minus_one_if_less(1)),
                                         hn::Add(minus_one_if_less(2), minus_one_if_less(3))));
    }
    hn::StoreU(smaller, d, ranks + first);
  }
}

// Sorting the candidates once leaves every query's matches in order.
HWY_INLINE size_t gather_by_row(std::span<const PointColumns> runs, Candidates& scratch) {
  const Rows d;
  size_t count = 0;
  for (const PointColumns& run : runs) count += run.count;
  const size_t room = count + kStripPadding;
  scratch.unsorted_rows.resize(2 * room);
  scratch.xs.resize(room);
  scratch.ys.resize(room);
  scratch.rows.resize(room);
  scratch.matched.resize(room);
  int32_t* next = scratch.unsorted_rows.data();
  for (const PointColumns& run : runs) {
    for (size_t i = 0; i < run.count; i += hn::Lanes(d)) hn::StoreU(hn::LoadU(d, run.rows + i), d, next + i);
    next += run.count;
  }
  std::fill_n(next, kStripPadding, INT32_MAX);
  int32_t* rank = scratch.unsorted_rows.data() + room;
  rank_rows(count, scratch, rank);
  double* const xs = scratch.xs.data();
  double* const ys = scratch.ys.data();
  int32_t* const rows = scratch.rows.data();
  for (const PointColumns& run : runs) {
    for (size_t i = 0; i < run.count; ++i, ++rank) {
      xs[*rank] = run.xs[i];
      ys[*rank] = run.ys[i];
      rows[*rank] = run.rows[i];
    }
  }
  std::fill_n(xs + count, 8, std::numeric_limits<double>::quiet_NaN());
  std::fill_n(ys + count, 8, 0);
  return count;
}

template <bool kScaled>
HWY_INLINE void list_matches(PointColumns queries, size_t candidates, RadiusTest test, const int64_t* offsets,
                             int32_t* indices, Candidates& scratch) {
  const hn::CappedTag<int32_t, 8> di;
  const size_t lanes = hn::Lanes(di);
  const double* const xs = scratch.xs.data();
  const double* const ys = scratch.ys.data();
  const int32_t* const rows = scratch.rows.data();
  int32_t* const matched = scratch.matched.data();
  for (size_t q = 0; q < queries.count; ++q) {
    const Point query{queries.xs[q], queries.ys[q]};
    size_t found = 0;
    for (size_t i = 0; i < candidates; i += lanes) {
      unsigned hits = 0;
      for (size_t k = 0; k < lanes; k += hn::Lanes(Doubles())) {
        uint8_t bits[8];
        hn::StoreMaskBits(Doubles(), within<kScaled>(query, xs + i + k, ys + i + k, test), bits);
        hits |= unsigned{bits[0]} << k;
      }
      const auto to_front = hn::SetTableIndices(di, kSetBits[hits].data());
      hn::StoreU(hn::TableLookupLanes(hn::LoadU(di, rows + i), to_front), di, matched + found);
      found += hwy::PopCount(hits);
    }
    int32_t* const out = indices + offsets[queries.rows[q]];
    if (found < lanes) {
      hn::SafeCopyN(found, di, matched, out);
      continue;
    }
    for (size_t next = 0; next < found; next += lanes) {
      const size_t i = std::min(next, found - lanes);
      hn::StoreU(hn::LoadU(di, matched + i), di, out + i);
    }
  }
}

void list_group(PointColumns queries, std::span<const PointColumns> runs, const RadiusTest& test,
                const int64_t* offsets, int32_t* indices, Candidates& scratch) {
  if (std::ranges::all_of(runs, [](const PointColumns& run) { return run.count == 0; })) return;
  // Rows lie all over the result, so their places are fetched well before they are needed.
  for (size_t q = 0; q < queries.count; ++q) {
    prefetch(offsets + queries.rows[q + kStripPadding]);
    const int64_t* const next = offsets + queries.rows[q + kStripPadding / 2];
    prefetch(indices + next[0]);
    prefetch(indices + next[1]);
  }
  const size_t candidates = gather_by_row(runs, scratch);
  if (test.scale == 1) {
    list_matches<false>(queries, candidates, test, offsets, indices, scratch);
  } else {
    list_matches<true>(queries, candidates, test, offsets, indices, scratch);
  }
}

}  // namespace tacheo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tacheo {

HWY_EXPORT(count_group);
HWY_EXPORT(list_group);

uint64_t count_within(PointColumns queries, std::span<const PointColumns> runs, const RadiusTest& test,
                      int64_t* counts) {
  return HWY_DYNAMIC_DISPATCH(count_group)(queries, runs, test, counts);
}

void list_within(PointColumns queries, std::span<const PointColumns> runs, const RadiusTest& test,
                 const int64_t* offsets, int32_t* indices, Candidates& scratch) {
  HWY_DYNAMIC_DISPATCH(list_group)(queries, runs, test, offsets, indices, scratch);
}

}  // namespace tacheo
#endif
