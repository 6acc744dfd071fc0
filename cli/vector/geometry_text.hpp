#pragma once

#include <ogr_geometry.h>

#include <cstdint>
#include <memory>
#include <string>

namespace tacheo::cli {

struct ParsedGeometry {
  std::unique_ptr<OGRGeometry> geometry;  // null if the text is malformed
  uint32_t srid = 0;                      // 0 if the text states none
};

// Takes WKT, EWKT (SRID=4326;POINT (1 2)), and hexadecimal WKB or EWKB with an optional \x or 0x before it.
ParsedGeometry parse_geometry_text(std::string text);

}  // namespace tacheo::cli
