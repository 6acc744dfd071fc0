#include "vector/csv_header.hpp"

#include <algorithm>
#include <array>

#include "common/text.hpp"
#include "tacheo/crs.hpp"

namespace tacheo::cli {
namespace {

using Names = std::vector<std::string>;

constexpr size_t kMaxTitleRecords = 100;

class ColumnFinder {
 public:
  ColumnFinder(const CsvRecords& records, CsvHeader& header) : records_(records), header_(header) {}

  bool find_requested(const Names& requested) {
    std::vector<size_t> columns;
    for (const std::string& name : requested) {
      if (const auto column = find_column({lower_case(trimmed(name))})) columns.push_back(*column);
    }
    if (columns.empty() || columns.size() < requested.size()) return false;
    if (columns.size() == 1) {
      header_.text_column = columns[0];
    } else {
      set_xy_columns(columns[0], columns[1]);
    }
    return header_.has_requested_columns = true;
  }

  bool find_conventional() {
    find_pair({"lon", "long", "lng", "longitude"}, {"lat", "latitude"});
    find_pair({"x", "easting"}, {"y", "northing"});
    header_.text_column =
        find_column({"wkt", "geometry", "geom", "the_geom", "wkt_geom", "wkb", "wkb_geometry", "geog"});
    if (header_.xy_columns.empty() && !header_.text_column) find_qualified_lonlat();
    return !header_.xy_columns.empty() || header_.text_column;
  }

 private:
  // "Longitude (deg)" matches "longitude".
  std::optional<size_t> find_column(const Names& candidates) const {
    std::optional<size_t> found;
    for (const auto& [index, name] : std::views::enumerate(header_.names)) {
      if (!std::ranges::contains(candidates, lower_case(trimmed(name))) &&
          !std::ranges::contains(candidates, lower_case(trimmed(name.substr(0, name.find_first_of("(["))))))
        continue;
      if (found)
        records_.fail(format_text("both '{}' and '{}' could be the geometry; {}", header_.names[*found], name,
                                  kColumnOptionsHint));
      found = index;
    }
    return found;
  }

  void set_xy_columns(size_t x, size_t y) {
    if (!header_.xy_columns.empty())
      records_.fail(format_text("there are two pairs of coordinate columns; {}", kColumnOptionsHint));
    const CoordinateColumns columns = resolve_coordinate_columns(header_.names[x], header_.names[y], "--xy");
    if (columns.is_lonlat && columns.is_y_first)
      records_.fail(
          format_text("longitude comes first; give --xy {},{}", header_.names[y], header_.names[x]));
    header_.xy_columns = {x, y};
    const auto is_in_degrees = [](const std::string& name) {
      return lower_case(name).contains("(deg") || name.contains("°");
    };
    header_.is_lonlat =
        columns.is_lonlat || (is_in_degrees(header_.names[x]) && is_in_degrees(header_.names[y]));
  }

  void find_pair(const Names& x_names, const Names& y_names) {
    const std::optional<size_t> x = find_column(x_names);
    const std::optional<size_t> y = find_column(y_names);
    if (!x || !y) return;
    for (const std::string& name : {header_.names[*x], header_.names[*y]}) {
      const auto ends_with = [&](const char* suffix) { return lower_case(trimmed(name)).ends_with(suffix); };
      if (std::ranges::any_of(std::array{"(w)", "°w)", "west)", "(s)", "°s)", "south)"}, ends_with))
        records_.fail(format_text("'{}' may count positive to the west or south; if it does not, {}", name,
                                  kColumnOptionsHint));
    }
    set_xy_columns(*x, *y);
  }

  // As in stop_lon and stop_lat.
  void find_qualified_lonlat() {
    const Names& names = header_.names;
    const auto find_axis = [&](AxisRole role) {
      return std::views::iota(size_t{0}, names.size()) | std::views::filter([&](size_t index) {
               const AxisDescription axis = classify_axis_name(names[index]);
               return axis.is_lonlat && axis.role == role;
             }) |
             std::ranges::to<std::vector>();
    };
    for (const auto [x, y] : std::views::cartesian_product(find_axis(AxisRole::kX), find_axis(AxisRole::kY)))
      set_xy_columns(x, y);
  }

  const CsvRecords& records_;
  CsvHeader& header_;
};

}  // namespace

CsvHeader CsvHeader::read(CsvRecords& records, const std::vector<std::string>& requested) {
  CsvHeader header;
  size_t first_line = 0;
  for (size_t count = 0; count <= kMaxTitleRecords && records.next(header.names); ++count) {
    if (count == 0) first_line = records.line();
    header.cell_count = header.names.size();
    while (trimmed(header.names.back()).empty()) header.names.pop_back();
    ColumnFinder finder(records, header);
    if (!finder.find_requested(requested) && !finder.find_conventional()) continue;
    records.fix_separator();
    return header;
  }
  if (first_line == 0) records.fail("the file is empty", 1);
  records.fail(format_text("this should be the header, or a title above it, but no record has lon and lat, x "
                           "and y, or WKT columns; {}",
                           kColumnOptionsHint),
               first_line);
}

}  // namespace tacheo::cli
