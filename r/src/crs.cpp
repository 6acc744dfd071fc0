#include "bindings.hpp"

namespace tacheo::r {

using namespace cpp11::literals;

Crs to_crs(SEXP wkt) {
  if (wkt == R_NilValue) return {};
  if (TYPEOF(wkt) == LGLSXP) return Crs::from_lonlat_names();
  return STRING_ELT(wkt, 0) == NA_STRING ? Crs::from_identifier("an unknown one") : Crs::from_wkt(text(wkt));
}

CrsPair to_crs_pair(SEXP pair) {
  const cpp11::list fields(pair);
  return {to_crs(fields["x"]), to_crs(fields["y"]), cpp11::as_cpp<bool>(fields["is_equivalent"])};
}

SEXP describe_crs(const cpp11::list& arguments) {
  const Crs crs = to_crs(arguments["wkt"]);
  return cpp11::writable::list({"horizontal_wkt"_nm = crs.horizontal_wkt,
                                "is_geographic"_nm = crs.kind == Crs::Kind::kGeographic,
                                "unit_size"_nm = crs.unit});
}

SEXP resolve_columns(const cpp11::list& arguments) {
  const auto names = cpp11::as_cpp<std::vector<std::string>>(arguments["names"]);
  const CoordinateColumns columns =
      resolve_coordinate_columns(names.at(0), names.at(1), text(arguments["argument"]));
  return cpp11::writable::list({"is_y_first"_nm = columns.is_y_first, "is_lonlat"_nm = columns.is_lonlat});
}

}  // namespace tacheo::r
