// A native multipolygon column whose lengths are honest and whose offsets, slices and nulls are anything.
#include <fuzzer/FuzzedDataProvider.h>

#include <array>
#include <vector>

#include "tacheo/arrow_abi.hpp"
#include "tacheo/tacheo.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tacheo;
  constexpr size_t kLists = 3;
  constexpr char kMetadata[] = "\1\0\0\0\24\0\0\0ARROW:extension:name\25\0\0\0geoarrow.multipolygon";
  FuzzedDataProvider input(data, size);
  std::array<ArrowSchema, kLists + 2> schemas{};
  std::array<ArrowArray, kLists + 2> arrays{};
  std::array<ArrowSchema*, kLists + 1> schema_children{};
  std::array<ArrowArray*, kLists + 1> array_children{};
  std::array<std::array<const void*, 2>, kLists + 2> buffers{};
  std::array<std::vector<int32_t>, kLists> offsets;

  for (size_t level = 0; level <= kLists; ++level) {
    schema_children[level] = &schemas[level + 1];
    array_children[level] = &arrays[level + 1];
    schemas[level] = {level < kLists ? "+l" : "+w:2", "", level == 0 ? kMetadata : nullptr, 0, 1,
                      &schema_children[level]};
    arrays[level] = {input.ConsumeIntegralInRange(0, 12),
                     0,
                     input.ConsumeIntegralInRange(0, 2),
                     level < kLists ? 2 : 1,
                     1,
                     buffers[level].data(),
                     &array_children[level]};
    if (level == kLists) break;
    offsets[level].resize(arrays[level].offset + arrays[level].length + 1);
    for (int32_t& offset : offsets[level]) offset = input.ConsumeIntegralInRange(-1, 14);
    buffers[level][1] = offsets[level].data();
  }
  const auto validity = input.ConsumeIntegral<uint16_t>();
  buffers[0][0] = &validity;
  arrays[0].null_count = -input.ConsumeIntegralInRange(0, 1);
  const std::vector<double> coordinates(input.ConsumeIntegralInRange(1, 30), 1.0);
  schemas.back() = {"g", ""};
  buffers.back()[1] = coordinates.data();
  arrays.back() = {static_cast<int64_t>(coordinates.size()), 0, 0, 2, 0, buffers.back().data()};

  try {
    to_wkb(Geometries::read(arrow_source("data", schemas[0], {arrays.data(), 1})));
  } catch (const InputError&) {
    // Expected for malformed input.
  }
  return 0;
}
