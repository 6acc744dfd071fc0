#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tacheo/arrow_abi.hpp"
#include "tacheo/source.hpp"

namespace tacheo {

// How one geometry column is laid out.
struct ArrowLayout {
  enum class Encoding : uint8_t { kWkb, kWkbView, kInterleaved, kSeparated };

  std::optional<int64_t> column;  // its place in a table
  Encoding encoding = Encoding::kWkb;
  GeometryType type = GeometryType::kPoint;  // of a native column
  std::vector<bool> wide_offsets;            // for each list level, or for the WKB values
  int64_t dimensions = 2;
  std::string metadata;

  bool is_wkb() const { return encoding == Encoding::kWkb || encoding == Encoding::kWkbView; }
};

ArrowLayout describe_arrow(const ArrowSchema& schema, const std::string& argument);

}  // namespace tacheo
