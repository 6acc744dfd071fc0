#include "raster/stream.hpp"

#include <algorithm>
#include <deque>
#include <future>

#include "common/console.hpp"

namespace tacheo::cli {
namespace {

// Two chunks are in memory at a time. Small ones stay in cache between reading, computing and writing.
constexpr size_t kChunkBytes = size_t{32} << 20;
constexpr size_t kChunkCells = size_t{1} << 20;

std::vector<Window> cut_into_chunks(const Dem& dem, const TerrainPlan& plan) {
  const Grid& grid = dem.grid();
  const Window halo = plan.with_halo({0, 0, 0, 0});
  const auto whole_tiles = [](size_t cells) { return std::max<size_t>(1, cells / kTileSide) * kTileSide; };
  const size_t cells = std::min(kChunkCells + 16 * halo.rows * kTileSide * 16,
                                kChunkBytes / (dem.bytes_per_cell() + sizeof(float) * plan.layers().size()));
  const size_t rows =
      whole_tiles(std::max(std::min(8 * halo.rows, std::max<size_t>(512, halo.rows)), cells / grid.columns));
  const size_t columns =
      whole_tiles(std::max(cells / std::min(rows, grid.rows), halo.columns) + kTileSide - 1);
  dem.expect_bands(rows + 2 * halo.rows);
  std::vector<Window> chunks;
  for (size_t row = 0; row < grid.rows; row += rows) {
    for (size_t column = 0; column < grid.columns; column += columns) {
      chunks.push_back(
          {row, column, std::min(rows, grid.rows - row), std::min(columns, grid.columns - column)});
    }
  }
  return chunks;
}

double peak_of(const Dem& dem, const std::vector<Window>& chunks, const Options& options) {
  ProgressBar bar("scanning");
  HeightBuffer buffer;
  double peak = 0;
  for (size_t i = 0; i < chunks.size(); ++i) {
    peak = std::max(peak, peak_height(dem.read(chunks[i], buffer), options));
    bar.show(static_cast<double>(i + 1) / static_cast<double>(chunks.size()));
  }
  return peak;
}

// While one chunk is computed, the next is read and the last is written.
void run_pass(const Dem& dem, const TerrainPlan& plan, const std::optional<TerrainPlan>& shading,
              std::deque<LayerFile>& files, const Options& options) {
  const std::vector<Window> chunks = cut_into_chunks(dem, plan);
  const double peak = plan.needs_peak() ? peak_of(dem, chunks, options) : 0;
  std::optional<Thumbnail> hillshade;
  if (shading) hillshade.emplace(dem.grid());
  for (LayerFile& file : files) file.open();

  std::array<HeightBuffer, 2> heights;
  std::array<Array<float>, 2> results;
  const auto read = [&](size_t i) {
    return dem.read(plan.with_halo(shading ? shading->with_halo(chunks[i]) : chunks[i]), heights[i % 2]);
  };
  const auto values = [&](size_t i, size_t layer) {
    return results[i % 2].data() + layer * chunks[i].rows * chunks[i].columns;
  };
  const auto write = [&](size_t i) {
    for (size_t layer = 0; layer < files.size(); ++layer) files[layer].write(chunks[i], values(i, layer));
    if (hillshade) hillshade->take(chunks[i], values(i, files.size()));
  };
  {
    ProgressBar bar("terrain");
    std::future<Heights> reading = std::async(std::launch::deferred, read, 0);
    std::future<void> writing;
    for (size_t i = 0; i < chunks.size(); ++i) {
      const Heights current = reading.get();
      if (i + 1 < chunks.size()) reading = std::async(std::launch::async, read, i + 1);
      results[i % 2].clear();
      results[i % 2].resize((files.size() + shading.has_value()) * chunks[i].rows * chunks[i].columns);
      std::vector<TerrainOutput> outputs(plan.layers().size());
      for (size_t layer = 0; layer < outputs.size(); ++layer) outputs[layer].data = values(i, layer);
      Options with_bar = options;
      with_bar.progress = [&](uint64_t done, uint64_t total) {
        bar.show((static_cast<double>(i) + static_cast<double>(done) / static_cast<double>(total)) /
                 static_cast<double>(chunks.size()));
      };
      plan.compute(current, chunks[i], outputs, with_bar, peak);
      if (shading) {
        const TerrainOutput shades{values(i, files.size())};
        shading->compute(current, chunks[i], {&shades, 1},
                         {.backend = Backend::kCpu, .threads = options.threads});
      }
      report_fallbacks();
      if (writing.valid()) writing.get();
      // Nothing is left to overlap the last write, and a new thread would first need its own PROJ context.
      writing = std::async(i + 1 < chunks.size() ? std::launch::async : std::launch::deferred, write, i);
    }
    writing.get();
  }
  for (LayerFile& file : files) file.finish(hillshade);
}

}  // namespace

int threads_of(const Options& options) {
  return options.threads > 0 ? std::min(options.threads, default_threads()) : default_threads();
}

void write_terrain(const Dem& dem, const std::vector<TerrainPass>& passes, RasterFormat format,
                   const fs::path& folder, const std::vector<fs::path>& inputs, const Options& options) {
  format.threads = threads_of(options);
  std::vector<TerrainPlan> plans;
  plans.reserve(passes.size());
  for (const TerrainPass& pass : passes) plans.emplace_back(dem.grid(), pass.settings, pass.layers);
  if (std::ranges::any_of(plans, &TerrainPlan::fits_nothing))
    warn("the window is larger than the raster, so no cell gets a fit");
  std::optional<TerrainPlan> shading;
  if (format.preview)
    shading.emplace(dem.grid(), passes[0].settings, std::vector<TerrainLayer>{{Metric::kHillshade}});
  Staging staging(folder, inputs);
  std::vector<std::deque<LayerFile>> files(passes.size());
  for (size_t pass = 0; pass < passes.size(); ++pass) {
    for (size_t i = 0; i < passes[pass].layers.size(); ++i) {
      files[pass].emplace_back(dem, format, staging, passes[pass].stems[i], passes[pass].layers[i]);
    }
  }
  for (size_t pass = 0; pass < passes.size(); ++pass)
    run_pass(dem, plans[pass], shading, files[pass], options);
  staging.publish();
}

}  // namespace tacheo::cli
