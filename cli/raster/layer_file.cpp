#include "raster/layer_file.hpp"

#include <gdal_utils.h>

#include <algorithm>
#include <limits>

#include "common/checked_files.hpp"
#include "common/console.hpp"

namespace tacheo::cli {
namespace {

constexpr float kNoValue = std::numeric_limits<float>::quiet_NaN();

// TIFF wants multiples of 16.
size_t tile_side(size_t cells) { return std::min(kTileSide, (cells + 15) / 16 * 16); }

// Tiles would be mostly padding, so such a raster is stored in strips.
bool is_thin(const Grid& grid) {
  return std::min(grid.rows, grid.columns) < 8 && grid.columns * grid.rows < size_t{1} << 25;
}

CPLStringList compression_options(const RasterFormat& format) {
  CPLStringList options;
  options.SetNameValue("BIGTIFF", "IF_SAFER");
  options.SetNameValue("COMPRESS", format.compression.c_str());
  if (format.compression == "none") return options;
  const bool is_cog = format.driver == "COG";
  options.SetNameValue("PREDICTOR", is_cog ? "FLOATING_POINT" : "3");
  // Higher levels take several times as long to save a few percent of floating-point noise.
  options.SetNameValue(is_cog ? "LEVEL" : format.compression == "zstd" ? "ZSTD_LEVEL" : "ZLEVEL", "1");
  options.SetNameValue("NUM_THREADS", std::to_string(format.threads).c_str());
  return options;
}

}  // namespace

LayerFile::LayerFile(const Dem& dem, const RasterFormat& format, Staging& staging, const std::string& stem,
                     const TerrainLayer& layer)
    : dem_(dem),
      format_(format),
      layer_(layer),
      path_(staging.add(stem + format.extension)),
      streamed_path_(format.driver == "GTiff" ? path_ : staging.get_temporary_path(stem + ".tif")),
      preview_path_(format.preview ? staging.add(stem + ".png") : fs::path()) {}

void LayerFile::open() {
  const Grid& grid = dem_.grid();
  CPLStringList options =
      compression_options(streamed_path_ == path_ ? format_ : RasterFormat{.compression = "none"});
  if (!is_thin(grid)) {
    options.SetNameValue("TILED", "YES");
    options.SetNameValue("BLOCKXSIZE", std::to_string(tile_side(grid.columns)).c_str());
    options.SetNameValue("BLOCKYSIZE", std::to_string(tile_side(grid.rows)).c_str());
  }
  const GdalErrors errors(failure());
  GDALDriver& driver = driver_named("GTiff");
  dataset_ = OpenOutput(driver.Create(get_checked_path(driver, streamed_path_).c_str(),
                                      static_cast<int>(grid.columns), static_cast<int>(grid.rows), 1,
                                      GDT_Float32, options.List()));
  errors.check(dataset_.get() != nullptr);
  dem_.georeference(*dataset_.get());
  dataset_->GetRasterBand(1)->SetNoDataValue(kNoValue);
  dataset_->GetRasterBand(1)->SetDescription(layer_.name().c_str());
  errors.check();
  if (format_.preview || format_.driver == "PNG") thumbnail_.emplace(grid);
}

void LayerFile::write(const Window& window, const float* values) {
  if (is_thin(dem_.grid())) {
    const auto columns = static_cast<int>(window.columns);
    const auto rows = static_cast<int>(window.rows);
    GdalErrors(failure()).check(dataset_->GetRasterBand(1)->RasterIO(
                                    GF_Write, static_cast<int>(window.column), static_cast<int>(window.row),
                                    columns, rows, const_cast<float*>(values), columns, rows, GDT_Float32, 0,
                                    0, nullptr) == CE_None);
  } else {
    write_tiles(window, values);
  }
  if (thumbnail_) thumbnail_->take(window, values);
}

// Whole tiles go straight to the driver, past GDAL's cache.
void LayerFile::write_tiles(const Window& window, const float* values) {
  const GdalErrors errors(failure());
  const size_t width = tile_side(dem_.grid().columns);
  const size_t height = tile_side(dem_.grid().rows);
  Array<float> tile(width * height);
  for (size_t top = 0; top < window.rows; top += height) {
    for (size_t left = 0; left < window.columns; left += width) {
      const size_t rows = std::min(height, window.rows - top);
      const size_t columns = std::min(width, window.columns - left);
      if (rows * columns < tile.size()) std::ranges::fill(tile, kNoValue);
      for (size_t row = 0; row < rows; ++row)
        std::copy_n(values + (top + row) * window.columns + left, columns, &tile[row * width]);
      errors.check(dataset_->GetRasterBand(1)->WriteBlock(static_cast<int>((window.column + left) / width),
                                                          static_cast<int>((window.row + top) / height),
                                                          tile.data()) == CE_None);
    }
  }
}

void LayerFile::convert() const {
  CPLStringList arguments;
  const auto add = [&](std::initializer_list<std::string> words) {
    for (const std::string& word : words) arguments.AddString(word.c_str());
  };
  add({"-of", format_.driver});
  if (format_.driver == "COG") {
    const CPLStringList options = compression_options(format_);
    for (int i = 0; i < options.size(); ++i) add({"-co", options[i]});
    add({"-co", "RESAMPLING=NEAREST"});  // an average of aspects or classes means nothing
  } else if (format_.driver == "PNG" && thumbnail_) {
    // PNG holds no floats: grey from 1 to 255 spans the usual values. The exponent makes the scaling clamp.
    const auto [low, high] = thumbnail_->usual_range();
    add({"-ot", "Byte", "-a_nodata", "0", "-exponent", "1", "-scale", format_text("{}", low),
         format_text("{}", high), "1", "255", "-co", "WORLDFILE=YES"});
  }
  const GdalErrors errors(failure());
  const std::unique_ptr<GDALTranslateOptions, decltype(&GDALTranslateOptionsFree)> options(
      GDALTranslateOptionsNew(arguments.List(), nullptr), GDALTranslateOptionsFree);
  errors.check(options != nullptr);
  ProgressBar bar(path_.filename().string());
  GDALTranslateOptionsSetProgress(options.get(), keep_going, &bar);
  const Dataset streamed = open_dataset(streamed_path_.string(), GDAL_OF_RASTER);
  GDALDatasetH converted =
      GDALTranslate(get_checked_path(driver_named(format_.driver.c_str()), path_).c_str(), streamed.get(),
                    options.get(), nullptr);
  errors.check(converted != nullptr);
  GDALClose(converted);
  errors.check();
}

void LayerFile::finish(const std::optional<Thumbnail>& hillshade) {
  {
    const GdalErrors errors(failure());
    dataset_.close();
    errors.check();
  }
  if (streamed_path_ != path_) {
    convert();
    fs::remove(streamed_path_);
  }
  if (thumbnail_ && hillshade) thumbnail_->draw(preview_path_, layer_.metric, *hillshade);
  thumbnail_.reset();
}

}  // namespace tacheo::cli
