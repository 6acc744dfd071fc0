// Radius search on a device. The strips that the CPU uses go to the device as a sorted index if they fit
// the budget; if not, the host finds the runs and the device scans them tile by tile.
#include <mutex>
#include <optional>

#include "device/proximity.hpp"
#include "device/waves.hpp"
#include "index/strips.hpp"

namespace tacheo {
namespace {

// A kept pair, and as much again for the compaction's own use.
constexpr uint64_t kBytesPerCandidate = 2 * sizeof(RowPair);
constexpr uint64_t kLargestScanSide = 1024;

Coordinates points_of(const Strips& strips) { return {strips.along.data(), strips.across.data(), 1}; }

// The most strips that any window of this width can touch.
uint32_t most_strips(const std::vector<double>& cuts, double reach) {
  size_t most = 0;
  for (size_t first = 0, last = 0; first < cuts.size(); ++first) {
    const Box window = Box::of({0, cuts[first]}).grown(2 * reach).grown(0x1p-50 * std::fabs(cuts[first]));
    while (last < cuts.size() && cuts[last] <= window.max_y) ++last;
    most = std::max(most, last - first);
  }
  return static_cast<uint32_t>(most + 1);
}

class DeviceRadius {
 public:
  DeviceRadius(Device& device, const Strips& queries, const Strips& targets, double dist, Call& call)
      : device_(device), queries_(queries), targets_(targets), call_(call) {
    filter_.test = RadiusTest::of(dist);
    filter_.reach = Box::of({0, 0}).grown(dist).max_x;
    filter_.slots = most_strips(targets.cuts, filter_.reach);
    const uint64_t budget = budget_of(device, call);
    const uint64_t query_count = queries.starts.back();
    const uint64_t target_count = targets.starts.back();
    const uint64_t index_bytes =
        target_count * sizeof(Point) + targets.starts.size() * (sizeof(double) + sizeof(uint32_t));
    const uint64_t query_bytes = sizeof(Point) + filter_.slots * (WavePlan::kBytesPerRun + sizeof(uint32_t));
    if (index_bytes + 64 * query_bytes <= budget / 4 * 3) {
      const uint64_t half = (budget - index_bytes) / 2;
      batch_ = items_within(device, half, query_bytes,
                            std::min(query_count, device.info().max_items / filter_.slots));
      wave_ = items_within(device, half, kBytesPerCandidate, query_count * target_count);
      upload_index();
    } else {
      const auto side = static_cast<uint64_t>(std::sqrt(static_cast<double>(
          items_within(device, budget, 2 * sizeof(Point) + kBytesPerCandidate, kMaxWave))));
      batch_ = static_cast<uint32_t>(std::min(side, kLargestScanSide));
      wave_ = batch_ * batch_;
      target_points_ = {device, batch_};
    }
    query_points_ = {device, batch_};
    kept_ = {device, wave_};
    filter_.queries = query_points_.get();
    filter_.targets = target_points_.get();
    filter_.kept = kept_.get();
  }

  size_t batch() const { return batch_; }

  void produce(const Block& block, PairSink& sink) {
    const std::lock_guard lock(mutex_);
    if (plan_) return search_index(*plan_, block, sink);
    queries_.for_each_part(block.first, block.last,
                           [&](size_t, size_t first, size_t last) { scan(first, last, sink); });
  }

 private:
  void upload_index() {
    target_points_ = {device_, targets_.starts.back()};
    upload_points(points_of(targets_), targets_.starts.back(), target_points_, scratch_);
    cuts_ = {device_, targets_.cuts};
    strip_starts_ = {device_, targets_.starts};
    run_starts_ = {device_, size_t{batch_} * filter_.slots};
    filter_.run_starts = run_starts_.get();
    filter_.run_ends = plan_.emplace(device_, size_t{batch_} * filter_.slots).ends.get();
  }

  void search_index(WavePlan& plan, const Block& block, PairSink& sink) {
    const auto count = static_cast<uint32_t>(block.size());
    upload_points(points_of(queries_).from(block.first), count, query_points_, scratch_);
    device_.run(RunArguments{query_points_.get(), target_points_.get(), cuts_.get(), strip_starts_.get(),
                             run_starts_.get(), plan.sizes.get(), filter_.reach, count,
                             static_cast<uint32_t>(targets_.cuts.size()), filter_.slots});
    filter_.run_count = count * filter_.slots;
    plan.for_each_wave(filter_.run_count, wave_,
                       [&](uint64_t first, uint32_t size) { filter(first, size, block.first, 0, sink); });
  }

  void scan(size_t first, size_t last, PairSink& sink) {
    upload_points(points_of(queries_).from(first), last - first, query_points_, scratch_);
    const Box window = queries_.box_of(first, last).grown(filter_.test.dist);
    for (size_t strip = targets_.strip_of(window.min_y); strip <= targets_.strip_of(window.max_y); ++strip) {
      const double* const along = targets_.along.data();
      const double* const end = along + targets_.starts[strip + 1];
      const size_t run_end = std::upper_bound(along + targets_.starts[strip], end, window.max_x) - along;
      for (size_t tile = std::lower_bound(along + targets_.starts[strip], end, window.min_x) - along;
           tile < run_end; tile += batch_) {
        Workers::checkpoint();
        filter_.target_count = static_cast<uint32_t>(std::min<size_t>(batch_, run_end - tile));
        upload_points(points_of(targets_).from(tile), filter_.target_count, target_points_, scratch_);
        filter(0, static_cast<uint32_t>(last - first) * filter_.target_count, first, tile, sink);
      }
    }
  }

  void filter(uint64_t first, uint32_t count, size_t first_query, size_t first_target, PairSink& sink) {
    filter_.first = first;
    filter_.count = count;
    places_.resize(device_.run(filter_).kept_count);
    kept_.download(places_);
    const bool is_final = device_.info().has_doubles != 0;
    call_.add_candidates(count, is_final ? count : count - places_.size());
    for (const RowPair place : places_) {
      const size_t query = first_query + place.left;
      const size_t target = first_target + place.right;
      if (is_final || filter_.test(points_of(queries_)[query], points_of(targets_)[target])) {
        sink.push(
            {static_cast<uint32_t>(queries_.rows[query]), static_cast<uint32_t>(targets_.rows[target])});
      }
    }
  }

  Device& device_;
  const Strips& queries_;
  const Strips& targets_;
  Call& call_;
  uint32_t batch_ = 1;
  uint32_t wave_ = 1;
  FilterArguments filter_{};
  DeviceArray<Point> query_points_;
  DeviceArray<Point> target_points_;
  DeviceArray<double> cuts_;
  DeviceArray<uint32_t> strip_starts_;
  DeviceArray<uint32_t> run_starts_;
  DeviceArray<RowPair> kept_;
  std::optional<WavePlan> plan_;  // set when the index is on the device
  std::vector<Point> scratch_;
  std::vector<RowPair> places_;
  std::mutex mutex_;
};

}  // namespace

void with_near_pairs_on(Device& device, const IndexedLayer& x, const IndexedLayer& y, double dist, Call& call,
                        FunctionRef<void(const PairStream&)> use) {
  const auto [queries, targets] = Strips::for_search(x, y, dist, call);
  DeviceRadius search(device, *queries, *targets, dist, call);
  const auto produce = [&](const Block& block, PairSink& sink) { search.produce(block, sink); };
  use({targets->starts.back() == 0 ? 0 : queries->starts.back(), search.batch(), produce, true, false});
}

}  // namespace tacheo
