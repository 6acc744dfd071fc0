#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "tacheo/point.hpp"
#include "tacheo/runtime.hpp"
#include "tacheo/source.hpp"

namespace tacheo {

struct IndexedLayer;

// An immutable column of geometries. Copies share the data, and the indexes that calls build on it.
// A non-finite coordinate or an unclosed ring is an InputError; invalid polygons are accepted. A point whose
// x and y are both NaN is the empty point.
class Geometries {
 public:
  static Geometries read(std::shared_ptr<const RowSource> source, const Options& options = {});
  // For one join with `other`: a row whose box is more than `max_distance` from all of its rows may come out
  // missing, and may not be read.
  static Geometries read_near(std::shared_ptr<const RowSource> source, const Geometries& other,
                              double max_distance, const Options& options = {});
  // Borrows the coordinates, which must not change. `owner` is held for as long as they are needed.
  static Geometries points(Coordinates coordinates, size_t count, std::shared_ptr<const void> owner = nullptr,
                           const std::string& argument = "points", const Options& options = {});

  size_t size() const;
  const IndexedLayer& data() const { return *data_; }

 private:
  explicit Geometries(std::shared_ptr<const IndexedLayer> data) : data_(std::move(data)) {}

  std::shared_ptr<const IndexedLayer> data_;
};

// The box of all rows; unset if each is empty or missing. Takes time linear in the row count.
std::optional<Bounds> compute_bounds(const Geometries& geometries);

// For a column whose metadata declares edges that are not planar. Throws InputError unless it holds only
// points.
void require_no_edges(const Geometries& geometries, const std::string& argument,
                      const std::string& edge_type);

// Row i is bytes[offsets[i]] up to bytes[offsets[i + 1]]; a missing row has none.
struct WkbColumn {
  std::vector<uint8_t> bytes;
  std::vector<int64_t> offsets;
  std::optional<size_t> first_row_with_z_or_m;  // among points, since distances refuse them
};

// ISO WKB in this machine's byte order, without Z or M. A ring has the type kWkbLinearRing.
WkbColumn to_wkb(const Geometries& geometries);
Geometries from_wkb(const WkbColumn& column);

}  // namespace tacheo
