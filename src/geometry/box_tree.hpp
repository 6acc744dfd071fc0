// One implicit binary tree of boxes serves runs of segments, the paths of a row and the rows of a layer.
//
// A node is a range of consecutive items. Leaves hold 8 items (the last one 8 to 15), and a node's box lies
// at a position computed from its range. Trees over disjoint ranges therefore share one array with no table
// of offsets, and a range of fewer than 16 items stores nothing: its owner supplies its box.
#pragma once

#include <bit>
#include <cstdint>

#include "exact/box.hpp"

namespace tacheo {

inline constexpr uint32_t kLeafItems = 8;
inline constexpr uint32_t kMaxLeafItems = 2 * kLeafItems - 1;
inline constexpr int kMaxTreeDepth = 32;

TACHEO_ITEM uint32_t highest_bit(uint32_t value) {
#ifdef __CUDA_ARCH__
  return 0x80000000U >> __clz(value);
#else
  return std::bit_floor(value);
#endif
}

TACHEO_ITEM uint32_t lowest_bit_index(uint32_t value) {
#ifdef __CUDA_ARCH__
  return __ffs(value) - 1;
#else
  return static_cast<uint32_t>(std::countr_zero(value));
#endif
}

struct Node {
  uint32_t first;
  uint32_t count;

  TACHEO_ITEM uint32_t end() const { return first + count; }
  TACHEO_ITEM bool is_leaf() const { return count <= kMaxLeafItems; }
  TACHEO_ITEM uint32_t left_count() const { return kLeafItems * highest_bit(count / kLeafItems - 1); }
  TACHEO_ITEM Node left() const { return {first, left_count()}; }
  TACHEO_ITEM Node right() const { return {first + left_count(), count - left_count()}; }
  TACHEO_ITEM uint32_t slot() const { return is_leaf() ? first / 4 : (first + left_count()) / 4 - 1; }
};

inline size_t tree_slots(size_t items) { return items / 4 + 1; }

struct BoxTree {
  const Box* nodes;
  Node root;
  Box box;

  TACHEO_ITEM const Box& box_of(Node node) const {
    return node.count == root.count ? box : nodes[node.slot()];
  }
  TACHEO_ITEM BoxTree subtree(Node node) const { return {nodes, node, box_of(node)}; }

  // Calls leaf(node) in item order for each leaf that enter(box, node) lets through, until it returns true.
  template <class Enter, class Leaf>
  TACHEO_ITEM bool search(Enter&& enter, Leaf&& leaf) const {
    Node waiting[kMaxTreeDepth];
    int depth = 0;
    for (Node node = root;;) {
      if (enter(box_of(node), node)) {
        if (!node.is_leaf()) {
          waiting[depth++] = node.right();
          node = node.left();
          continue;
        }
        if (leaf(node)) return true;
      }
      if (depth == 0) return false;
      node = waiting[--depth];
    }
  }
};

// Stores the boxes of a tree and returns its root's. leaf_box(node) is called in item order.
template <class LeafBox>
Box build_tree(Box* nodes, Node root, LeafBox&& leaf_box) {
  if (root.is_leaf()) return leaf_box(root);
  Box* const slots = nodes + root.first / 4;
  const size_t leaves = root.count / kLeafItems;
  for (uint32_t i = 0; i < leaves; ++i) {
    const uint32_t first = root.first + i * kLeafItems;
    slots[size_t{2} * i] = leaf_box(Node{first, i + 1 < leaves ? kLeafItems : root.end() - first});
  }
  // Level by level; `tail` is the box of the leaves that do not fill a whole node of the level below.
  Box tail = Box::none();
  for (size_t half = 1; half <= leaves; half *= 2) {
    size_t middle = half;
    for (; middle + half <= leaves; middle += 2 * half) {
      slots[2 * middle - 1] = slots[2 * middle - 1 - half].merged(slots[2 * middle - 1 + half]);
    }
    if (middle > leaves) continue;
    tail = tail.merged(slots[2 * middle - 1 - half]);
    if (middle < leaves) slots[2 * middle - 1] = tail;
  }
  return tail;
}

// The test of a pair search that wants only overlapping boxes.
struct Overlapping {
  static constexpr bool kOrdered = false;
  const double reach = 0;
  TACHEO_ITEM bool operator()(const Box& a, const Box& b) const { return a.overlaps(b); }
};

// Boxes within a reach. A search that lowers the reach as it goes wants the nearer child first.
template <bool kNearerFirst>
struct Nearby {
  static constexpr bool kOrdered = kNearerFirst;
  const double& reach;
  TACHEO_ITEM bool operator()(const Box& a, const Box& b) const { return a.grown(reach).overlaps(b); }
};

TACHEO_ITEM bool is_nearer(const Box& one, const Box& other, const Box& target) {
  const Point a = one.gap(target);
  const Point b = other.gap(target);
  return a.x * a.x + a.y * a.y < b.x * b.x + b.y * b.y;
}

struct AlwaysReaches {
  TACHEO_ITEM bool operator()(bool /*is_of_a*/, Node /*leaf*/, const Box& /*box*/) const { return true; }
};

// Descends two trees together, calling leaves(a, b) for the pairs that pass `near` until it returns true.
// Where a wide leaf meets a crowded node, reaches(is_of_a, leaf, box) may rule the node out by the leaf's
// items.
template <class Near, class Leaves, class Reaches = AlwaysReaches>
TACHEO_ITEM bool search_pairs(const BoxTree& a, const BoxTree& b, const Near& near, Leaves&& leaves,
                              Reaches reaches = {}) {
  const auto passes_by = [&](bool is_of_a, Node leaf, const Box& leaf_box, Node other, const Box& box) {
    return other.count >= 8 * kLeafItems && leaf.is_leaf() &&
           leaf_box.width() + leaf_box.height() > 2 * (box.width() + box.height()) &&
           !reaches(is_of_a, leaf, box);
  };
  struct Pair {
    Node a;
    Node b;
  };
  Pair waiting[2 * kMaxTreeDepth];
  int depth = 0;
  for (Pair pair{a.root, b.root};;) {
    const Box& box_a = a.box_of(pair.a);
    const Box& box_b = b.box_of(pair.b);
    if (near(box_a, box_b) && !passes_by(true, pair.a, box_a, pair.b, box_b) &&
        !passes_by(false, pair.b, box_b, pair.a, box_a)) {
      if (!pair.a.is_leaf() || !pair.b.is_leaf()) {
        const bool a_is_wider = box_a.width() + box_a.height() > box_b.width() + box_b.height();
        const bool split_a = pair.b.is_leaf() || (!pair.a.is_leaf() && a_is_wider);
        const Pair left = split_a ? Pair{pair.a.left(), pair.b} : Pair{pair.a, pair.b.left()};
        const Pair right = split_a ? Pair{pair.a.right(), pair.b} : Pair{pair.a, pair.b.right()};
        const bool right_first =
            Near::kOrdered && (split_a ? is_nearer(a.box_of(right.a), a.box_of(left.a), box_b)
                                       : is_nearer(b.box_of(right.b), b.box_of(left.b), box_a));
        waiting[depth++] = right_first ? left : right;
        pair = right_first ? right : left;
        continue;
      }
      if (leaves(pair.a, pair.b)) return true;
    }
    if (depth == 0) return false;
    pair = waiting[--depth];
  }
}

}  // namespace tacheo
