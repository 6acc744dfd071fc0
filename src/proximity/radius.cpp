#include "proximity/radius.hpp"

#include <algorithm>
#include <atomic>
#include <vector>

namespace tacheo {
namespace {

constexpr size_t kQueriesPerBlock = 2048;
constexpr size_t kVectorOfQueries = 8;
constexpr size_t kLargestGroup = 256;
// A group stretches past the radius while it spans fewer targets than this in its own strip.
constexpr size_t kSparseTargets = 12;
constexpr size_t kPairsPerCheckpoint = size_t{1} << 18;

PointColumns columns_of(const Strips& strips, size_t first, size_t last) {
  return PointColumns{strips.along.data(), strips.across.data(), strips.rows.data(), 0}.part(first, last);
}

// The first value from `from` on that fails `holds`, when it is probably close.
template <class Holds>
const double* skip_while(const double* from, const double* end, Holds holds) {
  constexpr ptrdiff_t kStep = 8;
  for (int steps = 0; steps < 4 && end - from >= kStep; ++steps) {
    ptrdiff_t passed = 0;
    for (ptrdiff_t i = 0; i < kStep; ++i) passed += holds(from[i]);
    from += passed;
    if (passed < kStep) return from;
  }
  return std::partition_point(from, end, holds);
}

// The part of one strip that lies within reach of the current group.
struct Window {
  const double* first;
  const double* last;
  const double* end;
};

// The latest spot that a whole group of queries shared, and the count there.
struct Crowd {
  Point spot{kInfinity, kInfinity};
  int64_t count = 0;
};

// Duplicates are counted once, or n of them would cost n².
uint64_t count_group(PointColumns queries, std::span<const PointColumns> runs, const RadiusTest& test,
                     int64_t* counts, Crowd& crowd) {
  const Point spot{queries.xs[0], queries.ys[0]};
  if (queries.count < kVectorOfQueries || queries.xs[queries.count - 1] != spot.x ||
      !std::all_of(queries.ys, queries.ys + queries.count, [&](double y) { return y == spot.y; }))
    return count_within(queries, runs, test, counts);
  if (spot != crowd.spot)
    crowd = {spot, static_cast<int64_t>(count_within(queries.part(0, 1), runs, test, counts))};
  for (const int32_t row : std::span(queries.rows, queries.count)) counts[row] = crowd.count;
  return queries.count * static_cast<uint64_t>(crowd.count);
}

}  // namespace

RadiusSearch::RadiusSearch(const IndexedLayer& x, const IndexedLayer& y, double dist, Call& call)
    : call_(call), rows_(x.view.rows), columns_(y.view.rows), test_(RadiusTest::of(dist)) {
  const Strips::Both strips = Strips::for_search(x, y, dist, call);
  queries_ = strips.queries;
  targets_ = strips.targets;
}

// A computed distance is never less than either rounded offset, so the tests here compare those offsets.
void RadiusSearch::sweep(size_t first, size_t last, const Block& block, Visit visit) const {
  const Strips& targets = *targets_;
  const double dist = test_.dist;
  const double* const along = queries_->along.data();
  const Box box = queries_->box_of(first, last);
  const size_t lowest = targets.strip_of(box.grown(dist).min_y);
  const size_t highest = targets.strip_of(box.grown(dist).max_y);
  const size_t own = targets.strip_of(box.min_y);

  std::vector<Window> windows;
  for (size_t i = lowest; i <= highest; ++i) {
    const double* start = targets.along.data() + targets.starts[i];
    windows.push_back({start, start, targets.along.data() + targets.starts[i + 1]});
  }
  std::vector<PointColumns> runs(windows.size());
  Window centre = windows[own - lowest];
  for (size_t group = first, group_end = 0; group < last; group = group_end) {
    const double start = along[group];
    centre.first = skip_while(centre.first, centre.end, [&](double x) { return x < start; });
    const bool is_sparse = static_cast<size_t>(centre.end - centre.first) <= kSparseTargets;
    const double stop = std::max(start + dist, is_sparse ? kInfinity : centre.first[kSparseTargets]);
    const double* most = along + std::min(last, group + (is_sparse ? kVectorOfQueries : kLargestGroup));
    size_t size = skip_while(along + group, most, [&](double x) { return x <= stop; }) - (along + group);
    if (size > kVectorOfQueries) size -= size % kVectorOfQueries;
    group_end = group + size;

    const double finish = along[group_end - 1];
    size_t candidates = 0;
    for (size_t i = 0; i < windows.size(); ++i) {
      Window& window = windows[i];
      window.first = skip_while(window.first, window.end, [&](double x) { return start - x > dist; });
      window.last = skip_while(std::max(window.first, window.last), window.end,
                               [&](double x) { return x - finish <= dist; });
      runs[i] = columns_of(targets, window.first - targets.along.data(), window.last - targets.along.data());
      candidates += runs[i].count;
    }
    if (candidates * size > kPairsPerCheckpoint) Workers::checkpoint();
    visit(block, columns_of(*queries_, group, group_end), runs);
  }
}

void RadiusSearch::for_each_group(Visit visit, FunctionRef<void(const Block&)> after_block) {
  call_.for_blocks(queries_->starts.back(), kQueriesPerBlock, [&](Block block) {
    queries_->for_each_part(block.first, block.last,
                            [&](size_t, size_t first, size_t last) { sweep(first, last, block, visit); });
    after_block(block);
  });
}

void RadiusSearch::count(int64_t* counts, const OutputLimit* limit) {
  if (queries_->starts.back() < rows_) std::fill_n(counts, rows_, 0);
  struct Tally {
    uint64_t matches = 0;
    uint64_t candidates = 0;
    Crowd crowd;
  };
  PerWorker<Tally> tallies(call_);
  std::atomic<uint64_t> total{0};
  const auto publish = [&](const Block& block) {
    Tally& tally = tallies[block];
    call_.add_candidates(std::exchange(tally.candidates, 0));
    const uint64_t so_far = total += std::exchange(tally.matches, 0);
    if (limit) limit->require_matches(rows_, so_far);
  };
  call_.next_stage(limit ? 0.3 : 1);
  for_each_group(
      [&](const Block& block, PointColumns queries, std::span<const PointColumns> runs) {
        Tally& tally = tallies[block];
        tally.matches += count_group(queries, runs, test_, counts, tally.crowd);
        for (const PointColumns& run : runs) tally.candidates += run.count * queries.count;
        if (tally.matches > uint64_t{1} << 22) publish(block);
      },
      publish);
}

Matches RadiusSearch::list(const OutputLimit& limit) {
  limit.require_matches(rows_, 0);
  Matches matches{Array<int64_t>(rows_ + 1), {}, columns_};
  count(matches.offsets.data() + 1, &limit);
  allocate_rows(matches);
  if (matches.indices.empty()) return matches;
  PerWorker<Candidates> scratch(call_);
  call_.next_stage(1);
  for_each_group(
      [&](const Block& block, PointColumns queries, std::span<const PointColumns> runs) {
        list_within(queries, runs, test_, matches.offsets.data(), matches.indices.data(), scratch[block]);
      },
      [](const Block&) {});
  return matches;
}

}  // namespace tacheo
