#include "terrain/compute.hpp"

#include <algorithm>
#include <atomic>

#include "terrain/metric_writer.hpp"

namespace tacheo {
namespace {

constexpr Window kRowTile{0, 0, 64, 1024};

struct TileScratch {
  FitScratch fit;
  Scratch values;
};

using TileBody = FunctionRef<void(const Window&, TileScratch&)>;

// Tiles are made even, and a thread takes whole bands of them where there are enough, so that no two
// threads wait on the same page of an output.
void for_each_tile(const Window& area, Window most, Workers& workers, TileBody body) {
  if (area.rows == 0 || area.columns == 0) return;
  const size_t columns =
      round_up(block_count(area.columns, block_count(area.columns, most.columns)), kMostLanes);
  const size_t across = block_count(area.columns, columns);
  const size_t rows = round_up(block_count(area.rows, block_count(area.rows, most.rows)), kMostLanes);
  const size_t down = block_count(area.rows, rows);
  PerWorker<TileScratch> scratch(workers);
  workers.for_blocks(across * down, down >= 4 * workers.size() ? std::min<size_t>(across, 64) : 1,
                     [&](Block block) {
                       for (size_t tile = block.first; tile < block.last; ++tile) {
                         Workers::checkpoint();
                         const size_t row = tile / across * rows;
                         const size_t column = tile % across * columns;
                         body({area.row + row, area.column + column, std::min(rows, area.rows - row),
                               std::min(columns, area.columns - column)},
                              scratch[block]);
                       }
                     });
}

// Stores one row of a tile in each output that holds `metric`.
void store(const TerrainTarget& target, Metric metric, const Window& tile, size_t row, const double* values) {
  for (size_t i = 0; i < target.outputs.size(); ++i) {
    const TerrainLayer& layer = target.job.layers[i];
    if (layer.metric == metric)
      store_block(values, 1, tile.columns, 0, target.job.finish(layer),
                  target.at(target.outputs[i], row, tile.column));
  }
}

void fit_or_blank(const Heights& heights, const TerrainJob& job, const Window& tile, FitScratch& scratch,
                  TakeBlock take) {
  if (job.fit) return fit_tile(heights, *job.fit, job.wanted, tile, scratch, take);
  double* const blank = scratch.coefficients.get(stride_for(tile.columns));
  std::fill_n(blank, stride_for(tile.columns), kNoData);
  for (size_t row = 0; row < tile.rows; ++row)
    take({tile.row + row, tile.column, 1, tile.columns}, {blank, 0, 0});
}

Window tile_size(const TerrainJob& job) {
  constexpr size_t kFewestCells = 8192;
  Window size = job.fit ? fit_tile_size(*job.fit) : kRowTile;
  size.rows = std::max(size.rows, kFewestCells / (job.grid.columns + 1));
  return size;
}

}  // namespace

double find_peak(const Heights& heights, Workers& workers) {
  std::atomic<double> peak = 0;
  for_each_tile(heights.window, {0, 0, 64, 4096}, workers, [&](const Window& tile, TileScratch& scratch) {
    double* const values = scratch.values.get(tile.columns);
    double largest = 0;
    for (size_t row = tile.row; row < tile.row + tile.rows; ++row) {
      load_row(heights, static_cast<ptrdiff_t>(row), static_cast<ptrdiff_t>(tile.column), tile.columns,
               values);
      largest = std::max(largest, largest_magnitude(values, tile.columns));
    }
    for (double known = peak; known < largest && !peak.compare_exchange_weak(known, largest);) {
    }
  });
  return peak;
}

void compute_fitted_layers(const Heights& heights, const TerrainTarget& target, double peak,
                           Workers& workers) {
  for_each_tile(target.window, tile_size(target.job), workers, [&](const Window& tile, TileScratch& scratch) {
    MetricWriter writer(target, peak, tile, scratch.values);
    fit_or_blank(heights, target.job, tile, scratch.fit,
                 [&](const Window& block, const CoefficientRows& values) { writer.take(block, values); });
  });
}

void compute_window_layers(const Heights& heights, const TerrainTarget& target, Workers& workers) {
  const TerrainJob& job = target.job;
  if (job.wants(set_of(Metric::kHillshade))) {
    for_each_tile(target.window, kRowTile, workers, [&](const Window& tile, TileScratch& scratch) {
      hillshade_tile(
          heights, {job.settings.azimuth, job.settings.altitude}, job.settings.edges,
          [&](size_t row) { return job.scale_of_row(row); }, tile, scratch.values,
          [&](size_t row, const double* values) { store(target, Metric::kHillshade, tile, row, values); });
    });
  }
  if (const auto& disc = job.relief) {
    workers.next_stage(job.roughness ? 0.3 : 1);
    const Window most{0, 0, std::max<size_t>(64, 2 * disc->reach_y()),
                      std::max<size_t>(512, 2 * disc->reach_x())};
    for_each_tile(target.window, most, workers, [&](const Window& tile, TileScratch& scratch) {
      relief_tile(heights, *disc, tile, scratch.values, [&](size_t row, const double* values) {
        store(target, Metric::kLocalRelief, tile, row, values);
      });
    });
  }
  if (const auto& shape = job.roughness) {
    workers.next_stage(1);
    const auto side = [](size_t reach) {
      return round_up(std::max(std::min<size_t>(5 * reach, 128), reach), kMostLanes);
    };
    const Window most{0, 0, side(shape->disc.reach_y() + 1), side(shape->disc.reach_x() + 1)};
    for_each_tile(target.window, most, workers, [&](const Window& tile, TileScratch& scratch) {
      roughness_tile(heights, *shape, tile, scratch.values,
                     [&](size_t row, const std::array<const double*, 3>& values) {
                       store(target, Metric::kMadk2Roughness, tile, row, values[0]);
                       store(target, Metric::kMadk2Anisotropy, tile, row, values[1]);
                       store(target, Metric::kMadk2Direction, tile, row, values[2]);
                     });
    });
  }
}

void compute_coefficients(const Heights& heights, const TerrainJob& job, CoefficientRows planes,
                          Workers& workers) {
  for_each_tile({0, 0, job.grid.rows, job.grid.columns}, tile_size(job), workers,
                [&](const Window& tile, TileScratch& scratch) {
                  const size_t stride = stride_for(tile.columns);
                  CoefficientRows band{nullptr, kCoefficients * stride, stride};
                  // Whole rows are far quicker to write to memory than narrow blocks.
                  fit_or_blank(heights, job, tile, scratch.fit,
                               [&](const Window& block, const CoefficientRows& values) {
                                 if (block.column == tile.column)
                                   band.data = scratch.values.get(block.rows * band.row_stride);
                                 values.copy_to(band.from(0, block.column - tile.column), block.rows,
                                                block.columns);
                                 if (block.column + block.columns < tile.column + tile.columns) return;
                                 band.copy_to(planes.from(block.row, tile.column), block.rows, tile.columns);
                               });
                });
}

void compute_from_coefficients(CoefficientRows planes, const TerrainTarget& target, double peak,
                               Workers& workers) {
  for_each_tile(target.window, {0, 0, 128, 4096}, workers, [&](const Window& tile, TileScratch& scratch) {
    MetricWriter writer(target, peak, tile, scratch.values);
    for (size_t row = tile.row; row < tile.row + tile.rows; ++row)
      writer.take({row, tile.column, 1, tile.columns}, planes.from(row, tile.column));
  });
}

}  // namespace tacheo
