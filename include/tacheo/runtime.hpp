// Threads, back ends and the dispatch log. Every function in Tacheo may be called from several
// threads at once, and in a forked child.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tacheo {

enum class Backend : uint8_t {
  kAuto,  // a GPU where it wins, else the CPU
  kCpu,
  kGpu,   // a GPU if one can run the call, else the CPU and a recorded fallback
  kCuda,  // the last three require that back end
  kMetal,
  kVulkan,
};

Backend parse_backend(std::string_view name);
const char* name_of(Backend backend);

struct Options {
  std::optional<Backend> backend;  // outranks set_backend()
  int threads = 0;                 // 0 takes the process default
  std::optional<uint64_t> max_output_bytes;
  uint64_t tile_bytes = uint64_t{64} << 20;  // working memory on a device
  // Both run on the calling thread only, about 20 times a second, and may throw to end the call.
  std::function<void(uint64_t done, uint64_t total)> progress;
  std::function<bool()> interrupted;
};

struct BackendInfo {
  Backend backend = Backend::kCpu;
  bool compiled = false;
  bool available = false;
  std::string device;
  std::string reason;  // why it is not available
};

struct Event {
  std::string operation;
  std::string requested;
  std::string ran_on;
  bool fallback = false;
  std::string reason;
  uint64_t rows = 0;
  uint64_t candidates = 0;  // pairs that passed the box stage
  uint64_t settled_on_device = 0;
  uint64_t settled_on_host = 0;
};

std::vector<BackendInfo> backends();

// A back end's module is looked for at TACHEO_CUDA_MODULE or TACHEO_VULKAN_MODULE, then in the folders
// added here, then beside the binary that holds Tacheo and in its ../lib/tacheo.
void add_module_folder(const std::string& folder);
std::string module_file_name(Backend backend);
// Text that only a module with the right interface holds, so that a file can be checked without loading it.
std::string module_marker(Backend backend);

// The preference starts as TACHEO_BACKEND, or else auto.
void set_backend(Backend backend);
Backend preferred_backend();

// 0 restores the default: the cores this process may use, lowered by TACHEO_NUM_THREADS or OMP_NUM_THREADS.
void set_threads(int threads);
int default_threads();

// The latest kMaxEvents calls, oldest first.
inline constexpr size_t kMaxEvents = 1024;
std::vector<Event> events(bool clear = false);

// For a front end that hands a call to another library. Throws BackendError in strict mode
// (TACHEO_STRICT=1) or when `requested` names one device back end.
void record_fallback(const std::string& operation, Backend requested, const std::string& ran_on,
                     const std::string& reason);

}  // namespace tacheo
