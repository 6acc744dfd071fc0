#pragma once

#include <atomic>
#include <utility>

#include "geometry/layer.hpp"
#include "runtime/cached.hpp"

namespace tacheo {

struct DeviceLayer;
struct GlobeTree;
struct NearestTree;
class PolygonGrid;
class RowTree;
struct Strips;

// What a Geometries holds: its rows, and the indexes that calls have built on them.
struct IndexedLayer {
  explicit IndexedLayer(Layer rows) : layer(std::move(rows)), view(layer.view()) {}

  const Layer layer;
  const LayerView view;
  Cached<RowTree> row_tree;
  Cached<RowTree> piece_tree;
  Cached<PolygonGrid> polygon_grid;
  Cached<Strips> strips;
  Cached<NearestTree> nearest_tree;
  Cached<GlobeTree> globe_tree;
  Cached<DeviceLayer> device_copy;
  // Use so far. An index is built once that would have paid for it.
  mutable std::atomic<size_t> lookups{0};
  mutable std::atomic<size_t> joins{0};
};

}  // namespace tacheo
