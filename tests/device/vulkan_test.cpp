// The Vulkan module, on whatever device there is. In CI that is Mesa's software one, under the validation
// layers.
#include <fstream>
#include <sstream>

#include "device/dispatch.hpp"
#include "device/expect_parity.hpp"
#include "device/proximity.hpp"
#include "runtime/library.hpp"

#ifdef __linux__
namespace {
bool device_is_lost = false;
}

// Stands between the module and the Vulkan loader.
extern "C" TACHEO_MODULE_EXPORT int vkQueueSubmit(void* queue, uint32_t count, const void* submissions,
                                                  void* fence) {
  constexpr int kDeviceLost = -4;
  static const auto real =
      tacheo::Library::load("libvulkan.so.1").value().find<decltype(vkQueueSubmit)>("vkQueueSubmit");
  return device_is_lost ? kDeviceLost : real(queue, count, submissions, fence);
}
#endif

namespace tacheo::testing {
namespace {

#ifdef __APPLE__
constexpr Backend kBackend = Backend::kMetal;
#else
constexpr Backend kBackend = Backend::kVulkan;
#endif

TEST(Vulkan, PassesTheParitySuite) {
  expect_parity(kBackend, 500, Options().tile_bytes);
  expect_parity(kBackend, 60, 6000);
  expect_parity(kBackend, 12, 49);
}

TEST(Vulkan, SettlesOrdinaryPairsAndCountsTheRest) {
  case_named("distance, projected", 300).compute({.backend = kBackend});
  EXPECT_EQ(events().back().settled_on_device, 300U * 200);
  case_named("distance, mixed magnitudes", 300).compute({.backend = kBackend});
  EXPECT_GT(events().back().settled_on_host, 1000U);
}

TEST(Vulkan, KeepsEachCommandWithinMetalsLimit) {
  static const std::shared_ptr<Device> real = open_device(kBackend).device;
  ASSERT_TRUE(real);
  static uint64_t most = 0;
  TacheoDevice limited = real->info();
  limited.max_items = 65536;
  limited.close = [](void*) {};
  limited.run = [](void* context, int32_t lane, int32_t kernel, void* arguments) {
    KernelList<DistanceArguments>::visit(
        kernel, arguments, [](auto& in) { most = std::max<uint64_t>(most, in.rows * in.columns); });
    KernelList<RunArguments>::visit(
        kernel, arguments, [](auto& in) { most = std::max<uint64_t>(most, in.query_count * in.slots); });
    KernelList<FilterArguments>::visit(kernel, arguments,
                                       [](auto& in) { most = std::max<uint64_t>(most, in.count); });
    return real->info().run(context, lane, kernel, arguments);
  };
  const auto device = std::make_shared<Device>(limited, kBackend);
  Random random(1);
  const Geometries few = points_of(uniform_points(400, random));
  const Geometries many = points_of(uniform_points(50000, random));
  const Options options;
  Call call("test", options, 0);
  Array<double> distances(size_t{400} * 400);
  fill_distances_on(*device, few.data().view, few.data().view, distances.data(), call);
  Matches matches;
  with_near_pairs_on(*device, many.data(), many.data(), 0.004, call, [&](const PairStream& pairs) {
    matches = list_pairs(pairs, 50000, 50000, OutputLimit({}), call);
  });
  EXPECT_EQ(most, 65536U);
  EXPECT_TRUE(std::ranges::equal(distances, distance(few, few)));
  EXPECT_TRUE(rows_in(matches) == rows_in(within_distance(many, many, 0.004)));
}

#ifdef __linux__
std::string contents_of(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

TEST(Vulkan, RunsUnderTheValidationLayers) {
  ASSERT_TRUE(open_device(kBackend).device);
  EXPECT_HAS(contents_of("/proc/self/maps"), "khronos_validation");
}

TEST(Vulkan, SaysWhyMetalIsUnavailable) { EXPECT_HAS(open_device(Backend::kMetal).reason, "MoltenVK"); }

TEST(Vulkan, ALostDeviceIsAnErrorOrAFallbackAndTheNextCallWorks) {
  const ParityCase test = case_named("radius, lattice", 40);
  const Answer expected = test.compute({.backend = Backend::kCpu});
  device_is_lost = true;
  EXPECT_HAS(error_of<BackendError>([&] { test.compute({.backend = kBackend}); }), "device was lost");
  device_is_lost = false;
  EXPECT_EQ(test.compute({.backend = kBackend}), expected);
  if (open_device(Backend::kCuda).device) return;  // `gpu` would take that
  treat_any_device_as_gpu(true);
  test.compute({.backend = Backend::kGpu});
  device_is_lost = true;
  EXPECT_EQ(test.compute({.backend = Backend::kGpu}), expected);
  EXPECT_HAS(events().back().reason, "device was lost");
  device_is_lost = false;
  treat_any_device_as_gpu(false);
}

TEST(Vulkan, AMissingLoaderIsNamed) {
  std::string module = contents_of(own_binary().parent_path() / "../lib/tacheo" / module_file_name(kBackend));
  module.replace(module.find("libvulkan.so.1"), 14, "libvulkan.so.0");
  const std::string path = ::testing::TempDir() + "tacheo_without_loader.so";
  std::ofstream(path, std::ios::binary) << module;
  setenv("TACHEO_VULKAN_MODULE", path.c_str(), 1);
  forget_device(kBackend);
  EXPECT_HAS(open_device(kBackend).reason, "the Vulkan loader: libvulkan.so.0");
  unsetenv("TACHEO_VULKAN_MODULE");
  forget_device(kBackend);
  std::filesystem::remove(path);
}
#endif

}  // namespace
}  // namespace tacheo::testing
