#include <bit>
#include <cstring>

#include "tacheo/format.hpp"
#include "tacheo/source.hpp"

namespace tacheo {
namespace {

constexpr uint32_t kExtendedZ = 0x80000000;
constexpr uint32_t kExtendedM = 0x40000000;
constexpr uint32_t kExtendedSrid = 0x20000000;
constexpr size_t kSmallestGeometryBytes = 9;

bool is_foreign_byte_order(uint8_t mark) {
  return (mark == 1) != (std::endian::native == std::endian::little);
}

template <class T>
T load_integer(const uint8_t* from, bool is_swapped) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return is_swapped ? std::byteswap(value) : value;
}

class WkbParser {
 public:
  WkbParser(std::span<const uint8_t> bytes, std::optional<uint32_t> expected_srid, RowWriter& writer)
      : rest_(bytes), expected_srid_(expected_srid), writer_(writer) {}

  // The writer counts the row as done when its geometry closes, so the end is checked just before.
  void geometry(bool is_row) {
    const GeometryType type = header();
    if (type == GeometryType::kPoint) return point(is_row);
    writer_.open(type);
    if (type == GeometryType::kLineString || type == GeometryType::kLinearRing) {
      path();
    } else if (type == GeometryType::kPolygon) {
      for (size_t rings = count(sizeof(uint32_t)); rings > 0; --rings) path();
    } else {
      for (size_t members = count(kSmallestGeometryBytes); members > 0; --members) geometry(false);
    }
    if (is_row) require_end();
    writer_.close();
  }

 private:
  const uint8_t* take(size_t bytes) {
    if (bytes > rest_.size()) writer_.fail("is truncated WKB");
    const uint8_t* taken = rest_.data();
    rest_ = rest_.subspan(bytes);
    return taken;
  }

  void require_end() const {
    if (!rest_.empty()) writer_.fail(format_text("is malformed WKB: {} bytes follow its end", rest_.size()));
  }

  template <class T>
  T decode(const uint8_t* from) const {
    return load_integer<T>(from, swapped_);
  }

  Point decode_point(const uint8_t* from) const {
    return {std::bit_cast<double>(decode<uint64_t>(from)), std::bit_cast<double>(decode<uint64_t>(from + 8))};
  }

  // Checked against the bytes left, so a false count allocates nothing.
  size_t count(size_t least_bytes_each) {
    const size_t items = decode<uint32_t>(take(4));
    if (items > rest_.size() / least_bytes_each) {
      writer_.fail(
          format_text("is truncated WKB: it announces {} items with {} bytes left", items, rest_.size()));
    }
    return items;
  }

  void check_srid(uint32_t srid) const {
    if (srid == 0 || srid == expected_srid_.value_or(srid)) return;
    writer_.fail(format_text("has the SRID {}, but the first row has {}; a column must have one CRS", srid,
                             expected_srid_ == 0 ? "none" : std::to_string(expected_srid_.value_or(0))));
  }

  GeometryType header() {
    const uint8_t order = *take(1);
    if (order > 1) writer_.fail(format_text("is malformed WKB: its byte order mark is {}", order));
    swapped_ = is_foreign_byte_order(order);
    const auto code = decode<uint32_t>(take(4));
    if (code & kExtendedSrid) check_srid(decode<uint32_t>(take(4)));
    const uint32_t iso = code & ~(kExtendedZ | kExtendedM | kExtendedSrid);
    const uint32_t type = iso % 1000;
    const uint32_t thousands = iso / 1000;
    if (((type < 1 || type > 7) && type != kWkbLinearRing) || thousands > 3) {
      writer_.fail(format_text("has WKB type {}, which is not a point, line, polygon or collection", iso));
    }
    const bool has_z = (code & kExtendedZ) || (thousands & 1);
    const bool has_m = (code & kExtendedM) || (thousands & 2);
    vertex_bytes_ = sizeof(double) * (2 + has_z + has_m);
    return type == kWkbLinearRing ? GeometryType::kLinearRing : static_cast<GeometryType>(type);
  }

  void point(bool is_row) {
    const Point point = decode_point(take(vertex_bytes_));
    if (is_row) require_end();
    if (vertex_bytes_ > sizeof(Point)) writer_.extra_dimensions();
    writer_.point(point);
  }

  void path() {
    const size_t vertices = count(vertex_bytes_);
    const uint8_t* from = take(vertices * vertex_bytes_);
    Point* to = writer_.path(vertices);
    if (!swapped_ && vertex_bytes_ == sizeof(Point) && vertices > 0) {
      std::memcpy(to, from, vertices * sizeof(Point));
      return;
    }
    for (size_t i = 0; i < vertices; ++i) to[i] = decode_point(from + i * vertex_bytes_);
  }

  std::span<const uint8_t> rest_;
  std::optional<uint32_t> expected_srid_;
  RowWriter& writer_;
  bool swapped_ = false;
  size_t vertex_bytes_ = sizeof(Point);
};

}  // namespace

void RowWriter::wkb(std::span<const uint8_t> bytes, std::optional<uint32_t> expected_srid) {
  WkbParser(bytes, expected_srid, *this).geometry(true);
}

uint32_t read_wkb_srid(std::span<const uint8_t> bytes) {
  if (bytes.size() < kSmallestGeometryBytes) return 0;
  const bool is_swapped = is_foreign_byte_order(bytes[0]);
  return load_integer<uint32_t>(&bytes[1], is_swapped) & kExtendedSrid
             ? load_integer<uint32_t>(&bytes[5], is_swapped)
             : 0;
}

std::shared_ptr<RowSource> wkb_source(std::string argument, std::span<const std::span<const uint8_t>> rows) {
  return row_source(std::move(argument), rows.size(), [rows](size_t row, RowWriter& writer) {
    rows[row].data() ? writer.wkb(rows[row]) : writer.missing();
  });
}

}  // namespace tacheo
