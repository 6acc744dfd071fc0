#include "raster/band_reader.hpp"

#include <algorithm>
#include <future>

namespace tacheo::cli {
namespace {

constexpr size_t kMostThreads = 8;
constexpr size_t kCellsInPiece = size_t{1} << 16;

bool is_compressed_geotiff(GDALRasterBand& band, const std::string& path) {
  GDALDataset& dataset = *band.GetDataset();
  return EQUAL(dataset.GetDriverName(), "GTiff") &&
         dataset.GetMetadataItem("COMPRESSION", "IMAGE_STRUCTURE") && fs::is_regular_file(path);
}

}  // namespace

BandReader::BandReader(GDALRasterBand& band, std::string path, size_t threads)
    : band_(band),
      path_(std::move(path)),
      others_(threads > 1 && is_compressed_geotiff(band, path_) ? std::min(threads, kMostThreads) - 1 : 0) {}

// A block always goes to the same thread, whose dataset may still have it from the last window.
std::vector<std::vector<Window>> BandReader::share_out(const Window& window) const {
  if (others_.empty()) return {{window}};
  int block_columns = 0;
  int block_rows = 0;
  band_.GetBlockSize(&block_columns, &block_rows);
  const auto width = static_cast<size_t>(block_columns);
  const size_t height = block_rows * std::max<size_t>(1, kCellsInPiece / width / block_rows);
  const size_t bottom = window.row + window.rows;
  const size_t right = window.column + window.columns;
  std::vector<std::vector<Window>> shares(others_.size() + 1);
  for (size_t row = window.row, next_row = 0; row < bottom; row = next_row) {
    next_row = std::min(bottom, (row / height + 1) * height);
    for (size_t column = window.column, next = 0; column < right; column = next) {
      next = std::min(right, (column / width + 1) * width);
      shares[(row / height + column / width) % shares.size()].push_back(
          {row, column, next_row - row, next - column});
    }
  }
  return shares;
}

void BandReader::read(const Window& window, GDALDataType type, void* cells) {
  const auto shares = share_out(window);
  const auto read_share = [&](size_t thread) {
    if (thread > 0 && !others_[thread - 1]) others_[thread - 1] = open_dataset(path_, GDAL_OF_RASTER);
    GDALRasterBand& band = thread > 0 ? *others_[thread - 1]->GetRasterBand(band_.GetBand()) : band_;
    const GdalErrors errors("cannot read " + path_ + ", which may be truncated or damaged");
    const GSpacing row_bytes = static_cast<GSpacing>(window.columns) * GDALGetDataTypeSizeBytes(type);
    for (const Window& piece : shares[thread]) {
      const size_t first = (piece.row - window.row) * window.columns + piece.column - window.column;
      const auto columns = static_cast<int>(piece.columns);
      const auto rows = static_cast<int>(piece.rows);
      errors.check(band.RasterIO(GF_Read, static_cast<int>(piece.column), static_cast<int>(piece.row),
                                 columns, rows,
                                 static_cast<uint8_t*>(cells) + first * GDALGetDataTypeSizeBytes(type),
                                 columns, rows, type, 0, row_bytes, nullptr) == CE_None);
    }
  };
  std::vector<std::future<void>> helpers;
  for (size_t thread = 1; thread < shares.size(); ++thread) {
    if (!shares[thread].empty()) helpers.push_back(std::async(std::launch::async, read_share, thread));
  }
  read_share(0);
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace tacheo::cli
