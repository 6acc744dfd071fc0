#include "device/loader.hpp"

#include <array>
#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <vector>

#include "runtime/cached.hpp"
#include "runtime/library.hpp"

namespace tacheo {
namespace {

namespace fs = std::filesystem;

struct Registry {
  std::array<Cached<Opened>, 3> opened;
  Cached<std::vector<fs::path>> folders;
  std::atomic<int> loaded_in{-1};  // the fork generation that first loaded a module
};

Registry& registry() {
  static auto* const instance = new Registry;  // never destroyed: at exit the drivers may be gone already
  return *instance;
}

Cached<Opened>& slot_of(Backend backend) {
  return registry().opened[std::to_underlying(backend) - std::to_underlying(Backend::kCuda)];
}

std::string module_of(Backend backend) { return backend == Backend::kCuda ? "cuda" : "vulkan"; }

fs::path find_module(Backend backend) {
  const char* chosen = std::getenv(backend == Backend::kCuda ? "TACHEO_CUDA_MODULE" : "TACHEO_VULKAN_MODULE");
  if (chosen && *chosen) return fs::absolute(chosen);
  const auto added = registry().folders.get();
  std::vector<fs::path> folders = added ? *added : std::vector<fs::path>();
  const fs::path own = own_binary().parent_path();
  folders.insert(folders.end(), {own, own.parent_path() / "lib" / "tacheo"});
  for (const fs::path& folder : folders) {
    std::error_code ignored;
    if (fs::exists(folder / module_file_name(backend), ignored)) return folder / module_file_name(backend);
  }
  return {};
}

Opened load(Backend backend) {
  const fs::path path = find_module(backend);
  if (path.empty()) return {false, nullptr, "not built: there is no " + module_file_name(backend)};
  if (int first = -1;
      !registry().loaded_in.compare_exchange_strong(first, fork_generation()) && first != fork_generation()) {
    return {true, nullptr, "the parent process loaded a GPU driver before it forked"};
  }
  const auto library = Library::load(path);
  if (!library) {
    return {true, nullptr,
            (backend == Backend::kCuda ? "cannot load its module: "
                                       : "cannot load its module or the Vulkan loader: ") +
                library.error()};
  }
  const auto marker = library->find<decltype(tacheo_module_marker)>("tacheo_module_marker");
  const auto open = library->find<decltype(tacheo_module_open)>("tacheo_module_open");
  if (!marker || !open || marker() != module_marker(backend))
    return {true, nullptr, path.string() + " is not a " + module_marker(backend)};
  TacheoDevice device{};
  if (const char* failure = open(name_of(backend), &device))
    return {true, nullptr, std::string("no device: ") + failure};
  return {true, std::make_shared<Device>(device, backend), ""};
}

}  // namespace

Opened open_device(Backend backend) {
  auto opened = slot_of(backend).get();
  if (!opened || (opened->device && opened->device->is_inherited()))
    opened = slot_of(backend).set(std::make_shared<Opened>(load(backend)));
  return *opened;
}

void forget_device(Backend backend) { slot_of(backend).set(nullptr); }

std::string module_file_name(Backend backend) { return "tacheo_" + module_of(backend) + kLibrarySuffix; }

std::string module_marker(Backend backend) {
  return "tacheo module " + module_of(backend) + TACHEO_MODULE_MARKER;
}

void add_module_folder(const std::string& folder) {
  const auto known = registry().folders.get();
  auto folders =
      known ? std::make_shared<std::vector<fs::path>>(*known) : std::make_shared<std::vector<fs::path>>();
  folders->insert(folders->begin(), fs::absolute(folder));
  registry().folders.set(std::move(folders));
  for (const Cached<Opened>& slot : registry().opened) slot.set(nullptr);
}

}  // namespace tacheo
