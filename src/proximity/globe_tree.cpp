#include "proximity/globe_tree.hpp"

namespace tacheo {
namespace {

GlobeTree::Bounds merged(GlobeTree::Bounds a, const GlobeTree::Bounds& b) {
  for (size_t axis = 0; axis < 3; ++axis) {
    a.low[axis] = std::min(a.low[axis], b.low[axis]);
    a.high[axis] = std::max(a.high[axis], b.high[axis]);
  }
  return a;
}

}  // namespace

GlobeTree::GlobeTree(const IndexedLayer& layer, const Ellipsoid& ellipsoid, Workers& workers)
    : ellipsoid(ellipsoid),
      globe(ellipsoid),
      flat(NearestTree::of(layer, workers)),
      places(flat->points.size()),
      bounds(flat->lowest_rows.size()) {
  workers.for_blocks(places.size(), 4096, [&](Block block) {
    for (size_t i = block.first; i < block.last; ++i) places[i] = globe.place(flat->points[i]);
  });
  const auto of_leaf = [&](Node leaf) {
    Bounds box{{kInfinity, kInfinity, kInfinity}, {-kInfinity, -kInfinity, -kInfinity}};
    for (uint32_t i = leaf.first; i < leaf.end(); ++i)
      box = merged(box, {places[i].position, places[i].position});
    return box;
  };
  summarise(flat->rows->tree().root, bounds.data(), of_leaf, merged);
}

std::shared_ptr<const GlobeTree> GlobeTree::of(const IndexedLayer& layer, const Ellipsoid& ellipsoid,
                                               Workers& workers) {
  if (auto cached = layer.globe_tree.get(); cached && cached->ellipsoid == ellipsoid) return cached;
  return layer.globe_tree.set(std::make_shared<GlobeTree>(layer, ellipsoid, workers));
}

void with_near_places(const IndexedLayer& x, const IndexedLayer& y, std::span<const double> distances,
                      const Ellipsoid& ellipsoid, Call& call, FunctionRef<void(const PairStream&)> use) {
  const auto targets = GlobeTree::of(y, ellipsoid, call);
  const auto queries = RowTree::of(x, call);
  const Globe& globe = targets->globe;
  const RowTree& tree = *targets->flat->rows;
  const auto produce = [&](const Block& block, PairSink& sink) {
    uint64_t candidates = 0;
    double dist = -1;
    std::pair<double, double> chords;
    for (const uint32_t row : std::span(queries->order()).subspan(block.first, block.size())) {
      const double row_distance = distances[distances.size() > 1 ? row : 0];
      if (std::exchange(dist, row_distance) != row_distance) chords = globe.chords_around(dist);
      const Place from = globe.place(x.view.coordinates[row]);
      const auto is_near = [&](const Box&, Node node) {
        return targets->bounds[node.slot()].chord_to(from.position) <= chords.second;
      };
      tree.tree().search(is_near, [&](Node leaf) {
        RowPair* const start = sink.room_for(leaf.count);
        RowPair* out = start;
        for (uint32_t i = leaf.first; i < leaf.end(); ++i) {
          const double chord = chord_between(from.position, targets->places[i].position);
          const bool is_close_call = (chord > chords.first) & (chord <= chords.second);
          *out = {row, tree.order()[i]};
          out += is_close_call ? globe.distance(from, targets->places[i]) <= dist : chord <= chords.first;
        }
        sink.added(static_cast<size_t>(out - start));
        candidates += leaf.count;
        if (candidates % 4096 < leaf.count) Workers::checkpoint();
        return false;
      });
    }
    call.add_candidates(candidates);
  };
  use({queries->order().size(), 256, produce, true, false});
}

}  // namespace tacheo
