#include "geometry/arrow_schema.hpp"

#include <array>
#include <cstring>
#include <string_view>

#include "tacheo/errors.hpp"

namespace tacheo {
namespace {

struct NativeType {
  std::string_view extension;
  GeometryType type;
  size_t list_levels;
};

constexpr std::array<NativeType, 6> kNativeTypes{{
    {"geoarrow.point", GeometryType::kPoint, 0},
    {"geoarrow.linestring", GeometryType::kLineString, 1},
    {"geoarrow.polygon", GeometryType::kPolygon, 2},
    {"geoarrow.multipoint", GeometryType::kMultiPoint, 1},
    {"geoarrow.multilinestring", GeometryType::kMultiLineString, 2},
    {"geoarrow.multipolygon", GeometryType::kMultiPolygon, 3},
}};

std::string_view metadata_value(const ArrowSchema& schema, std::string_view key) {
  const char* next = schema.metadata;
  const auto number = [&] {
    uint32_t value = 0;
    std::memcpy(&value, next, sizeof value);
    next += sizeof value;
    return value;
  };
  const auto text = [&] {
    const uint32_t size = number();
    return std::string_view(std::exchange(next, next + size), size);
  };
  for (uint32_t pairs = next ? number() : 0; pairs > 0; --pairs) {
    const bool wanted = text() == key;
    const std::string_view value = text();
    if (wanted) return value;
  }
  return {};
}

std::string_view extension_of(const ArrowSchema& schema) {
  return metadata_value(schema, "ARROW:extension:name");
}

bool has_format(const ArrowSchema& schema, std::string_view format) { return schema.format == format; }

int64_t geometry_column(const ArrowSchema& table, const std::string& argument) {
  std::vector<int64_t> columns;
  for (int64_t i = 0; i < table.n_children; ++i) {
    const std::string_view extension = extension_of(*table.children[i]);
    if (extension.starts_with("geoarrow.") || extension == "ogc.wkb") columns.push_back(i);
  }
  if (columns.size() != 1) {
    throw InputError(format_text("{} is a table with {} GeoArrow columns; pass the geometry column itself",
                                 argument, columns.size()));
  }
  return columns[0];
}

bool describe_native(const ArrowSchema& column, size_t list_levels, ArrowLayout& layout) {
  const ArrowSchema* level = &column;
  for (; (has_format(*level, "+l") || has_format(*level, "+L")) && level->n_children == 1;
       level = level->children[0]) {
    layout.wide_offsets.push_back(has_format(*level, "+L"));
  }
  const std::string_view format = level->format;
  const bool interleaved = format.starts_with("+w:") && format.size() == 4 && level->n_children == 1;
  layout.encoding = interleaved ? ArrowLayout::Encoding::kInterleaved : ArrowLayout::Encoding::kSeparated;
  layout.dimensions = interleaved ? format[3] - '0' : level->n_children;
  bool all_doubles = interleaved || format == "+s";
  for (int64_t i = 0; i < level->n_children; ++i) all_doubles &= has_format(*level->children[i], "g");
  return all_doubles && layout.wide_offsets.size() == list_levels && layout.dimensions >= 2 &&
         layout.dimensions <= 4;
}

}  // namespace

ArrowLayout describe_arrow(const ArrowSchema& schema, const std::string& argument) {
  ArrowLayout layout;
  if (has_format(schema, "+s") && extension_of(schema).empty())
    layout.column = geometry_column(schema, argument);
  const ArrowSchema& column = layout.column ? *schema.children[*layout.column] : schema;
  layout.metadata = metadata_value(column, "ARROW:extension:metadata");
  if (has_format(column, "z") || has_format(column, "Z") || has_format(column, "vz")) {
    if (has_format(column, "vz")) layout.encoding = ArrowLayout::Encoding::kWkbView;
    layout.wide_offsets.push_back(has_format(column, "Z"));
    return layout;
  }
  const std::string extension(extension_of(column));
  for (const NativeType& native : kNativeTypes) {
    if (extension != native.extension) continue;
    layout.type = native.type;
    if (describe_native(column, native.list_levels, layout)) return layout;
    throw InputError(argument + " is marked " + extension + " but does not have that type's layout");
  }
  throw InputError(argument + " is an Arrow column of type '" +
                   (extension.empty() ? column.format : extension) +
                   "'; pass WKB or one of GeoArrow's six native types, with its extension name");
}

std::string arrow_metadata(const std::string& argument, const ArrowSchema& schema) {
  return describe_arrow(schema, argument).metadata;
}

}  // namespace tacheo
