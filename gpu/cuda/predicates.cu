// The stages of a predicate, kept on the device: box mask, select, gather, exact test by family, scatter.
#include "cuda/launch.hpp"
#include "exact/orientation.hpp"
#include "predicates/simple.hpp"

namespace tacheo::cuda {
namespace {

// Each family is launched alone, so that neighbouring threads run the same code.
enum Family : uint8_t { kPoints, kContact, kNearness, kVertices, kSettled };

void resolve_layer(LayerView& layer) {
  resolve(layer.coordinates.x, layer.types, layer.dimensions, layer.row_boxes, layer.row_starts,
          layer.path_starts, layer.path_kinds, layer.path_shells, layer.path_boxes, layer.path_order,
          layer.path_nodes, layer.segment_nodes);
  layer.coordinates = Coordinates::of(reinterpret_cast<const Point*>(layer.coordinates.x));
}

void resolve_question(PairQuestion& question) {
  resolve_layer(question.left);
  resolve_layer(question.right);
  resolve(question.distances);
}

// One pair to test, and the row whose distance applies.
struct Item {
  RowPair pair;
  uint32_t row;
};

struct RowItems {
  uint32_t first;
  TACHEO_KERNEL Item operator()(const PairQuestion& question, uint32_t i) const {
    return {pair_of_row(question.left, question.right, first + i), first + i};
  }
};

struct ListedItems {
  const RowPair* pairs;
  TACHEO_KERNEL Item operator()(const PairQuestion& /*question*/, uint32_t i) const {
    return {pairs[i], pairs[i].left};
  }
};

TACHEO_ITEM Family family_of(Predicate predicate, const Shape& a, const Shape& b) {
  if (predicate == Predicate::kEqualsExact) return kVertices;
  if (predicate == Predicate::kDWithin) return kNearness;
  if (predicate == Predicate::kBoxes) return kSettled;
  if (has_point_side(a, b)) return kPoints;
  return predicate == Predicate::kIntersects || predicate == Predicate::kDisjoint ? kContact : kSettled;
}

template <Family kFamily>
TACHEO_ITEM Verdict test_pair(Predicate predicate, const Shape& a, const Shape& b, double distance) {
  DeviceOrientation orient;
  const auto search = [&](const auto& near, auto visit) {
    const Search outcome = descend_together(a, b, near, AllPaths(), visit);
    orient.unsettled |= outcome == Search::kGaveUp;
    return outcome == Search::kStopped;
  };
  const auto intersect = [&](const Shape&, const Shape&) {
    return shapes_intersect(a, b, orient, [&](auto visit) { return search(Overlapping(), visit); });
  };
  bool holds = false;
  if constexpr (kFamily == kPoints) holds = holds_for_points(predicate, a, b, orient);
  if constexpr (kFamily == kContact) holds = intersect(a, b);
  if constexpr (kFamily == kNearness)
    holds = distance_between(a, b, distance, true, intersect, search) <= distance;
  if constexpr (kFamily == kVertices) holds = equals_exact(a, b, distance);
  (void)intersect;
  return orient.unsettled ? kAskHost : holds != (predicate == Predicate::kDisjoint) ? kTrue : kFalse;
}

}  // namespace

template <Family kFamily, class Items>
void test_family(int lane, PairQuestion question, Items items, const uint32_t* survivors, uint32_t count,
                 uint32_t* members, Verdict* verdicts) {
  const uint32_t size = select(lane, survivors, count, members, [=] TACHEO_KERNEL(uint32_t i) {
    const RowPair pair = items(question, i).pair;
    return family_of(question.predicate, Shape(question.left, pair.left),
                     Shape(question.right, pair.right)) == kFamily;
  });
  for_each_item(lane, size, [=] TACHEO_KERNEL(uint32_t member) {
    const Item item = items(question, members[member]);
    verdicts[members[member]] =
        test_pair<kFamily>(question.predicate, Shape(question.left, item.pair.left),
                           Shape(question.right, item.pair.right), question.distance_of(item.row));
  });
}

// Returns how many items passed the box stage.
template <class Items>
uint32_t test_items(int lane, PairQuestion question, Items items, uint32_t count, uint32_t* scratch,
                    Verdict* verdicts) {
  // A survivor of the box mask keeps kNoKernel unless some family takes it.
  for_each_item(lane, count, [=] TACHEO_KERNEL(uint32_t i) {
    const Item item = items(question, i);
    const Shape a(question.left, item.pair.left);
    const Shape b(question.right, item.pair.right);
    const bool survives = question.predicate == Predicate::kEqualsExact
                              ? !a.is_missing() && !b.is_missing()
                              : boxes_allow(question.predicate, a.box, b.box, question.distance_of(item.row));
    verdicts[i] = survives ? kNoKernel : holds_apart(question.predicate, a, b) ? kTrue : kFalse;
  });
  const uint32_t survivors = select(lane, from_zero(), count, scratch,
                                    [=] TACHEO_KERNEL(uint32_t i) { return verdicts[i] == kNoKernel; });
  uint32_t* const members = scratch + count;
  if (question.predicate == Predicate::kBoxes) {
    for_each_item(lane, survivors, [=] TACHEO_KERNEL(uint32_t i) { verdicts[scratch[i]] = kTrue; });
  } else if (question.predicate == Predicate::kEqualsExact) {
    test_family<kVertices>(lane, question, items, scratch, survivors, members, verdicts);
  } else if (question.predicate == Predicate::kDWithin) {
    test_family<kNearness>(lane, question, items, scratch, survivors, members, verdicts);
  } else {
    test_family<kPoints>(lane, question, items, scratch, survivors, members, verdicts);
    test_family<kContact>(lane, question, items, scratch, survivors, members, verdicts);
  }
  return survivors;
}

// Calls visit(pair) for each pair of one probe that passes the box stage, in the tree's order.
template <class Visit>
TACHEO_ITEM void for_each_candidate(const Probing& in, uint32_t index, Visit visit) {
  const PairQuestion& question = in.question;
  const uint32_t probe = in.first_probe + index;
  const double distance = question.distance_of(probe);
  const Box window = (in.probes_are_left ? question.left : question.right).box(probe).grown(distance);
  in.tree.search([&](const Box& box, Node) { return window.overlaps(box); },
                 [&](Node leaf) {
                   for (uint32_t i = leaf.first; i < leaf.end(); ++i) {
                     const RowPair pair =
                         in.probes_are_left ? RowPair{probe, in.order[i]} : RowPair{in.order[i], probe};
                     if (boxes_allow(question.predicate, question.left.box(pair.left),
                                     question.right.box(pair.right), distance))
                       visit(pair);
                   }
                   return false;
                 });
}

void run(int lane, RowArguments& arguments) {
  RowArguments in = arguments;
  resolve_question(in.question);
  resolve(in.verdicts, in.scratch);
  arguments.candidates = test_items(lane, in.question, RowItems{in.first}, in.count, in.scratch, in.verdicts);
}

void run(int lane, CountArguments& arguments) {
  CountArguments in = arguments;
  resolve_question(in.probing.question);
  resolve(in.probing.tree.nodes, in.probing.order, in.counts);
  for_each_item(lane, in.probing.probe_count, [=] TACHEO_KERNEL(uint32_t probe) {
    uint32_t count = 0;
    for_each_candidate(in.probing, probe, [&](RowPair) { ++count; });
    in.counts[probe] = count;
  });
}

void run(int lane, CandidateArguments& arguments) {
  CandidateArguments in = arguments;
  resolve_question(in.probing.question);
  resolve(in.probing.tree.nodes, in.probing.order, in.probe_ends, in.pairs, in.verdicts, in.scratch, in.kept,
          in.kept_verdicts);
  for_each_item(lane, in.probing.probe_count, [=] TACHEO_KERNEL(uint32_t probe) {
    uint64_t number = probe > 0 ? in.probe_ends[probe - 1] : 0;
    if (number >= in.first + in.count || in.probe_ends[probe] <= in.first) return;
    for_each_candidate(in.probing, probe, [&](RowPair pair) {
      if (number >= in.first && number < in.first + in.count) in.pairs[number - in.first] = pair;
      ++number;
    });
  });
  test_items(lane, in.probing.question, ListedItems{in.pairs}, in.count, in.scratch, in.verdicts);
  arguments.kept_count = select(lane, from_zero(), in.count, in.scratch,
                                [=] TACHEO_KERNEL(uint32_t i) { return in.verdicts[i] != kFalse; });
  for_each_item(lane, arguments.kept_count, [=] TACHEO_KERNEL(uint32_t i) {
    in.kept[i] = in.pairs[in.scratch[i]];
    in.kept_verdicts[i] = in.verdicts[in.scratch[i]];
  });
}

}  // namespace tacheo::cuda
