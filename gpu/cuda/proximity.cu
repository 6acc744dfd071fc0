#include <thrust/iterator/transform_iterator.h>

#include "cuda/launch.hpp"

namespace tacheo::cuda {
namespace {

// From a candidate's number in its wave to its query and target.
struct PlacesOf {
  FilterArguments in;

  TACHEO_KERNEL RowPair operator()(uint32_t i) const {
    if (!in.run_ends) return {i / in.target_count, i % in.target_count};
    const uint64_t number = in.first + i;
    const uint32_t run =
        first_failing(0, in.run_count, [&](uint32_t at) { return in.run_ends[at] <= number; });
    return {run / in.slots,
            in.run_starts[run] + static_cast<uint32_t>(number - (run > 0 ? in.run_ends[run - 1] : 0))};
  }
};

}  // namespace

void run(int lane, CopyArguments& arguments) {
  CopyArguments in = arguments;
  resolve(in.from, in.to);
  for_each_item(lane, in.count, [=] TACHEO_KERNEL(uint32_t i) { in.to[i] = in.from[i]; });
}

void run(int lane, DistanceArguments& arguments) {
  DistanceArguments in = arguments;
  resolve(in.x, in.y, in.out);
  for_each_item(lane, uint64_t{in.rows} * in.columns, [=] TACHEO_KERNEL(uint32_t i) {
    in.out[i] = point_distance(in.x[i / in.columns], in.y[i % in.columns]);
  });
}

void run(int lane, RunArguments& arguments) {
  RunArguments in = arguments;
  resolve(in.queries, in.targets, in.cuts, in.strip_starts, in.run_starts, in.run_sizes);
  for_each_item(lane, uint64_t{in.query_count} * in.slots, [=] TACHEO_KERNEL(uint32_t i) {
    const Point query = in.queries[i / in.slots];
    const uint32_t strip =
        first_failing(0, in.cut_count, [&](uint32_t at) { return in.cuts[at] <= query.y - in.reach; }) +
        i % in.slots;
    in.run_starts[i] = in.run_sizes[i] = 0;
    if (strip > in.cut_count || (strip > 0 && in.cuts[strip - 1] > query.y + in.reach)) return;
    const uint32_t end = in.strip_starts[strip + 1];
    const uint32_t first = first_failing(in.strip_starts[strip], end,
                                         [&](uint32_t at) { return in.targets[at].x < query.x - in.reach; });
    in.run_starts[i] = first;
    in.run_sizes[i] =
        first_failing(first, end, [&](uint32_t at) { return in.targets[at].x <= query.x + in.reach; }) -
        first;
  });
}

void run(int lane, FilterArguments& arguments) {
  FilterArguments in = arguments;
  resolve(in.queries, in.targets, in.run_starts, in.run_ends, in.kept);
  arguments.kept_count = select(lane, thrust::make_transform_iterator(from_zero(), PlacesOf{in}), in.count,
                                in.kept, [=] TACHEO_KERNEL(RowPair places) {
                                  return in.test(in.queries[places.left], in.targets[places.right]);
                                });
}

}  // namespace tacheo::cuda
