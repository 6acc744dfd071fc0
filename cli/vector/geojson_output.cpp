// GDAL's GeoJSON writer rounds numbers such as 0.1 + 0.2 at any precision, drops infinities and M, and omits
// a CRS that has no code.
#include <cpl_json.h>

#include <array>
#include <cmath>

#include "common/crs.hpp"
#include "vector/output.hpp"

namespace tacheo::cli {
namespace {

// GDAL reads WKT in place of a URN.
std::string get_crs_name(const OGRSpatialReference* crs) {
  if (!crs) return kUndefinedCrsWkt;
  const GdalString urn(crs->GetOGCURN());
  if (!urn) return export_wkt(crs);
  return EQUAL(urn.get(), "urn:ogc:def:crs:EPSG::4326") || EQUAL(urn.get(), "urn:ogc:def:crs:OGC::CRS84")
             ? "urn:ogc:def:crs:OGC:1.3:CRS84"
             : urn.get();
}

bool is_json_container(const std::string& text) {
  const GdalErrors ignored("");
  return ((text.starts_with('[') && text.ends_with(']')) || (text.starts_with('{') && text.ends_with('}'))) &&
         CPLJSONDocument().LoadMemory(text);
}

class GeoJsonOutput final : public TextOutput {
 public:
  GeoJsonOutput(const fs::path& path, const Fields& fields, const OGRSpatialReference* crs)
      : TextOutput(path, fields) {
    text_ = R"({"type": "FeatureCollection", "name": )";
    add_string(path.stem().string());
    text_ += R"(, "crs": {"type": "name", "properties": {"name": )";
    add_string(get_crs_name(crs));
    write_text(text_ + R"(}}, "features": [)");
  }

  void write(OGRFeature& feature) override {
    text_ = std::exchange(is_first_, false) ? "\n" : ",\n";
    text_ += R"({"type": "Feature", "properties": {)";
    for (int i = 0; i < feature.GetFieldCount(); ++i) {
      if (i > 0) text_ += ", ";
      add_string(feature.GetFieldDefnRef(i)->GetNameRef());
      text_ += ": ";
      add_field(feature, i);
    }
    text_ += R"(}, "geometry": )";
    add_geometry(feature.GetGeometryRef());
    write_text(text_ += '}');
  }

  void finish() override {
    write_text("\n]}\n");
    close_file();
  }

 private:
  void add_string(std::string_view value) {
    text_ += '"';
    for (const char letter : value) {
      if (letter == '"' || letter == '\\') text_ += '\\';
      static_cast<unsigned char>(letter) < ' ' ? text_ += format_text("\\u{:04x}", int{letter})
                                               : text_ += letter;
    }
    text_ += '"';
  }

  // A whole value keeps a decimal point, so that readers give its column the same type.
  void add_real(double value, const char* name) {
    if (!std::isfinite(value))
      refuse_data_loss(format_text("GeoJSON cannot hold the value {} of {}", value, name));
    const std::string digits = format_text("{}", value);
    text_ += digits;
    if (digits.find_first_of(".e") == std::string::npos) text_ += ".0";
  }

  void add_field(const OGRFeature& feature, int index) {
    const OGRFieldDefn& field = *feature.GetFieldDefnRef(index);
    const OGRFieldType type = field.GetType();
    if (!feature.IsFieldSetAndNotNull(index) ||
        (type == OFTReal && std::isnan(feature.GetFieldAsDouble(index)))) {
      text_ += "null";
    } else if (type == OFTReal) {
      add_real(feature.GetFieldAsDouble(index), field.GetNameRef());
    } else if (field.GetSubType() == OFSTBoolean) {
      text_ += feature.GetFieldAsInteger(index) ? "true" : "false";
    } else if (const std::string value = format_field(feature, index);
               type == OFTInteger || type == OFTInteger64 ||
               (field.GetSubType() == OFSTJSON && is_json_container(value))) {
      text_ += value;
    } else {
      add_string(value);
    }
  }

  template <class Parts, class Add>
  void add_array(const Parts& parts, Add add) {
    text_ += '[';
    const char* separator = "";
    for (const auto& part : parts) {
      text_ += std::exchange(separator, ", ");
      add(part);
    }
    text_ += ']';
  }

  void add_coordinates(const OGRGeometry& geometry) {
    const auto add_part = [this](const OGRGeometry* part) { add_coordinates(*part); };
    const OGRwkbGeometryType type = wkbFlatten(geometry.getGeometryType());
    if (type == wkbPoint) {
      const OGRPoint& point = *geometry.toPoint();
      const std::array ordinates{point.getX(), point.getY(), point.getZ()};
      add_array(std::span(ordinates).first(point.IsEmpty() ? 0 : 2 + point.Is3D()),
                [this](double value) { add_real(value, "a coordinate"); });
    } else if (type == wkbLineString) {
      add_array(*geometry.toLineString(), [this](const OGRPoint& vertex) { add_coordinates(vertex); });
    } else if (type == wkbPolygon) {
      add_array(*geometry.toPolygon(), add_part);
    } else {
      add_array(*geometry.toGeometryCollection(), add_part);
    }
  }

  void add_geometry(const OGRGeometry* geometry) {
    if (!geometry || (geometry->IsEmpty() && wkbFlatten(geometry->getGeometryType()) == wkbPoint)) {
      text_ += "null";
      return;
    }
    if (geometry->IsMeasured()) refuse_data_loss("GeoJSON has no M coordinate");
    // Arcs are refused on input, so this changes only the type.
    if (geometry->hasCurveGeometry())
      return add_geometry(std::unique_ptr<OGRGeometry>(geometry->getLinearGeometry()).get());
    const auto type = static_cast<GeometryType>(wkbFlatten(geometry->getGeometryType()));
    text_ += format_text(R"({{"type": "{}", "{}": )", name_of(type),
                         type == GeometryType::kCollection ? "geometries" : "coordinates");
    if (type == GeometryType::kCollection) {
      add_array(*geometry->toGeometryCollection(),
                [this](const OGRGeometry* member) { add_geometry(member); });
    } else {
      add_coordinates(*geometry);
    }
    text_ += '}';
  }

  std::string text_;
  bool is_first_ = true;
};

}  // namespace

std::unique_ptr<VectorOutput> create_geojson(const fs::path& path, const Fields& fields,
                                             const OGRSpatialReference* crs) {
  return std::make_unique<GeoJsonOutput>(path, fields, crs);
}

}  // namespace tacheo::cli
