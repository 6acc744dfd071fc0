#include <gtest/gtest.h>

#include <string>

#include "tacheo/georeference.hpp"

namespace tacheo {
namespace {

constexpr std::string_view kCompoundWkt = R"wkt(COMPOUNDCRS["Grid + depth",
  PROJCRS["A ""quoted"" grid", BASEGEOGCRS["Base", DATUM["Datum", ELLIPSOID["Sphere", 6371000, 0]]],
    CONVERSION["Zone", METHOD["Transverse Mercator"]], CS[Cartesian, 2],
    AXIS["northing (X)", north, ORDER[1]], AXIS["easting (Y)", east, ORDER[2]], LENGTHUNIT["foot", 0.3048]],
  VERTCRS["Depth", VDATUM["Sea"], CS[vertical, 1], AXIS["depth (D)", down, LENGTHUNIT["fathom", 1.8288]]]])wkt";

TEST(Crs, SeparatesTheHorizontalAndVerticalParts) {
  const Crs crs = Crs::from_wkt(kCompoundWkt);
  EXPECT_EQ(crs.kind, Crs::Kind::kPlanar);
  EXPECT_EQ(crs.unit, 0.3048);
  EXPECT_EQ(crs.ellipsoid, (Ellipsoid{6371000, 0}));
  EXPECT_FALSE(crs.horizontal_wkt.contains("VERTCRS"));
  EXPECT_LT(crs.horizontal_wkt.find("easting"), crs.horizontal_wkt.find("northing"));
  const Georeference georeference(
      {.rows = 3, .columns = 3, .transform = GeoTransform{0, 2, 0, 9, 0, -2}, .crs = crs});
  EXPECT_DOUBLE_EQ(georeference.get_z_factor(), -6);
}

TEST(Crs, RefusesEveryTruncationAndDeepNesting) {
  for (size_t size = 1; size < kCompoundWkt.size(); ++size)
    EXPECT_THROW(Crs::from_wkt(kCompoundWkt.substr(0, size)), InputError) << size;
  std::string nested;
  for (int depth = 0; depth < 100'000; ++depth) nested += "BOUNDCRS[";
  EXPECT_THROW(Crs::from_wkt(nested), InputError);
}

}  // namespace
}  // namespace tacheo
