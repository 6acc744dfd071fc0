#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "index/box_list.hpp"
#include "index/pieces.hpp"
#include "index/row_tree.hpp"
#include "predicates/collect.hpp"
#include "predicates/pair_test.hpp"

namespace tacheo {

// Joins any two layers. The smaller gets a tree, or a list if it is short. The larger probes it row by row,
// unless the tree would outgrow the cache or the larger is searched again and again: then two trees are
// descended together. A layer of long slanting rows probes the other instead, each row with its Slab.
// Scattered or winding rows probe, and are probed, piece by piece.
class TreeJoin {
 public:
  TreeJoin(const IndexedLayer& left, const IndexedLayer& right, const PairTest& test, Call& call);

  size_t tasks() const { return probe_tree_ ? parts_.size() : probes_->rows; }
  size_t grain() const;
  bool left_rows_are_private() const { return probes_are_left_ && !mirrors_; }
  void produce(const Block& block, PairSink& sink);

 private:
  class Stages;
  struct Scratch {
    Star star;
    SeenRows seen;
  };
  struct PieceSearch {
    SeenRows& seen;
    int64_t leaves_left;
  };

  double probe_reach(uint32_t row) const;
  Box probe_box(uint32_t row) const;
  Box target_box(uint32_t row) const;
  std::shared_ptr<const RowTree> tree_of(const IndexedLayer& layer, bool is_left, RowTree::Items items);
  const uint32_t* load_leaf(Node leaf, Box* boxes) const;
  void descend_part(Node part, Stages& stages) const;
  void probe_by_list(uint32_t probe, Stages& stages) const;
  // False if a search of pieces ran out of leaves.
  bool probe_by_box(uint32_t probe, const Box& window, Stages& stages, PieceSearch* search) const;
  void probe_by_pieces(uint32_t probe, Stages& stages, SeenRows& seen) const;
  void probe_by_slab(uint32_t probe, Stages& stages) const;

  const LayerView& left_;
  const LayerView& right_;
  const PairTest& test_;
  Call& call_;
  bool uses_pieces_;
  bool uses_slabs_;
  bool probes_are_left_;
  bool mirrors_;  // a layer against itself under a symmetric test: each pair is tested once
  double reach_;  // added around every probe, when one distance serves all rows
  const LayerView* probes_;
  std::optional<BoxList> target_list_;
  std::shared_ptr<const RowTree> target_tree_;
  std::shared_ptr<const RowTree> target_rows_;  // where that tree is of pieces
  std::shared_ptr<const RowTree> probe_tree_;
  Array<Box> target_boxes_;  // in the tree's order, for probe_by_box()
  std::vector<Node> parts_;
  size_t vertices_;
  PerWorker<Scratch> scratch_;
};

}  // namespace tacheo
