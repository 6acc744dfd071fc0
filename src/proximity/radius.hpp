#pragma once

#include <memory>

#include "exact/distance.hpp"
#include "index/indexed_layer.hpp"
#include "index/strips.hpp"
#include "proximity/radius_kernels.hpp"
#include "runtime/call.hpp"
#include "runtime/limits.hpp"
#include "tacheo/matches.hpp"

namespace tacheo {

// The pairs within a distance between two layers of single points. Empty and missing rows match nothing.
class RadiusSearch {
 public:
  RadiusSearch(const IndexedLayer& x, const IndexedLayer& y, double dist, Call& call);

  // `counts` has one value for each row of x. Stops as soon as the matches would pass `limit`.
  void count(int64_t* counts, const OutputLimit* limit = nullptr);
  Matches list(const OutputLimit& limit);

 private:
  using Visit = FunctionRef<void(const Block&, PointColumns queries, std::span<const PointColumns> runs)>;

  // Calls `visit` with each group of neighbouring queries and the runs of y that hold their matches.
  void for_each_group(Visit visit, FunctionRef<void(const Block&)> after_block);
  void sweep(size_t first, size_t last, const Block& block, Visit visit) const;

  Call& call_;
  size_t rows_;
  size_t columns_;
  RadiusTest test_;
  std::shared_ptr<const Strips> targets_;
  std::shared_ptr<const Strips> queries_;
};

}  // namespace tacheo
