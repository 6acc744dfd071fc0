#include "index/polygon_grid.hpp"

#include <atomic>

#include "runtime/sort.hpp"

namespace tacheo {
namespace {

constexpr size_t kFewestQueries = 512;
constexpr size_t kQueriesPerCell = 4;
constexpr size_t kMostCells = size_t{1} << 22;
constexpr size_t kCellsPerBand = size_t{1} << 14;
constexpr size_t kSampleSize = 4096;
constexpr int kMostLevels = 4;
// A cell gets its own grid for this many entries, or for this many queries and enough samples to show it.
constexpr size_t kCrowdedEntries = 48;
constexpr size_t kBusyQueries = 512;
constexpr size_t kBusySamples = 6;
// Where boundaries are dense, fine cells are worth more entries: so many a query, up to so many in all.
constexpr double kSpareEntriesPerQuery = 16;
constexpr double kSpareEntries = 1 << 20;
constexpr size_t kParallelQueries = size_t{1} << 15;

struct Plan {
  Box window;
  std::vector<uint32_t> rows;
  size_t parts = 0;  // rings at the top level; a cell's entries below it
  size_t queries = 0;
  std::vector<Point> sample;  // of the queries
  int level = 0;
  double spare_per_query = 0;
};

std::vector<Point> sample_of(const LayerView& queries, const Box& window) {
  std::vector<Point> sample;
  for (size_t row = 0; row < queries.rows; row += queries.rows / kSampleSize + 1) {
    if (const Point centre = queries.box(row).centre(); window.contains(centre)) sample.push_back(centre);
  }
  return sample;
}

}  // namespace

class PolygonGrid::Builder {
 public:
  // With no workers, everything runs on this thread.
  Builder(const LayerView& layer, Workers* workers, double queries_per_sample)
      : layer_(layer),
        workers_(workers),
        queries_per_sample_(queries_per_sample),
        painters_(workers ? workers->size() : 1) {}

  // Overlapping or spiky polygons can overrun the budget. The top level then tries coarser cells.
  std::unique_ptr<PolygonGrid> build(const Plan& plan) {
    size_t cells = std::clamp<size_t>(
        std::max(plan.queries / kQueriesPerCell, std::min(plan.parts, plan.queries)), 16, kMostCells);
    const auto spare = static_cast<size_t>(plan.spare_per_query * static_cast<double>(plan.queries));
    const auto budget = static_cast<int64_t>(
        std::min<size_t>(4 * cells + 6 * plan.parts + 4096 + spare, GridCell::kMostValue / 2));
    for (; cells > 0; cells /= 8) {
      auto grid = std::make_unique<PolygonGrid>(GridAxes::over(plan.window, cells), plan.queries);
      if (paint(*grid, plan.rows, budget)) {
        if (plan.level + 1 < kMostLevels) refine(*grid, plan);
        return grid;
      }
      if (plan.level > 0) break;
    }
    return nullptr;
  }

 private:
  void for_each(size_t count, FunctionRef<void(size_t item, size_t worker)> body) {
    if (workers_)
      return workers_->for_blocks(count, 1, [&](Block block) { body(block.index, block.worker); });
    for (size_t item = 0; item < count; ++item) body(item, 0);
  }

  bool paint(PolygonGrid& grid, const std::vector<uint32_t>& rows, int64_t most_entries) {
    const GridAxes& axes = grid.axes_;
    std::vector<std::vector<uint32_t>> band_rows(grid.bands_.size());
    for (const uint32_t row : rows) {
      const int first = std::max(axes.y.cell(layer_.box(row).min_y), 0) >> grid.band_shift_;
      const int last = std::min(axes.y.cell(layer_.box(row).max_y), axes.y.cells - 1) >> grid.band_shift_;
      for (int band = first; band <= last; ++band) band_rows[band].push_back(row);
    }
    std::atomic<int64_t> budget = most_entries;
    for_each(band_rows.size(), [&](size_t band, size_t worker) {
      const int first = static_cast<int>(band) << grid.band_shift_;
      const int last = std::min(first + (1 << grid.band_shift_), axes.y.cells);
      GridCell* cells = grid.cells_.data() + static_cast<size_t>(first) * axes.x.cells;
      painters_[worker].painter.paint(layer_, band_rows[band], axes, first, last, budget, cells,
                                      grid.bands_[band]);
    });
    return budget >= 0;
  }

  // Keyed by cell: the samples that fall in listed cells, and each crowded cell once more.
  std::vector<uint64_t> find_hot_spots(const PolygonGrid& grid, const Plan& plan) {
    std::vector<std::vector<uint64_t>> crowded(grid.bands_.size());
    for_each(grid.bands_.size(), [&](size_t band, size_t) {
      const size_t band_cells = static_cast<size_t>(grid.axes_.x.cells) << grid.band_shift_;
      size_t end = grid.bands_[band].size();
      for (size_t cell = std::min((band + 1) * band_cells, grid.cells_.size()); end >= kCrowdedEntries;) {
        const GridCell content = grid.cells_[--cell];
        const size_t start = content.kind() == GridCell::kEntries ? content.value() : end;
        if (std::exchange(end, start) - start >= kCrowdedEntries)
          crowded[band].push_back(keyed(cell, UINT32_MAX));
      }
    });
    std::vector<uint64_t> spots;
    for (const auto& of_band : crowded) spots.insert(spots.end(), of_band.begin(), of_band.end());
    for (size_t i = 0; i < plan.sample.size(); ++i) {
      if (!plan.window.contains(plan.sample[i])) continue;
      const int cell = grid.axes_.index_inside(plan.sample[i]);
      if (grid.cells_[cell].kind() == GridCell::kEntries) spots.push_back(keyed(cell, i));
    }
    sort_keys(spots);
    return spots;
  }

  std::unique_ptr<PolygonGrid> build_child(const PolygonGrid& grid, const Plan& parent,
                                           std::span<const uint64_t> spots) {
    const auto cell = static_cast<int>(key_of(spots[0]));
    const Box around = grid.axes_.around_cell(cell);
    Plan plan{Box::none(), {}, 0, queries_at(spots), {}, parent.level + 1, parent.spare_per_query};
    size_t chains = 0;
    for (const GridEntry* entry = grid.entries_of(grid.cells_[cell], cell / grid.axes_.x.cells);; ++entry) {
      ++plan.parts;
      chains += entry->segments > 0;
      if (entry->flags & GridEntry::kEndsRow) {
        plan.rows.push_back(entry->row);
        plan.window = plan.window.merged(layer_.box(entry->row));
      }
      if (entry->flags & GridEntry::kEndsCell) break;
    }
    plan.window = plan.window.clipped(around);
    if (2 * chains < plan.parts || !GridAxes::can_cover(plan.window)) return nullptr;
    plan.queries = std::max(plan.queries, plan.parts / 2);
    for (const uint64_t spot : spots) {
      if (index_of(spot) != UINT32_MAX) plan.sample.push_back(parent.sample[index_of(spot)]);
    }
    return build(plan);
  }

  size_t queries_at(std::span<const uint64_t> spots) const {
    const size_t samples = spots.size() - (index_of(spots.back()) == UINT32_MAX);
    return static_cast<size_t>(static_cast<double>(samples) * queries_per_sample_);
  }

  void refine(PolygonGrid& grid, const Plan& plan) {
    const std::vector<uint64_t> spots = find_hot_spots(grid, plan);
    std::vector<std::span<const uint64_t>> cells;
    for (size_t first = 0, last = 0; first < spots.size(); first = last) {
      while (last < spots.size() && key_of(spots[last]) == key_of(spots[first])) ++last;
      const std::span<const uint64_t> here(&spots[first], last - first);
      const bool is_busy = here.size() >= kBusySamples && queries_at(here) >= kBusyQueries;
      if (is_busy || index_of(here.back()) == UINT32_MAX) cells.push_back(here);
    }
    // A large child uses all the workers; small ones get one each.
    grid.children_.resize(cells.size());
    for (size_t i = 0; i < cells.size(); ++i) {
      if (queries_at(cells[i]) >= kParallelQueries) grid.children_[i] = build_child(grid, plan, cells[i]);
    }
    for_each(cells.size(), [&](size_t i, size_t) {
      if (queries_at(cells[i]) >= kParallelQueries) return;
      grid.children_[i] = Builder(layer_, nullptr, queries_per_sample_).build_child(grid, plan, cells[i]);
    });
    for (size_t i = 0; i < cells.size(); ++i) {
      if (grid.children_[i]) grid.cells_[key_of(cells[i][0])] = GridCell::of(GridCell::kChild, i);
    }
  }

  struct alignas(128) OwnPainter {
    BandPainter painter;
  };

  const LayerView& layer_;
  Workers* workers_;
  double queries_per_sample_;
  std::vector<OwnPainter> painters_;
};

PolygonGrid::PolygonGrid(const GridAxes& axes, size_t queries)
    : axes_(axes), queries_(queries), cells_(axes.size()) {
  const size_t band_cells = std::clamp<size_t>(axes.size() / 16, 1024, kCellsPerBand);
  while (static_cast<size_t>(axes.x.cells) << (band_shift_ + 1) <= band_cells) ++band_shift_;
  bands_.resize(block_count(axes.y.cells, size_t{1} << band_shift_));
}

std::shared_ptr<const PolygonGrid> PolygonGrid::of(const IndexedLayer& polygons, const LayerView& queries,
                                                   Workers& workers) {
  const LayerView& layer = polygons.view;
  Plan plan{Box::none(), {}, polygons.layer.paths_with_repeats(), polygons.lookups += queries.rows};
  auto cached = polygons.polygon_grid.get();
  if (cached && (4 * cached->queries_ >= plan.queries || cached->cells_.size() > kMostCells / 2))
    return cached;
  // A grid of many parts misses the cache, so it takes more queries to beat the trees.
  const size_t queries_per_part = std::clamp<size_t>(plan.parts / 4096, 1, 16);
  if (plan.queries < kFewestQueries + plan.parts * queries_per_part || layer.rows > GridCell::kMostValue)
    return cached;

  size_t polygonal = 0;
  double other_area = 0;  // the other rows are listed all over their boxes
  for (uint32_t row = 0; row < layer.rows; ++row) {
    const Shape shape(layer, row);
    if (shape.is_empty()) continue;
    polygonal += is_polygonal(shape);
    other_area += is_polygonal(shape) ? 0 : shape.box.width() * shape.box.height();
    plan.rows.push_back(row);
    plan.window = plan.window.merged(shape.box);
  }
  if (2 * polygonal < plan.rows.size() || !GridAxes::can_cover(plan.window) ||
      other_area > 2 * plan.window.width() * plan.window.height())
    return nullptr;
  plan.spare_per_query = std::min(kSpareEntriesPerQuery, kSpareEntries / static_cast<double>(plan.queries));
  plan.sample = sample_of(queries, plan.window);
  const auto queries_per_sample = static_cast<double>(size_t{queries.rows / kSampleSize + 1});
  return polygons.polygon_grid.set(Builder(layer, &workers, queries_per_sample).build(plan));
}

}  // namespace tacheo
