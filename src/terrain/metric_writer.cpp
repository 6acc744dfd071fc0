#include "terrain/metric_writer.hpp"

#include <algorithm>

namespace tacheo {
namespace {

// Outputs with more cells than this would only push the work out of the cache.
constexpr size_t kCellsInCache = size_t{4} << 20;
// Memory takes a line at a time from this many, but wants longer runs from more.
constexpr size_t kFewOutputs = 4;

}  // namespace

MetricWriter::MetricWriter(const TerrainTarget& target, double peak, const Window& tile, Scratch& scratch)
    : target_(target), tile_(tile), scratch_(scratch), request_(target.job.request(peak)) {
  const std::vector<TerrainLayer>& layers = target.job.layers;
  for (size_t i = 0; i < layers.size(); ++i) {
    const Metric metric = layers[i].metric;
    if (!(set_of(metric) & kFromFit)) continue;
    const Finish finish = target.job.finish(layers[i]);
    const bool is_direct =
        finish.only_rounds() && std::ranges::count(layers, metric, &TerrainLayer::metric) == 1;
    outlets_.push_back({metric, finish, target.outputs[i], is_direct, nullptr});
  }
  bypasses_cache_ = target.window.rows * target.window.columns * outlets_.size() > kCellsInCache;
  needs_no_staging_ =
      outlets_.size() <= kFewOutputs && target.window.columns % kMostLanes == 0 &&
      std::ranges::all_of(outlets_, [&](const Outlet& outlet) {
        return outlet.is_direct && reinterpret_cast<uintptr_t>(outlet.output.data) % kLineBytes == 0;
      });
  if (!needs_no_staging_) return;
  planes_.stride = target.window.columns;
  planes_.bypasses_cache = bypasses_cache_;
  for (const Outlet& outlet : outlets_)
    planes_.of[std::to_underlying(outlet.metric)] = {outlet.output.data, outlet.output.is_double};
}

void MetricWriter::begin_band(const Window& first_block) {
  scales_.resize(first_block.rows);
  target_.job.scale_rows(first_block.row, scales_);
  if (needs_no_staging_) {
    planes_.first = target_.cell(first_block.row, first_block.column);
    return;
  }
  const size_t least = outlets_.size() > kFewOutputs ? std::min<size_t>(tile_.columns, 512) : 0;
  planes_.stride = kMostLanes + round_up(std::max(first_block.columns, least), kMostLanes);
  const size_t size = first_block.rows * planes_.stride;
  double* next = scratch_.get(2 * size * outlets_.size()) + kMostLanes;
  for (Outlet& outlet : outlets_) {
    outlet.staged = std::exchange(next, next + size);
    planes_.of[std::to_underlying(outlet.metric)] = outlet.is_direct
                                                        ? MetricPlane{outlet.staged, outlet.output.is_double}
                                                        : MetricPlane{std::exchange(next, next + size), true};
  }
}

void MetricWriter::take(const Window& block, const CoefficientRows& coefficients) {
  if (block.column == tile_.column) begin_band(block);
  metrics_of_block(request_, scales_.data(), coefficients, block.rows, block.columns, planes_);
  planes_.first += block.columns;
  if (needs_no_staging_) return;
  const size_t end = block.column + block.columns;
  const bool is_last = end == tile_.column + tile_.columns;
  if (planes_.first + kMostLanes < planes_.stride && !is_last) return;
  const size_t columns = std::exchange(planes_.first, 0);
  for (const Outlet& outlet : outlets_) {
    if (!outlet.is_direct) {
      store_block(static_cast<double*>(planes_.of[std::to_underlying(outlet.metric)].data), block.rows,
                  round_up(columns, kMostLanes), planes_.stride, outlet.finish,
                  {outlet.staged, outlet.output.is_double});
    }
    const size_t bytes = outlet.output.cell_bytes();
    write_lines({static_cast<uint8_t*>(outlet.staged), planes_.stride * bytes,
                 static_cast<uint8_t*>(target_.at(outlet.output, block.row, end - columns).data),
                 target_.window.columns * bytes, block.rows, columns * bytes, end - columns == tile_.column,
                 is_last, bypasses_cache_});
  }
}

}  // namespace tacheo
