#include <array>
#include <atomic>
#include <cstdlib>

#include "runtime/names.hpp"
#include "tacheo/runtime.hpp"

namespace tacheo {
namespace {

constexpr std::array kNames{"auto", "cpu", "gpu", "cuda", "metal", "vulkan"};

constexpr int kUnset = -1;
std::atomic<int> preference{kUnset};

}  // namespace

Backend parse_backend(std::string_view name) { return parse_name<Backend>(name, kNames, "backend"); }

const char* name_of(Backend backend) { return kNames[std::to_underlying(backend)]; }

void set_backend(Backend backend) { preference = std::to_underlying(backend); }

Backend preferred_backend() {
  if (const int chosen = preference; chosen != kUnset) return static_cast<Backend>(chosen);
  const char* name = std::getenv("TACHEO_BACKEND");
  return name && *name ? parse_name<Backend>(name, kNames, "TACHEO_BACKEND") : Backend::kAuto;
}

}  // namespace tacheo
