#include "tacheo/geometries.hpp"

#include "geometry/filtered_source.hpp"
#include "geometry/repeats.hpp"
#include "geometry/wkb_writer.hpp"
#include "index/box_list.hpp"
#include "index/indexed_layer.hpp"
#include "index/row_tree.hpp"
#include "tacheo/errors.hpp"

namespace tacheo {
namespace {

Box compute_extent(const LayerView& layer) {
  Box extent = Box::none();
  for (size_t row = 0; row < layer.rows; ++row) extent = extent.merged(layer.box(row));
  return extent;
}

Layer read_layer(std::shared_ptr<const RowSource> source, Workers& workers,
                 const WantedBoxes* wanted = nullptr) {
  if (has_large_repeats(*source)) return spread(read_repeats(*source, workers, wanted), workers);
  Layer layer = read_each_row(*source, workers, wanted);
  if (layer.borrowed) layer.owner = std::move(source);
  return layer;
}

}  // namespace

Geometries Geometries::read(std::shared_ptr<const RowSource> source, const Options& options) {
  Workers workers(options);
  return Geometries(std::make_shared<IndexedLayer>(read_layer(std::move(source), workers)));
}

Geometries Geometries::read_near(std::shared_ptr<const RowSource> source, const Geometries& other,
                                 double max_distance, const Options& options) {
  // Testing against each row of a long `other` costs more than reading saves, so only its extent is tested.
  const bool tests_each_row = other.size() <= source->size() / 4;
  const bool has_cheap_bounds = source->has_cheap_bounds();
  if (!(max_distance >= 0) || !(tests_each_row || has_cheap_bounds)) return read(std::move(source), options);
  Workers workers(options);
  const LayerView& others = other.data().view;
  const Box extent = compute_extent(others);
  const bool uses_list = others.rows <= BoxList::kMostBoxes;
  const auto tree = tests_each_row && !uses_list ? RowTree::of(other.data(), workers) : nullptr;
  const BoxList list(uses_list ? others.rows : 0, [&](uint32_t row) { return others.box(row); });
  const auto is_near = [&](const Box& box) {
    const Box window = box.grown(max_distance).grown(max_distance);  // twice, so that rounding cannot matter
    if (!window.overlaps(extent)) return false;
    uint32_t found[BoxList::kMostBoxes];
    if (uses_list) return list.find(window, found) > 0;
    return !tree || tree->rows_near(window, [&](uint32_t row) { return window.overlaps(others.box(row)); });
  };
  if (has_cheap_bounds) {
    const auto is_far = [&](size_t row) {
      return !get_stored_box(*source, row).transform(is_near).value_or(true);
    };
    return read(std::make_shared<FilteredSource<decltype(is_far)>>(*source, is_far), options);
  }
  const WantedBoxes wanted = is_near;
  return Geometries(std::make_shared<IndexedLayer>(read_layer(std::move(source), workers, &wanted)));
}

Geometries Geometries::points(Coordinates coordinates, size_t count, std::shared_ptr<const void> owner,
                              const std::string& argument, const Options& options) {
  Workers workers(options);
  Layer layer = borrow_points(coordinates, count, argument, workers);
  layer.owner = std::move(owner);
  return Geometries(std::make_shared<IndexedLayer>(std::move(layer)));
}

size_t Geometries::size() const { return data_->view.rows; }

std::optional<Bounds> compute_bounds(const Geometries& geometries) {
  const Box extent = compute_extent(geometries.data().view);
  if (extent.is_empty()) return std::nullopt;
  return Bounds{{extent.min_x, extent.min_y}, {extent.max_x, extent.max_y}};
}

void require_no_edges(const Geometries& geometries, const std::string& argument,
                      const std::string& edge_type) {
  const LayerView& view = geometries.data().view;
  for (size_t row = 0; !view.is_points() && row < view.rows; ++row) {
    if (Shape(view, row).dimension() > 0)
      throw InputError(argument, row,
                       format_text("has {} edges, but Tacheo's edges are straight in the plane", edge_type));
  }
}

WkbColumn to_wkb(const Geometries& geometries) {
  WkbColumn column{{}, {0}, geometries.data().layer.first_row_with_z_or_m};
  for (size_t row = 0; row < geometries.size(); ++row) {
    append_wkb(Shape(geometries.data().view, row), column.bytes);
    column.offsets.push_back(static_cast<int64_t>(column.bytes.size()));
  }
  return column;
}

Geometries from_wkb(const WkbColumn& column) {
  const std::vector<int64_t>& offsets = column.offsets;
  if (offsets.empty() || offsets[0] != 0 || !std::ranges::is_sorted(offsets) ||
      offsets.back() != std::ssize(column.bytes)) {
    throw InputError("the offsets do not match the WKB");
  }
  return Geometries::read(row_source("data", offsets.size() - 1, [&](size_t row, RowWriter& writer) {
    if (row == column.first_row_with_z_or_m) writer.extra_dimensions();
    if (offsets[row] == offsets[row + 1]) return writer.missing();
    writer.wkb({column.bytes.data() + offsets[row], column.bytes.data() + offsets[row + 1]});
  }));
}

}  // namespace tacheo
