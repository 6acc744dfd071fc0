#include "vector/geojson_check.hpp"

#include <cpl_json.h>
#include <ogr_geometry.h>

#include <algorithm>

#include "tacheo/format.hpp"

namespace tacheo::cli {
namespace {

struct PositionCount {
  size_t positions = 0;
  size_t max_ordinates = 0;
};

// Counts the innermost non-empty arrays under every "coordinates" key.
PositionCount count_positions(std::string_view json) {
  constexpr std::string_view kKey = "\"coordinates\"";
  PositionCount count;
  for (size_t offset = json.find(kKey); offset < json.size(); offset = json.find(kKey, offset)) {
    offset = json.find_first_not_of(": \t\r\n", offset + kKey.size());
    size_t ordinates = 0;
    for (int depth = 0; offset < json.size() && (depth > 0 || json[offset] == '['); ++offset) {
      const char letter = json[offset];
      if (letter == '[' || letter == ']') {
        depth += letter == '[' ? 1 : -1;
        count.positions += ordinates > 0;
        count.max_ordinates = std::max(count.max_ordinates, std::exchange(ordinates, 0));
      } else if (letter == ',' ? ordinates > 0 : ordinates == 0 && letter > ' ') {
        ++ordinates;
      }
    }
  }
  return count;
}

class VertexCounter final : public OGRDefaultConstGeometryVisitor {
 public:
  using OGRDefaultConstGeometryVisitor::visit;
  void visit(const OGRPoint* point) override { count += !point->IsEmpty(); }
  void visit(const OGRLineString* line) override { count += line->getNumPoints(); }
  void visit(const OGRLinearRing* ring) override { count += ring->getNumPoints(); }

  size_t count = 0;
};

std::expected<void, std::string> compare_positions(std::string_view json, const OGRGeometry* geometry) {
  VertexCounter vertices;
  if (geometry) geometry->accept(&vertices);
  const PositionCount count = count_positions(json);
  if (count.positions != vertices.count)
    return std::unexpected("has a position that is not two or three numbers, or is nested wrongly");
  if (count.max_ordinates > 3 && !(geometry && geometry->IsMeasured()))
    return std::unexpected("has a fourth ordinate, which this GDAL cannot read");
  return {};
}

// Whether the feature has this magnitude, digit for digit, as its id or in a field.
bool holds_integer(const OGRFeature& feature, std::string_view digits) {
  for (int i = 0; i < feature.GetFieldCount(); ++i) {
    const bool is_real = feature.GetFieldDefnRef(i)->GetType() == OFTReal;
    const double real = is_real ? feature.GetFieldAsDouble(i) : 0;
    const std::string text = is_real ? format_text("{0:.0f} {0}", real) : feature.GetFieldAsString(i);
    if (text.contains(digits)) return true;
  }
  return std::to_string(feature.GetFID()).contains(digits);
}

}  // namespace

std::expected<void, std::string> check_geojson_geometry(const OGRFeature& feature) {
  if (!feature.GetNativeData() || compare_positions(feature.GetNativeData(), feature.GetGeometryRef()))
    return {};
  // A property may be named "coordinates" too. Parsing rules that out, but is too slow for every feature.
  CPLJSONDocument document;
  document.LoadMemory(std::string(feature.GetNativeData()));
  const CPLJSONObject root = document.GetRoot();
  const CPLJSONObject geometry = root.GetString("type") == "Feature" ? root.GetObj("geometry") : root;
  return compare_positions(geometry.Format(CPLJSONObject::PrettyFormat::Plain), feature.GetGeometryRef());
}

std::expected<void, std::string> check_geojson_values(const OGRFeature& feature) {
  constexpr size_t kMaxExactDigits = 15;
  const std::string_view json = feature.GetNativeData() ? feature.GetNativeData() : "";
  const auto is_number_part = [](char letter) { return (letter >= '0' && letter <= '9') || letter == '.'; };
  bool is_in_string = false;
  for (size_t offset = 0; offset < json.size(); ++offset) {
    if (json[offset] == '\\') {
      ++offset;
    } else if (json[offset] == '"') {
      is_in_string = !is_in_string;
    } else if (!is_in_string && is_number_part(json[offset])) {
      const std::string_view rest = json.substr(offset);
      const std::string_view digits(rest.begin(), std::ranges::find_if_not(rest, is_number_part));
      offset += digits.size() - 1;
      if (digits.size() > kMaxExactDigits && !digits.contains('.') && !holds_integer(feature, digits))
        return std::unexpected(format_text("the integer {} would be rounded; write it as a string", digits));
    }
  }
  return {};
}

}  // namespace tacheo::cli
