// Checks each device back end against the CPU and times it, then times the CPU by thread count.
#include <chrono>
#include <numbers>
#include <print>

#include "cpp/inputs.hpp"
#include "device/loader.hpp"
#include "device/parity.hpp"

namespace tacheo::testing {
namespace {

// Each run starts from coordinates in host memory, so it includes the index builds and the transfers.
using Work = std::function<void(const Options&)>;

struct Benchmark {
  const char* name;
  Kernel kernel;
  size_t full_size;
  double bytes_per_item;  // that the kernels must at least read and write; 0 if that is no bound
  std::function<Work(size_t item_count)> prepare;
};

// The minimum over `repeat_count` runs.
double measure_milliseconds(const std::function<void()>& work, int repeat_count = 3) {
  double best = kInfinity;
  for (; repeat_count > 0; --repeat_count) {
    const auto start = std::chrono::steady_clock::now();
    work();
    best = std::min(
        best, std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

double measure_kernel_milliseconds(Device& device, const std::function<void()>& work) {
  device.kernel_seconds = 0;
  work();
  return 1e3 * device.kernel_seconds.exchange(-1);
}

size_t get_side_length(size_t item_count) {
  return static_cast<size_t>(std::sqrt(static_cast<double>(item_count)));
}

// Calls query(points, options) on a new Geometries of uniform points.
template <class Query>
Work make_point_work(size_t point_count, Query query) {
  Random random(point_count);
  return [query,
          points = std::make_shared<Points>(uniform_points(point_count, random))](const Options& options) {
    query(Geometries::points(Coordinates::of(points->data()), points->size(), nullptr, "points", options),
          options);
  };
}

Geometries make_discs() {
  return rows_of(900, [](size_t row, RowWriter& writer) {
    const auto cell = std::div(static_cast<int>(row), 30);
    Points ring;
    for (int i = 0; i <= 200; ++i) {
      const double angle = i % 200 * std::numbers::pi / 100;
      ring.push_back(
          {(cell.rem + 0.5 + std::cos(angle) / 2) / 30, (cell.quot + 0.5 + std::sin(angle) / 2) / 30});
    }
    write_paths(writer, GeometryType::kPolygon, {ring});
  });
}

Work make_terrain_work(size_t cell_count, const TerrainSettings& settings) {
  const size_t side = get_side_length(cell_count);
  const auto values = std::make_shared<std::vector<float>>(2 * side * side);
  for (size_t i = 0; i < side * side; ++i) (*values)[i] = static_cast<float>(i * i % 1009);
  return [=, plan = TerrainPlan({side, side}, settings, {{Metric::kSlope}})](const Options& options) {
    const Window whole{0, 0, side, side};
    const TerrainOutput output{values->data() + side * side};
    plan.compute({{values->data(), static_cast<ptrdiff_t>(side)}, ValueType::kFloat32, whole}, whole,
                 {&output, 1}, options);
  };
}

std::vector<Benchmark> list_benchmarks() {
  constexpr size_t kCellCount = size_t{8192} * 8192;
  return {{"distance (pairs)", Kernel::kDistances, 64'000'000, 8,
           [](size_t pair_count) {
             return make_point_work(
                 get_side_length(pair_count),
                 [](const Geometries& x, const Options& options) { distance(x, x, options); });
           }},
          {"radius (points)", Kernel::kFilterPoints, 4'000'000, 0,
           [](size_t row_count) {
             const double dist = std::sqrt(16 / std::numbers::pi / static_cast<double>(row_count));
             return make_point_work(row_count, [dist](const Geometries& x, const Options& options) {
               within_distance(x, x, dist, options);
             });
           }},
          {"nearest (points)", Kernel::kNone, 4'000'000, 0,
           [](size_t row_count) {
             return make_point_work(row_count, [](const Geometries& x, const Options& options) {
               nearest(x, x, {.skip_own_row = true}, options);
             });
           }},
          {"point join (points)", Kernel::kTestCandidates, 16'000'000, 0,
           [](size_t row_count) {
             return make_point_work(row_count, [](const Geometries& x, const Options& options) {
               join(x, make_discs(), {}, options);
             });
           }},
          {"slope, W = 1 (cells)", Kernel::kFit, kCellCount, 8,
           [](size_t cell_count) { return make_terrain_work(cell_count, {}); }},
          {"slope, W = 35 (cells)", Kernel::kFit, kCellCount, 8,
           [](size_t cell_count) { return make_terrain_work(cell_count, {.half_width = 35}); }},
          {"wavelet of 70 (cells)", Kernel::kFit, kCellCount, 8, [](size_t cell_count) {
             return make_terrain_work(cell_count, {.method = FitMethod::kWavelet, .wavelength = 70});
           }}};
}

bool check_parity(const Device& device) {
  int passed_count = 0;
  int failed_count = 0;
  for (const auto& [size, tile_bytes] :
       {std::pair<size_t, uint64_t>{600, Options().tile_bytes}, {90, 6000}, {12, 49}}) {
    for (const ParityCase& test : parity_cases(size)) {
      if (!device.has(test.kernel)) continue;
      const Answer expected = test.compute({.backend = Backend::kCpu});
      const bool agrees =
          test.agrees(test.compute({.backend = device.backend(), .tile_bytes = tile_bytes}), expected);
      ++(agrees ? passed_count : failed_count);
      const Event event = events(true).back();
      if (agrees && (size < 600 || test.kernel > Kernel::kFilterPoints)) continue;
      std::println("  {:32} {:5} {:9} pairs resolved on the device, {:7} on the host", test.name,
                   agrees ? "same" : "WRONG", event.settled_on_device, event.settled_on_host);
    }
  }
  std::println("parity: {} passed, {} failed", passed_count, failed_count);
  return failed_count == 0;
}

// In bytes per millisecond, reads and writes together; 0 for a device without the kernel.
double measure_copy_bandwidth(Device& device) {
  if (!device.has(Kernel::kCopy)) return 0;
  constexpr size_t kValueCount = size_t{1} << 25;
  const DeviceArray<double> from(device, kValueCount);
  const DeviceArray<double> to(device, kValueCount);
  const auto copy = [&] { device.run(CopyArguments{from.get(), to.get(), kValueCount}); };
  measure_kernel_milliseconds(device, copy);
  return 2 * sizeof(double) * kValueCount / measure_kernel_milliseconds(device, copy);
}

void print_device_times(Device& device) {
  const double bandwidth = measure_copy_bandwidth(device);
  if (bandwidth > 0) std::println("copy bandwidth: {:.0f} GB/s", bandwidth / 1e6);
  std::println("{:24}{:>10}{:>10}{:>10}{:>11}{:>11}{:>9}{:>12}", "job", "size", "first ms", "warm ms",
               "kernel ms", "bandwidth", "CPU ms", "wins from");
  const Options on_device{.backend = device.backend()};
  const Options on_cpu{.backend = Backend::kCpu};
  for (const Benchmark& job : list_benchmarks()) {
    if (!device.has(job.kernel)) continue;
    const size_t size = job.full_size / (device.info().kind == kTacheoGpu ? 1 : 64);
    const Work work = job.prepare(size);
    const double first = measure_milliseconds([&] { work(on_device); }, 1);
    const double warm = measure_milliseconds([&] { work(on_device); });
    const double kernels = measure_kernel_milliseconds(device, [&] { work(on_device); });
    std::string crossover = "never";
    for (size_t item_count = size; item_count >= 1000; item_count /= 4) {
      const Work smaller = job.prepare(item_count);
      if (measure_milliseconds([&] { smaller(on_device); }) >= measure_milliseconds([&] { smaller(on_cpu); }))
        break;
      crossover = std::to_string(item_count);
    }
    const double share = job.bytes_per_item * static_cast<double>(size) / kernels / bandwidth;
    std::println("{:24}{:10}{:10.1f}{:10.1f}{:11.2f}{:>11}{:9.1f}{:>12}", job.name, size, first, warm,
                 kernels, share > 0 && bandwidth > 0 ? std::format("{:.0f}%", 100 * share) : "-",
                 measure_milliseconds([&] { work(on_cpu); }), crossover);
  }
}

bool check_backend(Backend backend) {
  Opened opened;
  const double start_up = measure_milliseconds([&] { opened = open_device(backend); }, 1);
  if (!opened.device) {
    std::println("\n{}: not run; {}", name_of(backend), opened.reason);
    return true;
  }
  const TacheoDevice& info = opened.device->info();
  std::println("\n{}: {}{}, opened in {:.0f} ms", name_of(backend), info.name,
               info.kind == kTacheoGpu ? "" : " (not a GPU)", start_up);
  if (!check_parity(*opened.device)) return false;
  print_device_times(*opened.device);
  return true;
}

void print_cpu_scaling() {
  std::println("\ncpu: {}; milliseconds, and the speedup over one thread", backends()[0].device);
  for (const Benchmark& job : list_benchmarks()) {
    const Work work = job.prepare(job.full_size);
    std::print("{:24}", job.name);
    double serial = 0;
    for (int thread_count = 1; thread_count <= default_threads(); thread_count *= 2) {
      const double time =
          measure_milliseconds([&] { work({.backend = Backend::kCpu, .threads = thread_count}); });
      if (thread_count == 1) serial = time;
      std::print("{:4}:{:7.1f} ({:4.1f}x)", thread_count, time, serial / time);
    }
    std::println();
  }
}

}  // namespace
}  // namespace tacheo::testing

int main() {
  using tacheo::Backend;
  try {
    bool passed = true;
    for (const Backend backend : {Backend::kCuda, Backend::kMetal, Backend::kVulkan})
      passed &= tacheo::testing::check_backend(backend);
    tacheo::testing::print_cpu_scaling();
    return passed ? 0 : 1;
  } catch (const std::exception& error) {
    std::fputs("FAILED: ", stdout);
    std::puts(error.what());
    return 1;
  }
}
