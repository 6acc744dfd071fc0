#include "api/near_pairs.hpp"
#include "device/predicates.hpp"
#include "index/indexed_layer.hpp"
#include "predicates/every_pair.hpp"
#include "predicates/join.hpp"
#include "proximity/globe_tree.hpp"
#include "proximity/wide_count.hpp"
#include "tacheo/errors.hpp"
#include "tacheo/predicates.hpp"

namespace tacheo {
namespace {

PairTest join_test(const Condition& condition, size_t left_rows, const Options& options) {
  const PairTest test(condition, left_rows);
  if (!test.suits_a_join())
    throw InputError(std::string("predicate ") + name_of(test.predicate()) +
                     " works row by row, not in a join");
  require_tile_bytes(options, kMinSearchTileBytes);
  return test;
}

void with_pairs_anywhere(const IndexedLayer& left, const IndexedLayer& right, const Condition& condition,
                         const PairTest& test, Call& call, FunctionRef<void(const PairStream&)> use) {
  if (condition.surface) {
    require_places(left.layer, "left");
    require_places(right.layer, "right");
    stay_on_cpu(call);
    return with_near_places(left, right, condition.distances, *condition.surface, call, use);
  }
  const size_t rows = left.view.rows + right.view.rows;
  const uint64_t work =
      call.requested() == Backend::kAuto && is_surely_supported(left.view, right.view) ? rows : 0;
  if (!run_on_device(call, Kernel::kTestCandidates, work,
                     [&](Device& device) { with_pairs_on(device, left, right, test, call, use); })) {
    with_pairs(left, right, test, call, use);
  }
}

}  // namespace

Matches join(const Geometries& left, const Geometries& right, const Condition& condition,
             const Options& options) {
  const PairTest test = join_test(condition, left.size(), options);
  const OutputLimit limit(options.max_output_bytes);
  Call call("join", options, left.size());
  Matches matches;
  if (const auto radius = radius_of_join(left.data().view, right.data().view, test);
      radius && !condition.surface) {
    matches = list_near_pairs(left.data(), right.data(), *radius, limit, call);
  } else {
    with_pairs_anywhere(left.data(), right.data(), condition, test, call, [&](const PairStream& pairs) {
      matches = list_pairs(pairs, left.size(), right.size(), limit, call);
    });
  }
  call.finish();
  return matches;
}

Array<int64_t> count(const Geometries& left, const Geometries& right, const Condition& condition,
                     const Options& options) {
  const PairTest test = join_test(condition, left.size(), options);
  Call call("count", options, left.size());
  Array<int64_t> counts(left.size());
  const auto tally = [&](const PairStream& pairs) { count_pairs(pairs, left.size(), counts.data(), call); };
  if (const auto radius = radius_of_join(left.data().view, right.data().view, test);
      radius && !condition.surface) {
    const auto on_device = [&](Device& device) {
      with_near_pairs_on(device, left.data(), right.data(), *radius, call, tally);
    };
    if (!run_on_device(call, Kernel::kFilterPoints, left.size(), on_device)) {
      is_wide_radius(left.data().view, right.data().view, *radius)
          ? count_in_wide_radius(left.data(), right.data(), *radius, counts.data(), call)
          : RadiusSearch(left.data(), right.data(), *radius, call).count(counts.data());
    }
  } else {
    with_pairs_anywhere(left.data(), right.data(), condition, test, call, tally);
  }
  call.finish();
  return counts;
}

Matches evaluate_all(const Geometries& left, const Geometries& right, const Condition& condition,
                     const Options& options) {
  const PairTest test(condition, left.size());
  if (test.suits_a_join()) return join(left, right, condition, options);
  Call call(name_of(condition.predicate), options, left.size());
  stay_on_cpu(call);
  Matches matches;
  with_every_pair(left.data(), right.data(), test, call, [&](const PairStream& pairs) {
    matches = list_pairs(pairs, left.size(), right.size(), OutputLimit(options.max_output_bytes), call);
  });
  call.finish();
  return matches;
}

Array<Matrix> relate_all(const Geometries& left, const Geometries& right, const Options& options) {
  OutputLimit(options.max_output_bytes).require_matrix(left.size(), right.size(), sizeof(Matrix));
  Call call("relate", options, left.size());
  stay_on_cpu(call);
  Array<Matrix> matrices(left.size() * right.size());
  relate_every_pair(left.data().view, right.data().view, matrices.data(), call);
  call.finish();
  return matrices;
}

}  // namespace tacheo
