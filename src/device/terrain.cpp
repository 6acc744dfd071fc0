#include "device/terrain.hpp"

#include "device/waves.hpp"

namespace tacheo {
namespace {

// Up to here a thread for each cell beats sliding sums, whose threads read far apart.
constexpr size_t kWidestConvolved = 16;
// The heights, the first pass, the coefficients and one metric.
constexpr uint64_t kBytesPerCell = sizeof(double) * (1 + 3 + kCoefficients + 1);

size_t cells_in(const Window& window) { return window.rows * window.columns; }

// The first tile is the largest. Even a tiny budget gets tiles as wide as their halo.
std::vector<Window> cut_into_tiles(const Window& area, const TerrainJob& job, uint64_t budget) {
  const auto side = static_cast<size_t>(std::sqrt(static_cast<double>(budget) / kBytesPerCell));
  const auto without_halo = [&](size_t halo) {
    return std::max({side - std::min(side, 2 * halo), halo, size_t{8}});
  };
  const size_t rows = without_halo(job.halo_y);
  const size_t columns = without_halo(job.halo_x);
  std::vector<Window> tiles;
  for (size_t row = 0; row < area.rows; row += rows) {
    for (size_t column = 0; column < area.columns; column += columns) {
      tiles.push_back({area.row + row, area.column + column, std::min(rows, area.rows - row),
                       std::min(columns, area.columns - column)});
    }
  }
  return tiles;
}

class TileFitter {
 public:
  TileFitter(Device& device, const Heights& heights, const TerrainJob& job, const Window& largest)
      : device_(device),
        heights_(heights),
        shape_(job.fit ? *job.fit : FitShape{{1, 0}, {1, 0}, Edges::kNoData}),
        is_blank_(!job.fit) {
    const size_t columns = largest.columns + 2 * shape_.x.half_width();
    loaded_ = {device, (largest.rows + 2 * shape_.y.half_width()) * columns};
    by_column_ = {device, 3 * largest.rows * columns};
    x_ = upload(shape_.x, x_weights_);
    y_ = upload(shape_.y, y_weights_);
  }

  void fit(const Window& tile, const DeviceArray<double>& coefficients, Workers& workers) {
    const size_t rows = tile.rows + 2 * shape_.y.half_width();
    const size_t columns = tile.columns + 2 * shape_.x.half_width();
    cells_.resize(rows * columns);
    workers.for_blocks(rows, 32, [&](Block block) {
      load_block(is_blank_ ? Heights{} : heights_,
                 static_cast<ptrdiff_t>(tile.row + block.first) - y_.half_width,
                 static_cast<ptrdiff_t>(tile.column) - x_.half_width, block.size(), columns,
                 &cells_[block.first * columns], columns);
    });
    loaded_.upload(cells_);
    device_.run(FitArguments{loaded_.get(), by_column_.get(), coefficients.get(), x_, y_,
                             static_cast<uint32_t>(tile.rows), static_cast<uint32_t>(tile.columns)});
  }

 private:
  AxisWeights upload(const FitAxis& axis, DeviceArray<double>& weights) {
    AxisWeights on_device = axis.weights();
    const std::vector<double> ones(kWidestConvolved + 1, 1);
    if (!on_device.weights && axis.half_width() > kWidestConvolved) return on_device;
    weights = {device_,
               std::span(on_device.weights ? on_device.weights : ones.data(), axis.half_width() + 1)};
    on_device.weights = weights.get();
    return on_device;
  }

  Device& device_;
  const Heights& heights_;
  FitShape shape_;
  bool is_blank_;
  DeviceArray<double> loaded_;
  DeviceArray<double> by_column_;
  DeviceArray<double> x_weights_;
  DeviceArray<double> y_weights_;
  AxisWeights x_{};
  AxisWeights y_{};
  Array<double> cells_;
};

// Its two buffers serve every tile and metric.
class MetricFetcher {
 public:
  MetricFetcher(Device& device, const TerrainTarget& target, double peak, const Window& largest)
      : device_(device),
        target_(target),
        request_(target.job.request(peak)),
        scales_(device, largest.rows),
        out_(device, cells_in(largest) * sizeof(double)) {}

  void fetch(const Window& tile, const DeviceArray<double>& coefficients, Call& call) {
    std::vector<RowScale> scales(tile.rows);
    target_.job.scale_rows(tile.row, scales);
    scales_.upload(scales);
    for (size_t i = 0; i < target_.outputs.size(); ++i) {
      const TerrainLayer& layer = target_.job.layers[i];
      const TerrainOutput output = target_.outputs[i];
      request_.wanted = set_of(layer.metric);
      device_.run(MetricArguments{coefficients.get(), scales_.get(), out_.get(), output.is_double, request_,
                                  target_.job.finish(layer), static_cast<uint32_t>(tile.rows),
                                  static_cast<uint32_t>(tile.columns)});
      const size_t bytes = output.cell_bytes();
      out_.download_rows(static_cast<std::byte*>(target_.at(output, tile.row, tile.column).data), tile.rows,
                         bytes * tile.columns, bytes * target_.window.columns);
    }
    call.add_candidates(cells_in(tile), cells_in(tile));
    done_ += cells_in(tile);
    call.next_stage(static_cast<double>(done_) / static_cast<double>(cells_in(target_.window)));
    call.advance(1);
  }

 private:
  Device& device_;
  const TerrainTarget& target_;
  MetricRequest request_;
  DeviceArray<RowScale> scales_;
  DeviceArray<std::byte> out_;
  size_t done_ = 0;
};

}  // namespace

uint64_t device_work(const TerrainJob& job, const Window& window) {
  return job.settings.method == FitMethod::kWavelet ? cells_in(window) * (job.halo_x + job.halo_y) : 0;
}

void compute_fitted_layers_on(Device& device, const Heights& heights, const TerrainTarget& target,
                              double peak, Call& call) {
  const std::vector<Window> tiles = cut_into_tiles(target.window, target.job, budget_of(device, call));
  if (tiles.empty()) return;
  TileFitter fitter(device, heights, target.job, tiles[0]);
  MetricFetcher fetcher(device, target, peak, tiles[0]);
  const DeviceArray<double> coefficients(device, kCoefficients * cells_in(tiles[0]));
  for (const Window& tile : tiles) {
    fitter.fit(tile, coefficients, call);
    fetcher.fetch(tile, coefficients, call);
  }
}

DeviceFit::DeviceFit(Device& device, const Heights& heights, const TerrainJob& job, Call& call)
    : device_(device.shared_from_this()) {
  const std::vector<Window> windows =
      cut_into_tiles({0, 0, job.grid.rows, job.grid.columns}, job, budget_of(device, call));
  if (windows.empty()) return;
  TileFitter fitter(device, heights, job, windows[0]);
  const DeviceArray<double> passing(device, kCoefficients * cells_in(windows[0]));
  const uint64_t room = device.spare_bytes() / 2;
  uint64_t bytes = 0;
  for (const Window& window : windows) {
    Tile& tile = tiles_.emplace_back(Tile{window});
    const size_t values = kCoefficients * cells_in(window);
    const bool stays = (bytes += values * sizeof(double)) <= room;
    if (stays) tile.on_device = {device, values};
    call.next_stage(static_cast<double>(tiles_.size()) / static_cast<double>(windows.size()));
    fitter.fit(window, stays ? tile.on_device : passing, call);
    if (!stays) passing.download({tile.on_host.extend(values), values});
    call.add_candidates(cells_in(window), cells_in(window));
  }
  device.download(0, nullptr, nullptr, {});  // waits, since another thread may ask for the metrics
}

void DeviceFit::compute(const TerrainTarget& target, double peak, Call& call) const {
  if (tiles_.empty()) return;
  MetricFetcher fetcher(*device_, target, peak, tiles_[0].window);
  const DeviceArray<double> passing(
      *device_, tiles_.back().on_host.empty() ? 0 : kCoefficients * cells_in(tiles_[0].window));
  for (const Tile& tile : tiles_) {
    passing.upload(tile.on_host);
    fetcher.fetch(tile.window, tile.on_host.empty() ? tile.on_device : passing, call);
  }
}

void DeviceFit::fetch(CoefficientRows planes) const {
  Array<double> fetched;
  for (const Tile& tile : tiles_) {
    const Window& window = tile.window;
    fetched.resize(kCoefficients * cells_in(window));
    if (tile.on_host.empty()) {
      tile.on_device.download(fetched);
    } else {
      std::ranges::copy(tile.on_host, fetched.data());
    }
    CoefficientRows{fetched.data(), window.columns, cells_in(window)}.copy_to(
        planes.from(window.row, window.column), window.rows, window.columns);
  }
}

}  // namespace tacheo
