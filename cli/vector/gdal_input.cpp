// A layer of any format that GDAL reads.
#include <cpl_json.h>

#include "common/console.hpp"
#include "common/crs.hpp"
#include "common/dataset_paths.hpp"
#include "common/text.hpp"
#include "common/truncation.hpp"
#include "vector/geojson_check.hpp"
#include "vector/input.hpp"
#include "vector/json_records.hpp"

namespace tacheo::cli {
namespace {

// Formats that hold several layers can hold plain tables too.
OGRLayer& choose_layer(GDALDataset& dataset, const InputArguments& input) {
  std::vector<OGRLayer*> chosen;
  std::string names;
  for (OGRLayer* layer : dataset.GetLayers()) {
    if (layer->GetGeomType() == wkbNone) continue;
    names += (names.empty() ? "" : ", ") + std::string(layer->GetName());
    if (!input.layer || *input.layer == layer->GetName()) chosen.push_back(layer);
  }
  if (chosen.size() == 1) return *chosen[0];
  if (names.empty()) throw std::runtime_error(input.path + " has no layer with geometries");
  throw std::runtime_error(input.path + " has the layers " + names +
                           "; choose one with --left-layer or --right-layer");
}

// The @ keeps the drivers that lack an option from warning of it. An empty ENCODING leaves text unconverted.
Dataset open_vector_dataset(const std::string& location, bool overrides_encoding) {
  const std::array<const char*, 3> options{"@NATIVE_DATA=YES", overrides_encoding ? "@ENCODING=" : nullptr,
                                           nullptr};
  return open_dataset(location, GDAL_OF_VECTOR, options.data());
}

// GDAL keeps a GeoJSON feature's "id" as a field only if it is text. A number becomes the row's number, which
// GDAL makes up where there is none or it is repeated.
CPLJSONObject id_of(const OGRFeature& feature) {
  CPLJSONDocument text;
  if (feature.GetNativeData()) text.LoadMemory(std::string(feature.GetNativeData()));
  return text.GetRoot().GetObj("id");
}

bool is_whole_number(const CPLJSONObject& id) {
  return id.GetType() == CPLJSONObject::Type::Integer || id.GetType() == CPLJSONObject::Type::Long;
}

class GdalInput final : public VectorInput {
 public:
  GdalInput(const InputArguments& input, const std::string& location, const ReadArguments& arguments)
      : VectorInput(input.path),
        dataset_(open_vector_dataset(location, input.encoding.has_value())),
        layer_(choose_layer(*dataset_, input)),
        has_declared_encoding_(layer_.TestCapability(OLCStringsAsUTF8) || is_geojson()),
        encoding_(input.encoding.value_or(has_declared_encoding_ ? "UTF-8" : arguments.encoding)) {
    const GdalErrors errors(format_text("cannot read the fields or the CRS of {}", path_));
    definition_ = layer_.GetLayerDefn();
    const OGRSpatialReference* crs = layer_.GetSpatialRef();
    errors.check();
    files_ = list_dataset_files(*dataset_);
    files_.append_range(find_named_files(location));
    require_complete_files(*dataset_);
    if (is_shapefile() && get_extension(location) == ".shp" &&
        !std::ranges::contains(files_of(*dataset_), ".dbf", get_extension))
      warn(path_ + " has no .dbf file beside it, and so no attributes");
    if (lower_case(encoding_) != "utf-8") decoder_.emplace(encoding_);
    for (const std::string& warning : errors.warnings()) {
      if (warning.contains("Field format"))
        throw std::runtime_error(format_text("cannot read {} without losing a column: {}", path_, warning));
    }
    for (int i = 0; i < definition_->GetFieldCount(); ++i) {
      field_names_.push_back(decode_text(definition_->GetFieldDefn(i)->GetNameRef()));
      if (!is_valid_text(field_names_.back())) fail_decoding(format_text("the name of field {}", i + 1));
    }
    if (describe_crs(crs).kind != Crs::Kind::kNone) {
      crs_.reset(crs->Clone());
    } else if (arguments.crs) {
      crs_.reset(parse_crs_option(*arguments.crs).Clone());
    }
    if (EQUAL(dataset_->GetDriverName(), "GeoJSONSeq")) records_.emplace(location);
    checks_ids_ = is_geojson() && definition_->GetFieldIndex("id") < 0;
    if (checks_ids_) {
      const Feature first = next_with_text();
      has_numeric_ids_ = first && is_whole_number(id_of(*first));
      layer_.ResetReading();
      if (records_) records_.emplace(location);
    }
    if (layer_.TestCapability(OLCFastFeatureCount)) rows_ = layer_.GetFeatureCount();
  }

  // A shapefile says "polygon" and "line" of layers that also hold multi-geometries.
  OGRwkbGeometryType geometry_type() const override {
    const OGRwkbGeometryType type = layer_.GetGeomType();
    return is_shapefile() && wkbFlatten(type) != wkbPoint ? wkbUnknown : type;
  }
  std::string get_field_name(int index) const override { return field_names_[index]; }
  bool has_geometry_in_fields() const override { return false; }
  const char* key_column() const override {
    const char* name = has_numeric_ids_ ? "id" : layer_.GetFIDColumn();
    return *name && !EQUAL(name, "fid") && definition_->GetFieldIndex(name) < 0 ? name : nullptr;
  }

 private:
  bool is_shapefile() const { return EQUAL(dataset_->GetDriverName(), "ESRI Shapefile"); }
  bool is_geojson() const { return STARTS_WITH(dataset_->GetDriverName(), "GeoJSON"); }

  [[noreturn]] void fail_feature(const OGRFeature& feature, const std::string& problem) const {
    throw std::runtime_error(
        format_text("{}, {}: {}", path_, place_of(feature, static_cast<size_t>(seen_)), problem));
  }
  [[noreturn]] void fail_decoding(const std::string& location) const {
    const char* option = has_declared_encoding_ ? "--left-encoding or --right-encoding" : "--encoding";
    throw std::runtime_error(
        format_text("{}, {}: {}", path_, location, describe_invalid_text(encoding_, option)));
  }

  std::string decode_text(std::string text) { return decoder_ ? decoder_->decode(text) : text; }

  void decode_fields(OGRFeature& feature) {
    for (int i = 0; i < feature.GetFieldCount(); ++i) {
      const OGRFieldType type = definition_->GetFieldDefn(i)->GetType();
      if ((type != OFTString && type != OFTStringList) || !feature.IsFieldSetAndNotNull(i)) continue;
      if (decoder_ && type == OFTString)
        feature.SetField(i, decode_text(feature.GetFieldAsString(i)).c_str());
      if (!is_valid_text(feature.GetFieldAsString(i)))
        fail_decoding(format_text("feature {}, field {}", seen_ + 1, field_names_[i]));
    }
  }

  void take_id(OGRFeature& feature) const {
    const CPLJSONObject id = id_of(feature);
    if (has_numeric_ids_ ? !is_whole_number(id) : id.IsValid()) {
      fail_feature(feature, "the features' ids must be all whole numbers, all text or all absent");
    }
    feature.SetFID(id.ToLong());
  }

  Feature next_with_text() {
    Feature feature(layer_.GetNextFeature());
    if (feature && records_) feature->SetNativeData(records_->next().c_str());
    return feature;
  }

  Feature next() override {
    Feature feature = next_with_text();
    if (feature && checks_ids_ && (has_numeric_ids_ || feature->GetFID() != seen_)) take_id(*feature);
    if (feature) {
      decode_fields(*feature);
      if (const auto checked = check_geojson_geometry(*feature); !checked)
        fail_feature(*feature, "the geometry " + checked.error());
      if (const auto checked = check_geojson_values(*feature); !checked)
        fail_feature(*feature, checked.error());
      feature->SetNativeData(nullptr);
      ++seen_;
    }
    // Only a shapefile may count rows that it does not hold: deleted ones.
    if (!feature && seen_ < rows_ && !is_shapefile()) {
      throw std::runtime_error(
          format_text("{} is truncated: it announces {} features and holds {}", path_, rows_, seen_));
    }
    return feature;
  }
  double fraction_after(size_t rows) const override {
    return rows_ > 0 ? static_cast<double>(rows) / static_cast<double>(rows_) : 0;
  }
  std::string place_of(const OGRFeature& /*feature*/, size_t row) const override {
    return format_text("feature {}", row + 1);
  }

  Dataset dataset_;
  OGRLayer& layer_;
  bool has_declared_encoding_;
  std::string encoding_;
  std::optional<TextDecoder> decoder_;
  std::vector<std::string> field_names_;
  std::optional<JsonRecords> records_;
  GIntBig rows_ = 0;
  GIntBig seen_ = 0;
  bool checks_ids_ = false;
  bool has_numeric_ids_ = false;
};

}  // namespace

std::unique_ptr<VectorInput> open_with_gdal(const InputArguments& input, const std::string& location,
                                            const ReadArguments& arguments) {
  if (get_extension(location) == ".parquet" || get_extension(location) == ".geoparquet")
    driver_named("Parquet");
  CPLSetConfigOption("OGR_GEOJSON_DATE_AS_STRING", "YES");  // or text that looks like a date is respelled
  return std::make_unique<GdalInput>(input, location, arguments);
}

}  // namespace tacheo::cli
