#include "proximity/neighbour_search.hpp"

#include "exact/distance.hpp"
#include "predicates/pair_test.hpp"

namespace tacheo {

NeighbourSearch::NeighbourSearch(const IndexedLayer& x, const IndexedLayer& y, const NearestRequest& request,
                                 Workers& workers)
    : x_(x),
      y_(y),
      request_(request),
      max_distance_(request.max_distance.value_or(kInfinity)),
      targets_(NearestTree::of(y, workers)),
      globe_(request.surface ? GlobeTree::of(y, *request.surface, workers) : nullptr),
      are_plain_points_(!globe_ && !request.skip_equal && x.view.is_points() && !targets_->points.empty()) {}

void NeighbourSearch::try_pieces(uint64_t most_for_a_query, Workers& workers) {
  pieces_.emplace(y_, RowTree::Items::kPieces, workers);
  most_pieces_ = most_for_a_query;
}

// The last query's neighbours are at most a step farther from this one. Those of one of its vertices are no
// nearer than its own, and worth finding first where a large row has many to measure.
double NeighbourSearch::guess_reach(const Shape& from, size_t k, Scratch& scratch) const {
  const Box both = from.box.merged(std::exchange(scratch.last_box, from.box));
  const double guess = globe_ ? kInfinity : scratch.last_reach + diagonal_of(both);
  if (from.vertices().count < 32 || scratch.last_measured < 4 * (k + 4) || scratch.last_reach == 0)
    return guess;
  const Point vertex = from.layer.coordinates[from.vertices().first];
  const LayerView of_vertex{Coordinates::of(&vertex), 1};
  search_within({of_vertex, 0}, from.row, k, false, std::min(guess, max_distance_), scratch);
  return scratch.found.size() >= k ? scratch.found.back().distance : guess;
}

// The guess is rounded and some rows are skipped, so a search that it leaves short is made again.
std::span<const Neighbour> NeighbourSearch::search(uint32_t query, size_t k, bool with_ties,
                                                   Scratch& scratch) const {
  if (are_plain_points_ && !with_ties) return search_points(query, k, scratch);
  const Shape from(x_.view, query);
  const double guess = guess_reach(from, k, scratch) * (1 + 0x1p-20);
  const uint64_t measured_before = scratch.measured;
  for (const double reach : {std::min(guess, max_distance_), max_distance_}) {
    search_within(from, query, k, with_ties, reach, scratch);
    if (scratch.found.size() >= k || reach == max_distance_) break;
  }
  scratch.last_reach = k > 0 && scratch.found.size() >= k ? scratch.found.back().distance : kInfinity;
  scratch.last_measured = scratch.measured - measured_before;
  return scratch.found;
}

void NeighbourSearch::search_within(const Shape& from, uint32_t query, size_t k, bool with_ties, double reach,
                                    Scratch& scratch) const {
  if (!pieces_ || !search_best_first(*pieces_, from, query, k, with_ties, reach, scratch))
    search_best_first(*targets_, from, query, k, with_ties, reach, scratch);
}

// Depth first, since measuring a point costs no more than bounding it.
std::span<const Neighbour> NeighbourSearch::search_points(uint32_t query, size_t k, Scratch& scratch) const {
  const BoxTree tree = targets_->rows->tree();
  const uint32_t* const order = targets_->rows->order().data();
  const Point from = x_.view.coordinates[query];
  const uint32_t skipped = request_.skip_own_row ? query : UINT32_MAX;
  Shortlist& shortlist = scratch.shortlist;
  // Nothing farther than all of the last query's neighbours is needed. That query stands in for this one.
  Neighbour limit{max_distance_, UINT32_MAX};
  if (shortlist.settled().size() == k && (!request_.skip_own_row || &x_ == &y_)) {
    Neighbour farthest{0, 0};
    for (const Neighbour& earlier : shortlist.settled()) {
      const uint32_t row = earlier.row == skipped ? scratch.last_query : earlier.row;
      farthest = std::max(farthest, {point_distance(from, y_.view.coordinates[row]), row + 1});
    }
    limit = std::min(limit, farthest);
  }
  scratch.last_query = query;
  shortlist.start(std::clamp<size_t>(tree.root.count, 1, k), limit, kMaxLeafItems);
  const auto bound_of = [&](Node node) {
    return std::pair(
        Neighbour{box_distance(Box::of(from), tree.box_of(node)), targets_->lowest_rows[node.slot()]}, node);
  };
  std::pair<Neighbour, Node> waiting[kMaxTreeDepth + 1] = {bound_of(tree.root)};
  for (int depth = 1; depth > 0;) {
    const auto [bound, node] = waiting[--depth];
    if (!shortlist.could_take(bound)) continue;
    if (!node.is_leaf()) {
      const auto left = bound_of(node.left());
      const auto right = bound_of(node.right());
      const bool is_left_nearer = left.first < right.first;
      waiting[depth + !is_left_nearer] = right;
      waiting[depth + is_left_nearer] = left;
      depth += 2;
      continue;
    }
    for (uint32_t at = node.first; at < node.end(); ++at)
      shortlist.offer({point_distance(from, targets_->points[at]), order[at]}, order[at] != skipped);
    shortlist.settle_if_full();
    scratch.measured += node.count;
    if (scratch.measured % 16384 < node.count) Workers::checkpoint();
  }
  shortlist.settle();
  return shortlist.settled();
}

// A row is measured only once nothing can be nearer, and so rows come off the heap in order.
bool NeighbourSearch::search_best_first(const NearestTree& targets, const Shape& from, uint32_t query,
                                        size_t k, bool with_ties, double reach, Scratch& scratch) const {
  const BoxTree tree = targets.rows->tree();
  const uint32_t* const order = targets.rows->order().data();
  const Array<Box>& pieces = targets.rows->piece_boxes();
  const uint64_t most_bounded = scratch.pieces_bounded + most_pieces_;
  const Place place = globe_ ? globe_->globe.place({from.box.min_x, from.box.min_y}) : Place{};
  std::vector<Entry>& heap = scratch.heap;
  const auto push = [&](const Entry& entry) {
    if (entry.distance > reach) return;
    heap.push_back(entry);
    std::push_heap(heap.begin(), heap.end());
  };
  const auto bound_of_node = [&](Node node) {
    if (!globe_) return box_distance(from.box, tree.box_of(node));
    if (tree.box_of(node).is_point()) return globe_->globe.distance(place, globe_->places[node.first]);
    return globe_->globe.least_distance(globe_->bounds[node.slot()].chord_to(place.position));
  };
  const auto bound_of_row = [&](uint32_t at) {
    return globe_ ? globe_->globe.least_distance(chord_between(place.position, globe_->places[at].position))
                  : box_distance(from.box, pieces.empty() ? y_.view.box(order[at]) : pieces[at]);
  };
  const auto measure = [&](uint32_t at) {
    if (!pieces.empty() && !scratch.seen.is_first_sight(order[at])) return;
    if (++scratch.measured % 1024 == 0) Workers::checkpoint();
    const Shape to(y_.view, order[at]);
    const double distance =
        globe_ ? globe_->globe.distance(place, globe_->places[at]) : distance_within(from, to, reach, false);
    if (distance == 0 && request_.skip_equal && boxes_allow(Predicate::kEquals, from.box, to.box, 0) &&
        PairTest({Predicate::kEquals}, 1).holds(from, to, 0, scratch.star)) {
      return;
    }
    if (k == 1) reach = std::min(reach, distance);
    push({distance, order[at], Entry::kMeasured, {}});
  };

  // Goes straight down through the nearer children.
  const auto open = [&](Node node) {
    while (!node.is_leaf()) {
      Entry near{bound_of_node(node.left()), targets.lowest_rows[node.left().slot()], Entry::kNode,
                 node.left()};
      Entry far{bound_of_node(node.right()), targets.lowest_rows[node.right().slot()], Entry::kNode,
                node.right()};
      if (near < far) std::swap(near, far);
      push(far);
      if (near.distance > reach || (!heap.empty() && near.distance > heap.front().distance))
        return push(near);
      node = near.node;
    }
    if (!pieces.empty()) scratch.pieces_bounded += node.count;
    for (uint32_t at = node.first; at < node.end(); ++at) {
      if (!(request_.skip_own_row && order[at] == query))
        push({bound_of_row(at), order[at], Entry::kBounded, {at, 1}});
    }
  };

  heap.clear();
  scratch.found.clear();
  if (!pieces.empty()) scratch.seen.begin_search(y_.view.rows);
  if (tree.root.count > 0) push({0, 0, Entry::kNode, tree.root});
  while (!heap.empty()) {
    std::pop_heap(heap.begin(), heap.end());
    const Entry entry = heap.back();
    heap.pop_back();
    if (entry.distance > reach) break;
    if (entry.kind == Entry::kMeasured) {
      scratch.found.push_back({entry.distance, entry.lowest_row});
      if (scratch.found.size() != k) continue;
      if (!with_ties) break;
      reach = entry.distance;
    } else if (entry.kind == Entry::kBounded) {
      measure(entry.node.first);
    } else {
      open(entry.node);
      if (scratch.pieces_bounded > most_bounded) return false;
    }
  }
  return true;
}

}  // namespace tacheo
