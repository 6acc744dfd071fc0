#pragma once

#include <optional>
#include <tuple>
#include <vector>

#include "index/pieces.hpp"
#include "predicates/star.hpp"
#include "proximity/globe_tree.hpp"
#include "proximity/shortlist.hpp"
#include "tacheo/proximity.hpp"

namespace tacheo {

// Finds the neighbours in y of one row of x at a time. Rows that lie close together are quickest in turn.
class NeighbourSearch {
 public:
  // A node or a row that has not been measured, keyed by a lower bound; or a measured row.
  struct Entry {
    enum Kind : uint8_t { kNode, kBounded, kMeasured };

    double distance;
    uint32_t lowest_row;
    Kind kind;
    Node node;

    // Reversed, for a heap with the nearest on top.
    bool operator<(const Entry& other) const {
      return std::tie(distance, lowest_row) > std::tie(other.distance, other.lowest_row);
    }
  };

  // One for each thread.
  struct Scratch {
    std::vector<Entry> heap;
    std::vector<Neighbour> found;
    Shortlist shortlist;
    Star star;
    SeenRows seen;
    uint64_t measured = 0;
    uint64_t pieces_bounded = 0;
    // The last query, how far its neighbours reached, and how many rows it measured.
    uint32_t last_query = 0;
    Box last_box = Box::none();
    double last_reach = kInfinity;
    uint64_t last_measured = 0;
  };

  NeighbourSearch(const IndexedLayer& x, const IndexedLayer& y, const NearestRequest& request,
                  Workers& workers);

  const NearestTree& targets() const { return *targets_; }
  double max_distance() const { return max_distance_; }
  // Whether both sides are single points in the plane, with none to pass over as equal.
  bool are_plain_points() const { return are_plain_points_; }

  // From now on, a query first searches the pieces of y's rows, and gives that up after this many of them.
  void try_pieces(uint64_t most_for_a_query, Workers& workers);
  void drop_pieces() { pieces_.reset(); }

  // In order. `with_ties` adds all that are as near as the k-th.
  std::span<const Neighbour> search(uint32_t query, size_t k, bool with_ties, Scratch& scratch) const;

 private:
  std::span<const Neighbour> search_points(uint32_t query, size_t k, Scratch& scratch) const;
  double guess_reach(const Shape& from, size_t k, Scratch& scratch) const;
  // `from` is the query, or a part of it.
  void search_within(const Shape& from, uint32_t query, size_t k, bool with_ties, double reach,
                     Scratch& scratch) const;
  // False if it gave up.
  bool search_best_first(const NearestTree& targets, const Shape& from, uint32_t query, size_t k,
                         bool with_ties, double reach, Scratch& scratch) const;

  const IndexedLayer& x_;
  const IndexedLayer& y_;
  const NearestRequest& request_;
  double max_distance_;
  std::shared_ptr<const NearestTree> targets_;
  std::optional<NearestTree> pieces_;
  uint64_t most_pieces_ = 0;
  std::shared_ptr<const GlobeTree> globe_;
  bool are_plain_points_;
};

}  // namespace tacheo
