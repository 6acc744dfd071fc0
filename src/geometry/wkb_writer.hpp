#pragma once

#include <cstdint>
#include <vector>

#include "geometry/shape.hpp"

namespace tacheo {

// Appends nothing for a missing row.
void append_wkb(const Shape& shape, std::vector<uint8_t>& bytes);

}  // namespace tacheo
