// Neighbouring queries share the lanes of a vector, and descend the tree together.
#include "proximity/nearest_points.hpp"

#include "runtime/memory.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "proximity/nearest_points.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tacheo::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

#include "proximity/lanes-inl.hpp"

using Tag = hn::CappedTag<double, 8>;
using Vector = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;
constexpr size_t kLanes = hn::MaxLanes(Tag());

// Rows are held as doubles, so that one kind of mask serves all.
class Packet {
 public:
  HWY_INLINE Packet(const NearestTree& targets, const PointQuery& query)
      : targets_(targets), k_(query.k), query_(query) {}

  HWY_INLINE void start(Coordinates queries, std::span<const uint32_t> rows) {
    HWY_ALIGN double values[3][kLanes];
    for (size_t lane = 0; lane < kLanes; ++lane) {
      const uint32_t row = rows[std::min(lane, rows.size() - 1)];
      values[0][lane] = queries[row].x;
      values[1][lane] = queries[row].y;
      values[2][lane] = query_.skips_own_row ? row : -1.0;
    }
    x_ = hn::Load(d, values[0]);
    y_ = hn::Load(d, values[1]);
    own_row_ = hn::Load(d, values[2]);
    std::fill_n(distances_, k_, hn::Set(d, query_.max_distance));
    std::fill_n(rows_, k_, hn::Set(d, kInfinity));
    tighten();
  }

  HWY_INLINE uint64_t search() {
    const Box* const boxes = targets_.rows->nodes().data();
    struct Waiting {
      Vector squares;
      Node node;
    } waiting[kMaxTreeDepth];
    uint64_t measured = 0;
    waiting[0] = {hn::Zero(d), targets_.rows->tree().root};
    for (int depth = 1; depth > 0;) {
      Node node = waiting[--depth].node;
      Mask wanted = wants(waiting[depth].squares, node);
      for (; !hn::AllFalse(d, wanted) && !node.is_leaf();) {
        const Waiting left{squares_to(boxes[node.left().slot()]), node.left()};
        const Waiting right{squares_to(boxes[node.right().slot()]), node.right()};
        // The lanes that still have something to find here vote on the order.
        const bool right_first = 2 * hn::CountTrue(d, hn::And(wanted, hn::Lt(right.squares, left.squares))) >
                                 hn::CountTrue(d, wanted);
        if (right_first) {
          waiting[depth++] = left;
          wanted = wants(right.squares, node = right.node);
        } else {
          waiting[depth++] = right;
          wanted = wants(left.squares, node = left.node);
        }
      }
      if (hn::AllFalse(d, wanted)) continue;
      scan(node);
      measured += node.count;
    }
    return measured;
  }

  HWY_INLINE void finish(std::span<const uint32_t> rows, int64_t* indices, double* distances) const {
    for (size_t rank = 0; rank < k_; ++rank) {
      HWY_ALIGN double found[2][kLanes];
      const Mask is_empty = hn::Eq(rows_[rank], hn::Set(d, kInfinity));
      hn::Store(hn::IfThenElse(is_empty, hn::Set(d, -1), rows_[rank]), d, found[0]);
      hn::Store(hn::IfThenElse(is_empty, rows_[rank], distances_[rank]), d, found[1]);
      for (size_t lane = 0; lane < rows.size(); ++lane) {
        indices[rows[lane] * k_ + rank] = static_cast<int64_t>(found[0][lane]);
        distances[rows[lane] * k_ + rank] = found[1][lane];
      }
    }
  }

 private:
  static HWY_INLINE Mask comes_before(Vector distance, Vector row, Vector other_distance, Vector other_row) {
    return hn::Or(hn::Lt(distance, other_distance),
                  hn::And(hn::Eq(distance, other_distance), hn::Lt(row, other_row)));
  }

  // Squares between these two may round to the k-th distance, and only those need their root.
  HWY_INLINE void tighten() {
    const Vector square = hn::Mul(distances_[k_ - 1], distances_[k_ - 1]);
    surely_nearer_ = hn::Mul(square, hn::Set(d, 1 - 0x1p-50));
    perhaps_nearer_ = hn::Mul(square, hn::Set(d, 1 + 0x1p-50));
  }

  HWY_INLINE Vector squares_to(const Box& box) const {
    const auto gap = [](Vector value, double low, double high) HWY_ATTR {
      return hn::Sub(value, hn::Min(hn::Max(value, hn::Set(Tag(), low)), hn::Set(Tag(), high)));
    };
    return squared_lengths(gap(x_, box.min_x, box.max_x), gap(y_, box.min_y, box.max_y));
  }

  HWY_INLINE Mask wants(Vector squares, Node node) const {
    const Mask surely = hn::Lt(squares, surely_nearer_);
    if (HWY_LIKELY(hn::AllFalse(d, hn::AndNot(surely, hn::Le(squares, perhaps_nearer_))))) return surely;
    return comes_before(hn::Sqrt(squares), hn::Set(d, targets_.lowest_rows[node.slot()]), distances_[k_ - 1],
                        rows_[k_ - 1]);
  }

  HWY_INLINE void scan(Node leaf) {
    const Point* const points = targets_.points.data() + leaf.first;
    const auto squares_of = [&](uint32_t i) HWY_ATTR {
      return squared_lengths(hn::Sub(x_, hn::Set(d, points[i].x)), hn::Sub(y_, hn::Set(d, points[i].y)));
    };
    uint32_t promising = 0;
    for (uint32_t i = leaf.count; i-- > 0;)
      promising = 2 * promising + !hn::AllFalse(d, hn::Le(squares_of(i), perhaps_nearer_));
    for (; promising != 0; promising &= promising - 1) {
      const uint32_t i = lowest_bit_index(promising);
      const Vector row = hn::Set(d, targets_.rows->order()[leaf.first + i]);
      const Mask is_own = hn::Eq(row, own_row_);
      insert(hn::IfThenElse(is_own, hn::Set(d, kInfinity), hn::Sqrt(squares_of(i))),
             hn::IfThenElse(is_own, hn::Set(d, kInfinity), row));
    }
    tighten();
  }

  // Each rank keeps its own entry, takes the new one, or takes the one from the rank before.
  HWY_INLINE void insert(Vector distance, Vector row) {
    Mask goes_before = comes_before(distance, row, distances_[k_ - 1], rows_[k_ - 1]);
    for (size_t rank = k_ - 1; rank > 0; --rank) {
      const Mask shifts = comes_before(distance, row, distances_[rank - 1], rows_[rank - 1]);
      distances_[rank] = hn::IfThenElse(shifts, distances_[rank - 1],
                                        hn::IfThenElse(goes_before, distance, distances_[rank]));
      rows_[rank] = hn::IfThenElse(shifts, rows_[rank - 1], hn::IfThenElse(goes_before, row, rows_[rank]));
      goes_before = shifts;
    }
    distances_[0] = hn::IfThenElse(goes_before, distance, distances_[0]);
    rows_[0] = hn::IfThenElse(goes_before, row, rows_[0]);
  }

  static constexpr Tag d{};
  const NearestTree& targets_;
  size_t k_;
  PointQuery query_;
  Vector x_;
  Vector y_;
  Vector own_row_;
  Vector surely_nearer_;
  Vector perhaps_nearer_;
  Vector distances_[kMostVectorNeighbours];
  Vector rows_[kMostVectorNeighbours];
};

uint64_t search_packets(const NearestTree& targets, Coordinates queries, std::span<const uint32_t> rows,
                        const PointQuery& query, int64_t* indices, double* distances) {
  Packet packet(targets, query);
  uint64_t measured = 0;
  for (size_t first = 0; first < rows.size(); first += kLanes) {
    const auto together = rows.subspan(first, std::min(kLanes, rows.size() - first));
    for (size_t i = 0; i < together.size(); ++i) {
      prefetch(queries.from(rows[std::min(first + kLanes + i, rows.size() - 1)]).x);
      prefetch(indices + together[i] * query.k);
      prefetch(distances + together[i] * query.k);
    }
    packet.start(queries, together);
    const uint64_t points = packet.search();
    packet.finish(together, indices, distances);
    measured += points * together.size();
    if (points > 4096) Workers::checkpoint();
  }
  return measured;
}

}  // namespace tacheo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tacheo {

HWY_EXPORT(search_packets);

uint64_t nearest_points(const NearestTree& targets, Coordinates queries, std::span<const uint32_t> rows,
                        const PointQuery& query, int64_t* indices, double* distances) {
  return HWY_DYNAMIC_DISPATCH(search_packets)(targets, queries, rows, query, indices, distances);
}

}  // namespace tacheo
#endif
