// Any text either is a request or is refused with a message.
#include <stdexcept>

#include "raster/surface_request.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    tacheo::cli::ParameterFile file("fuzz", {reinterpret_cast<const char*>(data), size},
                                    [](std::string_view) { return ""; });
    const tacheo::cli::SurfaceRequest request(file);
  } catch (const std::runtime_error&) {
    // Expected for malformed input.
  }
  return 0;
}
