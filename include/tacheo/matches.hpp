#pragma once

#include <cstdint>
#include <span>

#include "tacheo/array.hpp"

namespace tacheo {

// Compressed sparse rows. Each row is ascending, whatever the back end or thread count.
struct Matches {
  Array<int64_t> offsets;  // one more than there are rows
  Array<int32_t> indices;
  size_t columns = 0;
  Array<double> values;  // one for each index, where a call says so; otherwise empty

  size_t size() const { return offsets.size() - 1; }
  std::span<const int32_t> operator[](size_t row) const {
    return {indices.data() + offsets[row], indices.data() + offsets[row + 1]};
  }
};

}  // namespace tacheo
