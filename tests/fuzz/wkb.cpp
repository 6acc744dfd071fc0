// Any bytes either are refused, or make a geometry that survives a round trip and relates consistently.
#include <cstdlib>

#include "tacheo/tacheo.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tacheo;
  const std::span<const uint8_t> bytes(data, size);
  try {
    const Geometries rows = Geometries::read(wkb_source("data", {&bytes, 1}));
    const Geometries copy = from_wkb(to_wkb(rows));
    if (to_wkb(copy).bytes != to_wkb(rows).bytes) std::abort();
    const Matrix matrix = relate(rows, copy)[0];
    if (matrix[1] != matrix[3] || matrix[2] != matrix[6] || matrix[5] != matrix[7]) std::abort();
  } catch (const InputError&) {
    // Expected for malformed input.
  }
  return 0;
}
