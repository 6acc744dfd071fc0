#include "geometry/wkb_writer.hpp"

#include <bit>
#include <cstring>
#include <limits>

namespace tacheo {
namespace {

// Rebuilds the nesting from a row's flat list of paths.
class WkbWriter {
 public:
  WkbWriter(const Shape& shape, std::vector<uint8_t>& bytes)
      : shape_(shape), bytes_(bytes), next_(shape.paths().first) {}

  void geometry(GeometryType type) {
    put<uint8_t>(std::endian::native == std::endian::little);
    put(type == GeometryType::kLinearRing ? kWkbLinearRing : uint32_t{std::to_underlying(type)});
    if (type == GeometryType::kPoint) {
      const Node vertex = shape_.vertices({next_++, 1});
      constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
      put(vertex.count > 0 ? shape_.layer.coordinates[vertex.first] : Point{kNaN, kNaN});
    } else if (type == GeometryType::kLineString || type == GeometryType::kLinearRing) {
      path();
    } else if (type == GeometryType::kPolygon) {
      polygon();
    } else {
      counted([&] { return !next_is(PathKind::kClose) && next_ < shape_.paths().end(); }, [&] { member(); });
      ++next_;
    }
  }

 private:
  template <class T>
  void put(T value) {
    bytes_.resize(bytes_.size() + sizeof value);
    std::memcpy(&bytes_[bytes_.size() - sizeof value], &value, sizeof value);
  }

  template <class More, class Write>
  void counted(More more, Write write) {
    const size_t at = bytes_.size();
    uint32_t count = 0;
    for (put(count); more(); ++count) write();
    std::memcpy(&bytes_[at], &count, sizeof count);
  }

  bool next_is(PathKind kind) const {
    return next_ < shape_.paths().end() && shape_.path_kind(next_) == kind;
  }

  void path() {
    const Node vertices = shape_.vertices({next_++, 1});
    put(vertices.count);
    for (uint32_t i = vertices.first; i < vertices.end(); ++i) put(shape_.layer.coordinates[i]);
  }

  void polygon() {
    const uint32_t shell = next_++;
    const bool is_empty = !next_is(PathKind::kHole) && shape_.path_box(shell).is_empty();
    if (!is_empty) next_ = shell;
    counted([&] { return next_ == shell || next_is(PathKind::kHole); }, [&] { path(); });
  }

  void member() {
    const auto kind = static_cast<int>(shape_.path_kind(next_));
    const int past_close = kind - std::to_underlying(PathKind::kClose);
    next_ += past_close > 0;
    // Both the simple kinds and the markers are listed in WKB's order of types.
    geometry(static_cast<GeometryType>(past_close > 0 ? 3 + past_close : 1 + kind));
  }

  const Shape& shape_;
  std::vector<uint8_t>& bytes_;
  uint32_t next_;
};

}  // namespace

void append_wkb(const Shape& shape, std::vector<uint8_t>& bytes) {
  if (!shape.is_missing()) WkbWriter(shape, bytes).geometry(shape.type());
}

}  // namespace tacheo
