// Writes narrow blocks of a raster in whole cache lines, which memory takes without being read first.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tacheo {

inline constexpr size_t kLineBytes = 64;

// Blocks come from left to right, all but the last a whole number of lines wide. What does not fill a line of
// the output waits for the next block, in the kLineBytes before each row of `from`.
struct LineBlock {
  uint8_t* from;
  size_t from_stride;
  uint8_t* to;
  size_t to_stride;
  size_t rows;
  size_t bytes;
  bool is_first;
  bool is_last;
  bool bypasses_cache;
};

void write_lines(const LineBlock& block);

// Before another thread reads what this one wrote.
void finish_writing_lines();

}  // namespace tacheo
