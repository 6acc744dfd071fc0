#pragma once

#include <limits>
#include <optional>

#include "tacheo/terrain.hpp"

namespace tacheo {

// The stored values that a NoData tag marks as invalid. NaN bounds make it empty.
struct NoDataRange {
  double low = std::numeric_limits<double>::quiet_NaN();
  double high = low;

  bool is_empty() const { return !(low <= high); }
  bool contains(double value) const { return (low <= value) & (value <= high); }
};

// Follows GDAL's mask band: floating-point cells match within a few float32 ulps of the tag, because tags are
// often rounded to text. The bounds are exact in `type`.
NoDataRange get_nodata_range(std::optional<double> tag, ValueType type);

}  // namespace tacheo
