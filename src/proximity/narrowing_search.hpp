// Neighbours of points among rows that fill little of their boxes, such as long slanting lines, where a tree
// of boxes rules out few. The queries are quartered again and again, and each part keeps only those of its
// parent's rows that could be a neighbour of a point in it.
#pragma once

#include <span>
#include <vector>

#include "index/row_tree.hpp"
#include "proximity/shortlist.hpp"
#include "tacheo/proximity.hpp"

namespace tacheo {

class NarrowingSearch {
 public:
  // A run of the queries, and the rows that it keeps.
  struct Part {
    size_t first;
    size_t last;
    std::vector<uint32_t> rows;
  };

  // One for each thread.
  struct Scratch {
    void count_step() {
      if (++steps % 1024 == 0) Workers::checkpoint();
    }

    size_t steps = 0;
    std::vector<Part> parts;  // each inside the one before
    std::vector<double> distances;
    std::vector<Neighbour> found;
  };

  // `queries` lists the rows of x that are not empty, along a curve.
  NarrowingSearch(const LayerView& x, std::span<const uint32_t> queries, const LayerView& y,
                  const RowTree& targets, const NearestRequest& request);

  // As NeighbourSearch::search(), for the query at this place in the list. Ascending places are quickest.
  std::span<const Neighbour> search(size_t place, size_t k, bool with_ties, Scratch& scratch,
                                    uint64_t& measured) const;

 private:
  Part narrowed(size_t first, size_t last, std::span<const uint32_t> rows, size_t k, Scratch& scratch) const;

  const LayerView& x_;
  std::span<const uint32_t> queries_;
  const LayerView& y_;
  const RowTree& targets_;
  double max_distance_;
  bool skips_own_row_;
};

}  // namespace tacheo
