#include "vector/geometry_text.hpp"

#include <ogr_p.h>

#include <charconv>

#include "common/gdal.hpp"
#include "common/text.hpp"
#include "tacheo/source.hpp"

namespace tacheo::cli {
namespace {

ParsedGeometry parse_hexadecimal_wkb(const std::string& digits) {
  int size = 0;
  const std::unique_ptr<GByte, decltype(&VSIFree)> bytes(CPLHexToBinary(digits.c_str(), &size), VSIFree);
  const uint32_t srid = read_wkb_srid({bytes.get(), static_cast<size_t>(size)});
  std::unique_ptr<OGRGeometry> geometry(OGRGeometryFromEWKB(bytes.get(), size, nullptr, FALSE));
  // GDAL ignores bytes after the geometry.
  if (geometry && geometry->WkbSize() + sizeof srid < static_cast<size_t>(size)) geometry.reset();
  return {std::move(geometry), srid};
}

}  // namespace

ParsedGeometry parse_geometry_text(std::string text) {
  const GdalErrors ignored("");
  if (text.starts_with("\\x") || text.starts_with("0x")) text.erase(0, 2);
  if (text.size() % 2 == 0 && text.find_first_not_of("0123456789abcdefABCDEF") == std::string::npos)
    return parse_hexadecimal_wkb(text);
  ParsedGeometry parsed;
  text = replace_unicode_minus(std::move(text));
  const char* rest = text.c_str();
  if (STARTS_WITH_CI(rest, "SRID=")) {
    rest = std::from_chars(rest + 5, text.data() + text.size(), parsed.srid).ptr;
    if (*rest++ != ';') return {};
  }
  if (std::string letters = lower_case(rest);
      std::erase(letters, ' '), letters.starts_with("point") && letters.contains("(nannan"))
    return {std::make_unique<OGRPoint>(), parsed.srid};
  OGRGeometry* geometry = nullptr;
  const bool is_read = OGRGeometryFactory::createFromWkt(&rest, nullptr, &geometry) == OGRERR_NONE;
  parsed.geometry.reset(geometry);
  if (!is_read || !trimmed(rest).empty()) parsed.geometry.reset();
  return parsed;
}

}  // namespace tacheo::cli
