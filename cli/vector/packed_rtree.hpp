// A GeoPackage's spatial index, written in one go. Before 3.8, GDAL inserts rows into it one by one, which
// takes several times as long as all the rest of a join.
#pragma once

#include <ogrsf_frmts.h>

#include <array>
#include <string>
#include <vector>

namespace tacheo::cli {

class PackedRtree {
 public:
  // For a feature that has just been written to a layer created with no index.
  void add(const OGRFeature& feature);
  void write(GDALDataset& dataset, OGRLayer& layer);

 private:
  struct Entry {
    int64_t id;
    std::array<float, 4> bounds;  // min x, max x, min y, max y
  };

  // Sorts entries into tiles, so that each run of `capacity` lies close together.
  static void pack(std::vector<Entry>& entries, size_t capacity);
  static Entry encode_node(const Entry* entries, size_t count, int depth, size_t node_bytes,
                           std::string& hex);

  std::vector<Entry> entries_;
};

}  // namespace tacheo::cli
