// A CSV file as a layer. Every column stays text, so codes keep their leading zeros.
#include <algorithm>
#include <array>
#include <deque>

#include "common/crs.hpp"
#include "common/dataset_paths.hpp"
#include "common/text.hpp"
#include "vector/csv_header.hpp"
#include "vector/geometry_text.hpp"
#include "vector/input.hpp"

namespace tacheo::cli {
namespace {

// How far to look for the first geometry, whose SRID is the layer's.
constexpr size_t kMaxLookaheadRows = 100'000;

// As R, pandas, spreadsheets and databases write a missing value.
bool is_missing_value(const std::string& cell) {
  constexpr std::array kMarkers{"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "\\n"};
  return std::ranges::contains(kMarkers, lower_case(trimmed(cell)));
}

class CsvInput final : public VectorInput {
 public:
  CsvInput(const InputArguments& input, const std::string& location, const ReadArguments& arguments)
      : VectorInput(input.path),
        records_(location, input.encoding.value_or(arguments.encoding)),
        header_(CsvHeader::read(records_, arguments.columns)),
        owned_definition_(new OGRFeatureDefn) {
    files_ = find_named_files(location);
    definition_ = owned_definition_.get();
    definition_->Reference();
    for (const auto& [index, cell] : std::views::enumerate(header_.names)) {
      const std::string name = trimmed(cell);
      const OGRFieldDefn field((name.empty() ? format_text("field_{}", index + 1) : name).c_str(), OFTString);
      definition_->AddFieldDefn(&field);
    }
    if (arguments.crs) crs_.reset(parse_crs_option(*arguments.crs).Clone());
    // --crs may be meant for the other file.
    if (header_.is_lonlat && !(crs_ && crs_->IsGeographic()))
      crs_.reset(parse_crs_option("EPSG:4326").Clone());
    if (header_.text_column) read_first_srid(arguments.crs.has_value());
    if (!crs_) read_prj_file(location);
  }

  OGRwkbGeometryType geometry_type() const override { return header_.text_column ? wkbUnknown : wkbPoint; }
  bool has_geometry_in_fields() const override { return true; }
  bool has_named_columns() const override { return header_.has_requested_columns; }

 private:
  void read_first_srid(bool has_crs_option) {
    while (!srid_ && lookahead_.size() < kMaxLookaheadRows) {
      lookahead_.push_back(read_feature());
      if (!lookahead_.back()) break;
    }
    srid_ = srid_.value_or(0);
    if (*srid_ == 0) return;
    const GdalErrors ignored("");
    OGRSpatialReference crs;
    crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    if (crs.importFromEPSG(static_cast<int>(*srid_)) == OGRERR_NONE) {
      if (header_.is_lonlat && !crs.IsGeographic()) return;  // the coordinate columns are in another CRS
      crs_.reset(crs.Clone());
    } else if (!has_crs_option) {
      records_.fail(format_text("the SRID {} is not an EPSG code; give its CRS with --crs", *srid_));
    }
  }

  // ogr2ogr writes one beside a CSV file. Beside a shapefile of the same stem, it is the shapefile's.
  void read_prj_file(fs::path path) {
    std::error_code ignored;
    if (fs::exists(path.replace_extension(".shp"), ignored) ||
        !fs::exists(path.replace_extension(".prj"), ignored))
      return;
    const GdalErrors errors("cannot read the CRS in " + path.string());
    crs_.reset(new OGRSpatialReference);
    crs_->SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    errors.check(crs_->importFromESRI(CPLStringList(CSLLoad(path.c_str())).List()) == OGRERR_NONE);
    files_.push_back(path);
  }

  // Rewrites the cell with a decimal point and an ASCII minus, as in a clean file.
  double parse_coordinate(size_t column) {
    std::string& cell = cells_[column];
    const std::string given = replace_unicode_minus(trimmed(cell));
    const auto refuse = [&](const char* problem) {
      records_.fail(format_text("{} is '{}', {}", header_.names[column], given, problem));
    };
    cell = given;
    std::ranges::replace(cell, ',', '.');
    const double value = to_number(cell).value_or(NAN);
    if (std::isnan(value)) refuse("which is not a plain number");
    const size_t mark = given.find_first_of(".,");
    if (header_.is_lonlat || mark == std::string::npos) return value;  // degrees have no thousands
    if (decimal_mark_ && decimal_mark_ != given[mark])
      refuse("but an earlier coordinate has the other decimal mark; use one throughout");
    const bool is_usual_mark = (given[mark] == ',') == (records_.separator() == ';');
    if (!decimal_mark_ && !is_usual_mark && could_separate_thousands(given, mark)) {
      refuse(
          "whose mark could set off decimals or thousands; use commas with decimal points, or semicolons "
          "with decimal commas");
    }
    decimal_mark_ = given[mark];
    return value;
  }

  OGRGeometry* parse_point() {
    const Point point{parse_coordinate(header_.xy_columns[0]), parse_coordinate(header_.xy_columns[1])};
    if (header_.is_lonlat && std::fabs(point.y) > 90)
      records_.fail(format_text("the latitude {} is beyond 90; are the columns swapped?",
                                cells_[header_.xy_columns[1]]));
    return new OGRPoint(point.x, point.y);
  }

  OGRGeometry* parse_geometry() {
    const size_t text_column = header_.text_column.value_or(cells_.size());
    const std::string text = text_column < cells_.size() ? trimmed(cells_[text_column]) : "";
    const bool has_coordinates = !std::ranges::all_of(
        header_.xy_columns, [&](size_t column) { return is_missing_value(cells_[column]); });
    if (text.size() < 5 && is_missing_value(text)) return has_coordinates ? parse_point() : nullptr;
    if (has_coordinates && text.starts_with("POINT") && srid_) return parse_point();
    ParsedGeometry parsed = parse_geometry_text(text);
    const std::string& name = header_.names[text_column];
    if (!srid_) srid_ = parsed.srid;
    if (parsed.srid != 0 && parsed.srid != srid_)
      records_.fail(format_text("'{}' has the SRID {}, unlike the other rows; a file must have one CRS", name,
                                parsed.srid));
    if (has_coordinates) {
      if (parsed.geometry && wkbFlatten(parsed.geometry->getGeometryType()) != wkbPoint)
        records_.fail(format_text("the row has both coordinates and another geometry, in '{}'; {}", name,
                                  kColumnOptionsHint));
      return parse_point();
    }
    if (!parsed.geometry)
      records_.fail(format_text("'{:.60}' is not WKT or hexadecimal WKB, in '{}'", text, name));
    if (header_.is_lonlat && parsed.srid != 0 && parsed.srid != 4326)
      records_.fail(format_text("'{}' has the SRID {}, unlike the lon and lat columns; {}", name, parsed.srid,
                                kColumnOptionsHint));
    return parsed.geometry.release();
  }

  void check_cell_count() {
    const auto refuse = [&](const std::string& problem) {
      records_.fail(format_text("there are {} cells{}; is a cell with a '{}' in it not quoted?",
                                cells_.size(), problem, records_.separator()));
    };
    // A blank cell too many may be a separator that ends every row, or the sign of an unquoted one.
    const size_t surplus = std::max(cells_.size(), header_.cell_count) - header_.cell_count;
    if (!usual_surplus_) usual_surplus_ = surplus;
    if (surplus != usual_surplus_ && cells_.size() >= header_.names.size())
      refuse(", unlike in the rows before");
    while (cells_.size() > header_.names.size() && trimmed(cells_.back()).empty()) cells_.pop_back();
    const size_t last_needed =
        header_.xy_columns.empty() ? header_.text_column.value_or(0) : std::ranges::max(header_.xy_columns);
    if (cells_.size() > header_.names.size() || cells_.size() <= last_needed)
      refuse(format_text(" under a header of {}", header_.names.size()));
  }

  Feature read_feature() {
    if (!records_.next(cells_)) return nullptr;
    check_cell_count();
    Feature feature(new OGRFeature(definition_));
    feature->SetFID(static_cast<GIntBig>(records_.line()));
    feature->SetGeometryDirectly(parse_geometry());
    for (size_t i = 0; i < cells_.size(); ++i) feature->SetField(static_cast<int>(i), cells_[i].c_str());
    return feature;
  }

  Feature next() override {
    if (lookahead_.empty()) return read_feature();
    Feature feature = std::move(lookahead_.front());
    lookahead_.pop_front();
    return feature;
  }

  double fraction_after(size_t /*rows*/) const override { return records_.fraction_read(); }
  std::string place_of(const OGRFeature& feature, size_t /*row*/) const override {
    return format_text("line {}", feature.GetFID());
  }

  CsvRecords records_;
  CsvHeader header_;
  std::unique_ptr<OGRFeatureDefn, Releaser> owned_definition_;
  std::deque<Feature> lookahead_;
  std::vector<std::string> cells_;
  std::optional<size_t> usual_surplus_;
  std::optional<uint32_t> srid_;  // 0 if the first geometry has none
  char decimal_mark_ = 0;
};

}  // namespace

std::unique_ptr<VectorInput> open_csv(const InputArguments& input, const std::string& location,
                                      const ReadArguments& arguments) {
  return std::make_unique<CsvInput>(input, location, arguments);
}

}  // namespace tacheo::cli
