#pragma once

#include <optional>

#include "common/staging.hpp"
#include "raster/dem.hpp"
#include "raster/preview.hpp"

namespace tacheo::cli {

inline constexpr size_t kTileSide = 256;

struct RasterFormat {
  std::string driver = "GTiff";
  std::string extension = ".tif";
  std::string compression = "deflate";
  int threads = 1;
  bool preview = false;
};

// One float32 output on a DEM's grid. It streams into a tiled GeoTIFF, which other formats are copied from.
class LayerFile {
 public:
  // Only claims the name; nothing is written until open().
  LayerFile(const Dem& dem, const RasterFormat& format, Staging& staging, const std::string& stem,
            const TerrainLayer& layer);

  void open();
  // The window starts on a multiple of kTileSide, and ends on one or at the raster's edge.
  void write(const Window& window, const float* values);
  void finish(const std::optional<Thumbnail>& hillshade);

 private:
  std::string failure() const { return "cannot write " + path_.filename().string() + " (is the disk full?)"; }
  void write_tiles(const Window& window, const float* values);
  void convert() const;

  const Dem& dem_;
  const RasterFormat& format_;
  TerrainLayer layer_;
  fs::path path_;
  fs::path streamed_path_;
  fs::path preview_path_;
  OpenOutput dataset_;
  std::optional<Thumbnail> thumbnail_;
};

}  // namespace tacheo::cli
