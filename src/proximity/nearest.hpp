#pragma once

#include "proximity/narrowing_search.hpp"
#include "proximity/neighbour_search.hpp"
#include "runtime/call.hpp"
#include "runtime/limits.hpp"
#include "tacheo/proximity.hpp"

namespace tacheo {

// The neighbours in y of the rows of x, for every geometry type in the plane and for points on a globe.
class NearestSearch {
 public:
  NearestSearch(const IndexedLayer& x, const IndexedLayer& y, const NearestRequest& request, Call& call);

  Neighbours find(size_t k);
  TiedNeighbours find_with_ties(const OutputLimit& limit);

 private:
  struct Scratch : NeighbourSearch::Scratch {
    NarrowingSearch::Scratch narrowing;
  };

  size_t sampled_cost() const;
  void suit_the_rows();
  // Of the query at this place in the tree's order.
  std::span<const Neighbour> neighbours_at(size_t place, size_t k, bool with_ties, Scratch& scratch) const;

  bool can_use_vectors(size_t k) const;
  void for_each_query(FunctionRef<void(const Block&, Scratch&)> body);

  const IndexedLayer& x_;
  const IndexedLayer& y_;
  const NearestRequest& request_;
  Call& call_;
  NeighbourSearch one_by_one_;
  std::shared_ptr<const RowTree> queries_;  // only for its order
  std::optional<NarrowingSearch> narrowing_;
};

}  // namespace tacheo
