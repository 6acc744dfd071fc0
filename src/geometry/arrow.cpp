#include <algorithm>
#include <cstring>
#include <expected>
#include <vector>

#include "geometry/arrow_schema.hpp"
#include "geometry/scan.hpp"
#include "tacheo/errors.hpp"

namespace tacheo {
namespace {

using Encoding = ArrowLayout::Encoding;

constexpr const char* kBadOffsets = "has Arrow offsets that fall or that point outside their array";

struct Range {
  int64_t first;
  int64_t last;
};

bool is_null(const ArrowArray& array, int64_t i) {
  const auto* validity = static_cast<const uint8_t*>(array.buffers[0]);
  const int64_t bit = array.offset + i;
  return array.null_count != 0 && validity && !(validity[bit / 8] >> (bit % 8) & 1);
}

template <class T>
T load(const void* buffer, int64_t index) {
  T value;
  std::memcpy(&value, static_cast<const char*>(buffer) + index * static_cast<int64_t>(sizeof(T)), sizeof(T));
  return value;
}

// One level of offsets, and the length of what they point into.
struct Offsets {
  const ArrowArray* array;
  bool wide;
  int64_t limit;

  int64_t operator[](int64_t i) const {
    const void* buffer = array->buffers[1];
    return wide ? load<int64_t>(buffer, array->offset + i) : load<int32_t>(buffer, array->offset + i);
  }
  bool holds(Range range) const {
    return range.first >= 0 && range.first <= range.last && range.last <= limit;
  }
  Range checked(int64_t i, const RowWriter& writer) const {
    const Range range{(*this)[i], (*this)[i + 1]};
    if (!holds(range)) writer.fail(kBadOffsets);
    return range;
  }
};

class Chunk {
 public:
  Chunk(const ArrowArray& top, const ArrowLayout& layout, const std::string& argument)
      : layout_(layout), top_(&top), column_(&top), rows_(top.length) {
    const auto require = [&](bool condition) {
      if (!condition) throw InputError(argument + " is an Arrow array that does not match its schema");
    };
    const auto child = [&](const ArrowArray& parent, int64_t index, int64_t least_length) {
      require(parent.offset >= 0 && index < parent.n_children && parent.children[index]->offset >= 0 &&
              parent.children[index]->length >= least_length);
      return parent.children[index];
    };
    require(top.offset >= 0 && top.length >= 0 && top.n_buffers >= 1);
    if (layout.column) {
      column_ = child(top, *layout.column, top.offset + top.length);
      first_ = top.offset;
    }
    if (rows_ == 0) return;
    if (layout.is_wkb()) {
      require(column_->n_buffers >= 3 && column_->buffers[1]);
      levels_.push_back({column_, layout.wide_offsets[0], 0});
      // The interface gives no size for the bytes: the last offset defines it.
      if (layout.encoding == Encoding::kWkb) levels_[0].limit = levels_[0][column_->length];
      return;
    }
    const ArrowArray* level = column_;
    for (const bool wide : layout.wide_offsets) {
      require(level->n_buffers == 2 && (level->buffers[1] || level->length == 0));
      levels_.push_back({level, wide, child(*level, 0, 0)->length});
      level = level->children[0];
    }
    const auto values = [&](int64_t index, int64_t per_vertex) -> const double* {
      const ArrowArray& array = *child(*level, index, (level->offset + level->length) * per_vertex);
      if (level->length == 0) return nullptr;
      require(array.n_buffers == 2 && array.buffers[1]);
      return static_cast<const double*>(array.buffers[1]) + array.offset + level->offset * per_vertex;
    };
    if (layout.encoding == Encoding::kSeparated) {
      coordinates_ = {values(0, 1), values(1, 1), 1};
    } else if (const double* x = values(0, layout.dimensions)) {
      coordinates_ = {x, x + 1, layout.dimensions};
    }
  }

  int64_t rows() const { return rows_; }

  bool is_missing(int64_t row) const {
    return is_null(*column_, first_ + row) || (top_ != column_ && is_null(*top_, row));
  }

  void read(int64_t row, uint32_t expected_srid, RowWriter& writer) const {
    if (is_missing(row)) return writer.missing();
    if (!layout_.is_wkb()) return geometry(layout_.type, 0, first_ + row, writer);
    const auto bytes = get_wkb(row);
    if (!bytes) writer.fail(bytes.error());
    writer.wkb(*bytes, expected_srid);
  }

  std::expected<std::span<const uint8_t>, const char*> get_wkb(int64_t row) const {
    const int64_t i = first_ + row;
    if (layout_.encoding == Encoding::kWkbView) return get_viewed_bytes(i);
    const Range bytes{levels_[0][i], levels_[0][i + 1]};
    if (!levels_[0].holds(bytes)) return std::unexpected(kBadOffsets);
    const auto* data = static_cast<const uint8_t*>(column_->buffers[2]);
    return std::span(data + bytes.first, data + bytes.last);
  }

  // The rows' vertices, if they lie end to end with no gap for a missing row or an empty point.
  std::optional<Coordinates> gapless_coordinates() const {
    if (!coordinates_.x) return std::nullopt;
    const bool has_points = layout_.type == GeometryType::kPoint || layout_.type == GeometryType::kMultiPoint;
    for (int64_t i = first_; (column_->null_count != 0 || top_->null_count != 0) && i < first_ + rows_; ++i) {
      if (is_missing(i - first_) && (levels_.empty() || levels_[0][i] != levels_[0][i + 1]))
        return std::nullopt;
    }
    Range range{first_, first_ + rows_};
    for (const Offsets& offsets : levels_) {
      if (range.first == range.last) return std::nullopt;
      range = {offsets[range.first], offsets[range.last]};
      if (!offsets.holds(range)) return std::nullopt;
    }
    const Coordinates shared = coordinates_.from(range.first);
    const auto count = static_cast<size_t>(range.last - range.first);
    if (has_points && (layout_.dimensions > 2 || first_non_finite(shared, count) < count))
      return std::nullopt;
    return shared;
  }

 private:
  std::expected<std::span<const uint8_t>, const char*> get_viewed_bytes(int64_t i) const {
    constexpr int32_t kInlineBytes = 12;
    const auto* view = static_cast<const uint8_t*>(column_->buffers[1]) + 16 * (column_->offset + i);
    const auto size = load<int32_t>(view, 0);
    if (size >= 0 && size <= kInlineBytes) return std::span(view + 4, view + 4 + size);
    const auto buffer = load<int32_t>(view, 2);
    const int64_t start = load<int32_t>(view, 3);
    if (size < 0 || start < 0 || buffer < 0 || buffer >= column_->n_buffers - 3 ||
        start + size > load<int64_t>(column_->buffers[column_->n_buffers - 1], buffer)) {
      return std::unexpected("has an Arrow view that points outside its buffer");
    }
    return std::span(static_cast<const uint8_t*>(column_->buffers[2 + buffer]) + start,
                     static_cast<size_t>(size));
  }

  void path(Range vertices, RowWriter& writer) const {
    Point* to = writer.path(vertices.last - vertices.first);
    for (int64_t i = vertices.first; to && i < vertices.last; ++i) *to++ = coordinates_[i];
  }

  void geometry(GeometryType type, size_t level, int64_t i, RowWriter& writer) const {
    if (type == GeometryType::kPoint) {
      if (layout_.dimensions > 2) writer.extra_dimensions();
      return writer.point(coordinates_[i]);
    }
    const Range items = levels_[level].checked(i, writer);
    writer.open(type);
    if (type == GeometryType::kLineString) {
      path(items, writer);
    } else if (type == GeometryType::kPolygon) {
      for (int64_t ring = items.first; ring < items.last; ++ring)
        path(levels_[level + 1].checked(ring, writer), writer);
    } else {
      for (int64_t member = items.first; member < items.last; ++member) {
        geometry(member_type(type), level + 1, member, writer);
      }
    }
    writer.close();
  }

  const ArrowLayout& layout_;
  const ArrowArray* top_;  // the table, or the column itself
  const ArrowArray* column_;
  int64_t first_ = 0;
  int64_t rows_;
  std::vector<Offsets> levels_;
  Coordinates coordinates_;
};

struct Release {
  void operator()(ArrowArray* array) const {
    if (array->release) array->release(array);
    delete array;
  }
};
using OwnedArray = std::unique_ptr<ArrowArray, Release>;

class ArrowSource final : public RowSource {
 public:
  ArrowSource(std::string name, size_t rows, const ArrowSchema& schema, std::vector<OwnedArray> arrays)
      : RowSource(std::move(name), rows),
        arrays_(std::move(arrays)),
        layout_(describe_arrow(schema, argument())) {
    for (const OwnedArray& array : arrays_) {
      chunks_.emplace_back(*array, layout_, argument());
      ends_.push_back((ends_.empty() ? 0 : ends_.back()) + array->length);
    }
    if (chunks_.size() == 1) shared_ = chunks_[0].gapless_coordinates();
    if (layout_.is_wkb()) srid_ = read_first_srid();
  }

  void read(size_t first, size_t last, RowWriter& writer) const override {
    size_t chunk = std::ranges::upper_bound(ends_, first) - ends_.begin();
    for (size_t row = first; row < last; ++row) {
      while (row == ends_[chunk]) ++chunk;
      chunks_[chunk].read(chunks_[chunk].rows() - static_cast<int64_t>(ends_[chunk] - row), srid_, writer);
    }
  }

  std::optional<Coordinates> shared_coordinates() const override { return shared_; }
  bool is_shared_points() const override { return shared_ && layout_.type == GeometryType::kPoint; }
  uint32_t get_srid() const override { return srid_; }

 private:
  uint32_t read_first_srid() const {
    for (const Chunk& chunk : chunks_) {
      for (int64_t row = 0; row < chunk.rows(); ++row) {
        if (!chunk.is_missing(row)) return chunk.get_wkb(row).transform(read_wkb_srid).value_or(0);
      }
    }
    return 0;
  }

  std::vector<OwnedArray> arrays_;
  ArrowLayout layout_;
  std::vector<Chunk> chunks_;
  std::vector<size_t> ends_;
  std::optional<Coordinates> shared_;
  uint32_t srid_ = 0;
};

}  // namespace

std::shared_ptr<RowSource> arrow_source(std::string argument, const ArrowSchema& schema,
                                        std::span<ArrowArray> chunks) {
  std::vector<OwnedArray> arrays;
  size_t rows = 0;
  for (ArrowArray& chunk : chunks) {
    arrays.emplace_back(new ArrowArray(chunk));
    chunk.release = nullptr;
    rows += static_cast<size_t>(chunk.length);
  }
  return std::make_shared<ArrowSource>(std::move(argument), rows, schema, std::move(arrays));
}

}  // namespace tacheo
