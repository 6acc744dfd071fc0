#include "predicates/tree_join.hpp"

#include "predicates/loose_boxes.hpp"
#include "predicates/slab.hpp"
#include "runtime/memory.hpp"

namespace tacheo {
namespace {

constexpr size_t kRowsInCache = 8192;
// At least, or handing out the blocks costs more than they do. A point seldom looks at many vertices.
constexpr size_t kVerticesPerBlock = 64;
constexpr size_t kVerticesPerBlockWithPoints = 1024;
constexpr size_t kMaxProbesPerBlock = 2048;

}  // namespace

// Compacts the pairs that pass the box stage, and runs the exact stage on a batch at a time.
class TreeJoin::Stages {
 public:
  Stages(TreeJoin& join, const Block& block, PairSink& sink)
      : join_(join), star_(join.scratch_[block].star), sink_(sink) {}

  // One probe against one leaf of the target tree.
  void offer(uint32_t probe, const Box& window, const uint32_t* targets, const Box* boxes, uint32_t count,
             SeenRows* seen = nullptr) {
    uint32_t hits = 0;
    for (uint32_t i = count; i-- > 0;) hits = 2 * hits + window.overlaps(boxes[i]);
    for (; hits != 0; hits &= hits - 1) {
      const uint32_t target = targets[lowest_bit_index(hits)];
      if (!seen || seen->is_first_sight(target)) add(probe, target);
    }
  }

  void add(uint32_t probe, uint32_t target) {
    batch_[size_] = join_.probes_are_left_ ? RowPair{probe, target} : RowPair{target, probe};
    size_ += !join_.mirrors_ | (probe <= target);
    if (size_ == kBatch) flush();
  }

  void flush() {
    const PairTest& test = join_.test_;
    const size_t offered = std::exchange(size_, 0);
    size_t passed = 0;
    for (const RowPair pair : std::span(batch_, offered)) {
      batch_[passed] = pair;
      passed += test.boxes_allow(join_.left_.box(pair.left), join_.right_.box(pair.right), pair.left);
    }
    join_.call_.add_candidates(passed);
    for (const RowPair pair : std::span(batch_, passed)) prefetch_rows(pair);
    for (const RowPair pair : std::span(batch_, passed)) {
      if (!test.holds(Shape(join_.left_, pair.left), Shape(join_.right_, pair.right), pair.left, star_))
        continue;
      sink_.push(pair);
      if (join_.mirrors_ && pair.left != pair.right) sink_.push({pair.right, pair.left});
    }
    Workers::checkpoint();
  }

 private:
  static constexpr size_t kBatch = 64;

  void prefetch_rows(RowPair pair) const {
    if (!join_.probe_tree_ || join_.test_.predicate() == Predicate::kBoxes) return;
    for (const Shape& shape : {Shape(join_.left_, pair.left), Shape(join_.right_, pair.right)}) {
      if (shape.layer.is_points()) continue;
      const Node vertices = shape.vertices();
      for (const uint32_t vertex : {vertices.first, vertices.first + vertices.count / 2, vertices.end() - 1})
        prefetch(shape.layer.coordinates.from(vertex).y);
      prefetch(shape.layer.dimensions + shape.row);
      prefetch(shape.layer.path_kinds + shape.paths().first);
    }
  }

  TreeJoin& join_;
  Star& star_;
  PairSink& sink_;
  RowPair batch_[kBatch];
  size_t size_ = 0;
};

TreeJoin::TreeJoin(const IndexedLayer& left, const IndexedLayer& right, const PairTest& test, Call& call)
    : left_(left.view),
      right_(right.view),
      test_(test),
      call_(call),
      uses_pieces_(test.predicate() != Predicate::kBoxes &&
                   are_scattered(left, right, test.largest_distance())),
      uses_slabs_(test.predicate() != Predicate::kBoxes && &left != &right && !uses_pieces_ &&
                  (left_.rows >= right_.rows ? is_mostly_slanting(right_, left_)
                                             : is_mostly_slanting(left_, right_))),
      probes_are_left_((left_.rows >= right_.rows) != uses_slabs_),
      mirrors_(&left == &right && test.is_symmetric()),
      reach_(test.has_distance_per_row() ? 0 : test.distance(0)),
      probes_(probes_are_left_ ? &left_ : &right_),
      vertices_(left.layer.vertices_with_repeats() + right.layer.vertices_with_repeats()),
      scratch_(call) {
  const IndexedLayer& probing = probes_are_left_ ? left : right;
  const IndexedLayer& probed = probes_are_left_ ? right : left;
  const bool is_reused = !uses_slabs_ && probing.joins > 1 && probed.view.rows < probing.view.rows / 16;
  const bool probes_as_stored = !is_reused && !uses_pieces_;
  if (probed.view.rows <= BoxList::kMostBoxes && !uses_slabs_ && probes_as_stored) {
    target_list_.emplace(probed.view.rows, [&](uint32_t row) { return target_box(row); });
    return;
  }
  target_tree_ =
      tree_of(probed, !probes_are_left_, uses_pieces_ ? RowTree::Items::kPieces : RowTree::Items::kRows);
  if (uses_slabs_) return;
  if (uses_pieces_) target_rows_ = tree_of(probed, !probes_are_left_, RowTree::Items::kRows);
  if (probed.view.rows <= kRowsInCache && probes_as_stored) {
    target_boxes_.reserve(probed.view.rows);
    for (const uint32_t row : target_tree_->order()) target_boxes_.push_back(target_box(row));
    return;
  }
  probe_tree_ = tree_of(probing, probes_are_left_, RowTree::Items::kRows);
  const BoxTree probes = probe_tree_->tree();
  for (const Node part : split_tree(probes.root, balanced_grain(probes_->rows, kMaxProbesPerBlock))) {
    if (probes.box_of(part).grown(reach_).overlaps(target_tree_->tree().box)) parts_.push_back(part);
  }
}

size_t TreeJoin::grain() const {
  if (probe_tree_ || uses_slabs_) return 1;
  const size_t vertices =
      left_.is_points() || right_.is_points() ? kVerticesPerBlockWithPoints : kVerticesPerBlock;
  return std::max(balanced_grain(probes_->rows, kMaxProbesPerBlock),
                  probes_->rows * vertices / (vertices_ + 1));
}

// A distance for each row is built into the left boxes, so that one long reach does not slow every row.
double TreeJoin::probe_reach(uint32_t row) const { return probes_are_left_ ? test_.distance(row) : reach_; }

Box TreeJoin::probe_box(uint32_t row) const { return probes_->box(row).grown(probe_reach(row)); }

Box TreeJoin::target_box(uint32_t row) const {
  if (probes_are_left_) return right_.box(row);
  return test_.has_distance_per_row() ? left_.box(row).grown(test_.distance(row)) : left_.box(row);
}

std::shared_ptr<const RowTree> TreeJoin::tree_of(const IndexedLayer& layer, bool is_left,
                                                 RowTree::Items items) {
  if (!is_left || !test_.has_distance_per_row()) return RowTree::of(layer, call_, items);
  return std::make_shared<RowTree>(left_, items, test_.distances_per_row(), call_);
}

const uint32_t* TreeJoin::load_leaf(Node leaf, Box* boxes) const {
  const uint32_t* rows = target_tree_->order().data() + leaf.first;
  for (uint32_t i = 0; i < leaf.count; ++i) boxes[i] = target_box(rows[i]);
  return rows;
}

void TreeJoin::descend_part(Node part, Stages& stages) const {
  const BoxTree targets = target_tree_->tree();
  search_pairs(
      probe_tree_->tree().subtree(part), targets, Nearby<false>{reach_}, [&](Node probes, Node leaf) {
        Box boxes[kMaxLeafItems];
        const uint32_t* rows = load_leaf(leaf, boxes);
        for (const uint32_t probe : std::span(probe_tree_->order()).subspan(probes.first, probes.count)) {
          const Box window = probe_box(probe);
          if (window.overlaps(targets.box_of(leaf))) stages.offer(probe, window, rows, boxes, leaf.count);
        }
        return false;
      });
}

void TreeJoin::probe_by_list(uint32_t probe, Stages& stages) const {
  if (!target_list_) return;
  uint32_t targets[BoxList::kMostBoxes];
  for (const uint32_t target : std::span(targets, target_list_->find(probe_box(probe), targets)))
    stages.add(probe, target);
}

bool TreeJoin::probe_by_box(uint32_t probe, const Box& window, Stages& stages, PieceSearch* search) const {
  const Box* const boxes = (uses_pieces_ ? target_tree_->piece_boxes() : target_boxes_).data();
  return !target_tree_->tree().search([&](const Box& box, Node) { return window.overlaps(box); },
                                      [&](Node leaf) {
                                        stages.offer(probe, window, target_tree_->order().data() + leaf.first,
                                                     boxes + leaf.first, leaf.count,
                                                     search ? &search->seen : nullptr);
                                        return search && --search->leaves_left < 0;
                                      });
}

// A dense row would be found over and over, so a search that meets many leaves turns to the rows' own boxes.
void TreeJoin::probe_by_pieces(uint32_t probe, Stages& stages, SeenRows& seen) const {
  constexpr int64_t kLeavesEach = 16;
  const Shape shape(*probes_, probe);
  seen.begin_search((probes_are_left_ ? right_ : left_).rows);
  PieceSearch search{seen, 4 * kLeavesEach};
  size_t pieces = 0;
  const bool gave_up = pieces_near(shape, shape.box, [&](const Box& piece) {
    if (++pieces % 256 == 0) Workers::checkpoint();
    search.leaves_left += kLeavesEach;
    return !probe_by_box(probe, piece.grown(probe_reach(probe)), stages, &search);
  });
  if (!gave_up) return;
  target_rows_->rows_near(probe_box(probe), [&](uint32_t target) {
    if (seen.is_first_sight(target)) stages.add(probe, target);
    return false;
  });
}

void TreeJoin::probe_by_slab(uint32_t probe, Stages& stages) const {
  const Box window = probe_box(probe);
  const Slab slab(Shape(*probes_, probe), probe_reach(probe));
  const auto may_meet = [&](const Box& box, Node) {
    return window.overlaps(box) && slab.may_meet(box.clipped(window));
  };
  target_tree_->tree().search(may_meet, [&](Node leaf) {
    Box boxes[kMaxLeafItems];
    const uint32_t* rows = load_leaf(leaf, boxes);
    for (Box& box : std::span(boxes, leaf.count)) {
      if (!may_meet(box, leaf)) box = Box::none();
    }
    stages.offer(probe, window, rows, boxes, leaf.count);
    return false;
  });
}

void TreeJoin::produce(const Block& block, PairSink& sink) {
  Stages stages(*this, block, sink);
  if (uses_pieces_) {
    const Node part = parts_[block.index];
    for (const uint32_t probe : std::span(probe_tree_->order()).subspan(part.first, part.count))
      probe_by_pieces(probe, stages, scratch_[block].seen);
  } else if (probe_tree_) {
    descend_part(parts_[block.index], stages);
  } else {
    for (auto probe = static_cast<uint32_t>(block.first); probe < block.last; ++probe)
      target_list_  ? probe_by_list(probe, stages)
      : uses_slabs_ ? probe_by_slab(probe, stages)
                    : void(probe_by_box(probe, probe_box(probe), stages, nullptr));
  }
  stages.flush();
}

}  // namespace tacheo
