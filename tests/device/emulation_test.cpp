// The CUDA pipeline, built for the host and loaded as TACHEO_CUDA_MODULE.
#include <set>

#include "device/dispatch.hpp"
#include "device/emulation/control.hpp"
#include "device/expect_parity.hpp"
#include "runtime/library.hpp"

namespace tacheo::testing {
namespace {

class Emulation : public ::testing::Test {
 protected:
  void SetUp() override {
    const char* module = std::getenv("TACHEO_CUDA_MODULE");
    if (!module) GTEST_SKIP() << "ctest runs these with the host build of the CUDA module";
    control = Library::load(module).value().find<EmulationControl*()>("tacheo_emulation_control")();
    forget_device(Backend::kCuda);
  }
  void TearDown() override {
    treat_any_device_as_gpu(false);
    EXPECT_EQ(control ? control->live_bytes.load() : 0, 0);
  }

  EmulationControl* control = nullptr;
};

TEST_F(Emulation, PassesTheParitySuite) {
  expect_parity(Backend::kCuda, 150, Options().tile_bytes);
  expect_parity(Backend::kCuda, 90, 6000);
  expect_parity(Backend::kCuda, 24, 49);
}

TEST_F(Emulation, StaysWithinTileBytes) {
  for (const char* name : {"distance, projected", "radius, projected", "radius, lattice"}) {
    for (const int64_t tile_bytes : {49, 100, 1000, 8000, 100000}) {
      control->peak_bytes = 0;
      case_named(name, 100).compute(
          {.backend = Backend::kCuda, .tile_bytes = static_cast<uint64_t>(tile_bytes)});
      EXPECT_LE(control->peak_bytes, tile_bytes) << name;
    }
  }
}

TEST_F(Emulation, IsNeverTakenForAGpu) {
  const ParityCase test = case_named("distance, lattice", 9);
  test.compute({.backend = Backend::kGpu});
  EXPECT_HAS(events().back().reason, "is not a GPU");
  test.compute({.backend = Backend::kCuda});
  EXPECT_EQ(events().back().ran_on, "emulation");
}

TEST_F(Emulation, CountsWhatTheHostSettles) {
  case_named("touches, near an edge", 50).compute({.backend = Backend::kCuda});
  EXPECT_EQ(events().back().settled_on_device, 50U);
  case_named("join touches, beyond the device's range", 50).compute({.backend = Backend::kCuda});
  EXPECT_GT(events().back().settled_on_host, 30U);
}

TEST_F(Emulation, RefusesAnUnsupportedPairOnlyAmongTheCandidates) {
  const Geometries line = single(GeometryType::kLineString, {{{0, 0}, {2, 2}}});
  const Geometries far = single(GeometryType::kLineString, {{{5, 5}, {6, 6}}});
  const Options cuda{.backend = Backend::kCuda};
  EXPECT_HAS(error_of<BackendError>([&] { join(line, line, {Predicate::kCovers}, cuda); }),
             "unsupported geometry pair");
  EXPECT_TRUE(join(line, far, {Predicate::kCovers}, cuda).indices.empty());
  treat_any_device_as_gpu(true);
  EXPECT_TRUE(evaluate(line, line, {Predicate::kCovers}, {.backend = Backend::kGpu})[0]);
  EXPECT_TRUE(events().back().fallback);
}

TEST_F(Emulation, KeepsALayerOnTheDevice) {
  const ParityCase test = case_named("within, points first", 50);
  test.compute({.backend = Backend::kCuda});
  const int64_t uploaded = control->uploaded_bytes;
  test.compute({.backend = Backend::kCuda});
  EXPECT_EQ(control->uploaded_bytes, uploaded);
}

TEST_F(Emulation, FitsTileByTileWhenTheDeviceIsFull) {
  const int64_t free_bytes = control->free_bytes.exchange(100000);
  const ParityCase test = case_named("kept fit, W = 4", 300);
  control->peak_bytes = 0;
  EXPECT_TRUE(test.agrees(test.compute({.backend = Backend::kCuda, .tile_bytes = 40000}),
                          test.compute({.backend = Backend::kCpu})));
  EXPECT_LE(control->peak_bytes, 100000);
  control->free_bytes = free_bytes;
}

TEST_F(Emulation, AWrongDeviceFailsItsSelfTest) {
  treat_any_device_as_gpu(true);
  control->corrupts_downloads = true;
  const ParityCase test = case_named("distance, lattice", 9);
  for (const Backend backend : {Backend::kAuto, Backend::kGpu}) {
    EXPECT_TRUE(test.agrees(test.compute({.backend = backend}), test.compute({.backend = Backend::kCpu})));
  }
  EXPECT_HAS(events().end()[-1].reason + events().end()[-2].reason, "self-test");
  control->corrupts_downloads = false;
}

TEST_F(Emulation, SurvivesAFailureAtEveryStep) {
  treat_any_device_as_gpu(true);
  std::set<Kernel> tried;
  const ParityCase warm_up = case_named("distance, lattice", 3);
  for (const ParityCase& test : parity_cases(12)) {
    if (!tried.insert(test.kernel).second) continue;
    const Answer expected = test.compute({.backend = Backend::kCpu});
    for (const Backend backend : {Backend::kCuda, Backend::kGpu, Backend::kAuto}) {
      for (int64_t step = 0;; ++step) {
        SCOPED_TRACE(test.name + ", " + name_of(backend) + ", step " + std::to_string(step));
        forget_device(Backend::kCuda);
        warm_up.compute({.backend = backend});
        events(true);
        control->failing_step = control->steps + step;
        Answer actual = expected;
        const std::string error =
            error_of<BackendError>([&] { actual = test.compute({.backend = backend, .tile_bytes = 2000}); });
        const bool failed = control->failing_step.exchange(-1) < control->steps;
        const std::vector<Event> log = events();
        ASSERT_TRUE(test.agrees(actual, expected));
        ASSERT_EQ(error.contains("injected failure"), failed && backend == Backend::kCuda) << error;
        ASSERT_EQ(std::ranges::any_of(log, &Event::fallback), failed && backend != Backend::kCuda);
        if (!failed) break;
      }
    }
  }
}

}  // namespace
}  // namespace tacheo::testing
