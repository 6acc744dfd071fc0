#include "common/crs.hpp"

#include <array>

#include "common/gdal.hpp"

namespace tacheo::cli {

OGRSpatialReference parse_crs_option(const std::string& definition) {
  const GdalErrors errors(format_text("--crs {} is not a known CRS", definition));
  const bool is_code = !definition.empty() && definition.find_first_not_of("0123456789") == std::string::npos;
  OGRSpatialReference crs;
  crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  errors.check(crs.SetFromUserInput(((is_code ? "EPSG:" : "") + definition).c_str()) == OGRERR_NONE);
  return crs;
}

std::string export_wkt(const OGRSpatialReference* crs) {
  if (!crs || crs->IsEmpty()) return "";
  const GdalErrors errors("cannot describe the CRS");
  const std::array<const char*, 2> options{"FORMAT=WKT2_2018", nullptr};
  char* wkt = nullptr;
  const OGRErr status = crs->exportToWkt(&wkt, options.data());
  const GdalString owner(wkt);
  errors.check(status == OGRERR_NONE);
  return wkt;
}

bool are_equivalent(const Crs& first, const Crs& second) {
  if (first.horizontal_wkt.empty() || second.horizontal_wkt.empty()) return false;
  if (first.horizontal_wkt == second.horizontal_wkt) return true;
  const std::array<const char*, 3> options{"IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES",
                                           "CRITERION=EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS", nullptr};
  const OGRSpatialReference other(second.horizontal_wkt.c_str());
  return OGRSpatialReference(first.horizontal_wkt.c_str()).IsSame(&other, options.data());
}

}  // namespace tacheo::cli
