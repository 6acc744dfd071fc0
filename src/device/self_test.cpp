#include "device/self_test.hpp"

#include <algorithm>
#include <vector>

#include "device/predicates.hpp"
#include "device/proximity.hpp"
#include "device/terrain.hpp"
#include "proximity/dense.hpp"
#include "runtime/cached.hpp"

namespace tacheo {
namespace {

constexpr size_t kSide = 12;

struct Outcome {
  std::weak_ptr<Device> device;
  SelfTestResult result;
};

// Thirds and sevenths round, so a fused or reordered operation would show.
std::vector<Point> awkward_points() {
  std::vector<Point> points(kSide * kSide);
  for (size_t i = 0; i < points.size(); ++i)
    points[i] = {static_cast<double>(i % 13) / 3, static_cast<double>(i % 29) / 7};
  return points;
}

bool distances_agree(Device& device, const LayerView& points, Call& call) {
  std::vector<double> expected(points.rows * points.rows);
  std::vector<double> actual(expected.size());
  fill_distances(points, points, expected.data(), call);
  fill_distances_on(device, points, points, actual.data(), call);
  return actual == expected;
}

bool locations_agree(Device& device, const IndexedLayer& points, Call& call) {
  const std::string name = "self-test";
  Layer rows;
  RowWriter writer(rows, name, 0);
  writer.open(GeometryType::kPolygon);
  std::ranges::copy(std::array<Point, 4>{{{0, 0}, {4, 0}, {7.0 / 3, 3}, {0, 0}}}, writer.path(4));
  writer.close();
  index_rows(rows, name, 0);
  const IndexedLayer triangle(std::move(rows));
  const PairTest test({Predicate::kWithin}, 1);
  std::array<bool, kSide * kSide> expected{};
  std::array<bool, kSide * kSide> actual{};
  evaluate_rows({points.view}, {triangle.view}, expected.size(), test, expected.data(), call);
  evaluate_rows_on(device, points, triangle, actual.size(), test, actual.data(), call);
  return actual == expected;
}

bool fits_agree(Device& device, const std::vector<Point>& points, Call& call) {
  const Window whole{0, 0, kSide, kSide};
  const Heights heights{{points.data(), 2 * kSide, 2}, ValueType::kFloat64, whole};
  const TerrainJob job({kSide, kSide}, {.half_width = 2}, {{Metric::kMeanCurvature}});
  std::array<std::array<double, kSide * kSide>, 2> results{};
  const std::array<TerrainOutput, 2> outputs{{{results[0].data(), true}, {results[1].data(), true}}};
  compute_fitted_layers(heights, {job, whole, {&outputs[0], 1}}, 0, call);
  compute_fitted_layers_on(device, heights, {job, whole, {&outputs[1], 1}}, 0, call);
  return std::ranges::equal(results[0], results[1], [](double a, double b) {
    return std::isnan(a) ? std::isnan(b) : std::fabs(a - b) < 1e-9;
  });
}

SelfTestResult run_self_test(Device& device) {
  const Options options{.backend = Backend::kCpu, .threads = 1};
  Call call("self-test", options, 0);
  const std::vector<Point> coordinates = awkward_points();
  const IndexedLayer points(
      borrow_points(Coordinates::of(coordinates.data()), coordinates.size(), "self-test", call));
  try {
    const bool agrees = distances_agree(device, points.view, call) &&
                        (!device.has(Kernel::kTestRows) || locations_agree(device, points, call)) &&
                        (!device.has(Kernel::kFit) || fits_agree(device, coordinates, call));
    if (agrees) return {};
    return std::unexpected("the device failed its self-test");
  } catch (const DeviceError& error) {
    return std::unexpected(std::string("in its self-test, ") + error.what());
  }
}

}  // namespace

SelfTestResult run_self_test_once(Device& device) {
  static auto* const outcomes = new std::array<Cached<Outcome>, std::to_underlying(Backend::kVulkan) + 1>;
  const Cached<Outcome>& slot = (*outcomes)[std::to_underlying(device.backend())];
  auto outcome = slot.get();
  if (!outcome || outcome->device.lock().get() != &device) {
    outcome = slot.set(std::make_shared<Outcome>(Outcome{device.weak_from_this(), run_self_test(device)}));
  }
  return outcome->result;
}

}  // namespace tacheo
