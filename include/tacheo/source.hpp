// How rows get into Tacheo. A front end implements RowSource for its own objects; WKB and GeoArrow are here.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "tacheo/point.hpp"

struct ArrowArray;
struct ArrowSchema;

namespace tacheo {

struct Layer;

// The values from 1 to 7 are WKB's.
enum class GeometryType : uint8_t {
  kMissing,
  kPoint,
  kLineString,
  kPolygon,
  kMultiPoint,
  kMultiLineString,
  kMultiPolygon,
  kCollection,
  kLinearRing,
};

const char* name_of(GeometryType type);

// Standard WKB has no type for a ring on its own; this is GDAL's number for one.
inline constexpr uint32_t kWkbLinearRing = 101;

// For the three multi-geometries.
constexpr GeometryType member_type(GeometryType multi) {
  return static_cast<GeometryType>(std::to_underlying(multi) - 3);
}

inline constexpr size_t kMaxNesting = 64;            // geometries inside one another
inline constexpr size_t kMaxCount = (1U << 31) - 1;  // rows, rings or vertices in one layer

// Takes rows in order. A geometry is point(), or open(), its paths or members, then close().
class RowWriter {
 public:
  RowWriter(Layer& layer, const std::string& argument, size_t first_row, bool borrows_coordinates = false);

  void missing();
  // Two NaNs are the empty point.
  void point(Point point) { add_point(point.x, point.y); }
  void empty_point();
  void open(GeometryType type);
  void close();
  // Room for the vertices of the open line, or for the open polygon's next ring. Null if the source
  // shares its coordinates.
  Point* path(size_t vertices);
  // Notes that the next point has Z or M, which distances refuse and predicates ignore.
  void extra_dimensions();
  // Writes one whole geometry, ISO or extended, in either byte order. Given `expected_srid`, which is 0 for
  // none, a geometry that states another SRID is an error.
  void wkb(std::span<const uint8_t> bytes, std::optional<uint32_t> expected_srid = std::nullopt);
  // Throws InputError, naming the argument and the current row.
  [[noreturn]] void fail(const std::string& problem) const;

 private:
  // Given as a Point, GCC joins the two through memory and stalls.
  void add_point(double x, double y);
  void end_row();

  Layer& layer_;
  const std::string& argument_;
  size_t row_;
  bool borrows_coordinates_;
  size_t depth_ = 0;
  size_t paths_at_open_ = 0;
  std::array<GeometryType, kMaxNesting> open_;
};

struct Bounds {
  Point min;
  Point max;
};

// The SRID in the header of extended WKB; 0 if there is none.
uint32_t read_wkb_srid(std::span<const uint8_t> bytes);

class RowSource {
 public:
  // `argument` names the rows in errors.
  RowSource(std::string argument, size_t rows) : argument_(std::move(argument)), rows_(rows) {}
  virtual ~RowSource() = default;

  const std::string& argument() const { return argument_; }
  size_t size() const { return rows_; }
  // Called from several threads at once.
  virtual void read(size_t first, size_t last, RowWriter& writer) const = 0;
  // Where rows are objects, the address of this row's, so that one which fills many rows is read once.
  virtual const void* identity(size_t /*row*/) const { return nullptr; }
  // Whether get_stored_bounds() is much cheaper than reading a typical row. A call then skips the rows that
  // its bounding-box filter rejects.
  virtual bool has_cheap_bounds() const { return false; }
  // A finite box that contains the row, without reading its coordinates. Unset for an empty or missing row.
  // Called from several threads at once.
  virtual std::optional<Bounds> get_stored_bounds(size_t /*row*/) const { return std::nullopt; }
  // The SRID of a column of extended WKB, from its first row that is not missing; 0 if there is none.
  virtual uint32_t get_srid() const { return 0; }
  // Set when all vertices already lie end to end in memory that lives as long as this source.
  virtual std::optional<Coordinates> shared_coordinates() const { return std::nullopt; }
  // Whether each row is a finite XY point, and those are the shared coordinates.
  virtual bool is_shared_points() const { return false; }

 private:
  std::string argument_;
  size_t rows_;
};

// Row i is whatever write(i, writer) writes.
template <class Write>
std::shared_ptr<RowSource> row_source(std::string argument, size_t rows, Write write) {
  struct Source final : RowSource {
    Source(std::string name, size_t rows, Write write)
        : RowSource(std::move(name), rows), write(std::move(write)) {}
    void read(size_t first, size_t last, RowWriter& writer) const override {
      for (size_t row = first; row < last; ++row) write(row, writer);
    }
    Write write;
  };
  return std::make_shared<Source>(std::move(argument), rows, std::move(write));
}

// One WKB value a row; a null data pointer is a missing row. The bytes must outlive the source.
std::shared_ptr<RowSource> wkb_source(std::string argument, std::span<const std::span<const uint8_t>> rows);

// The chunks of a GeoArrow column, native or WKB, or of a table with one such column. They are moved from,
// and released with the source. Offsets are checked against the arrays that they point into.
std::shared_ptr<RowSource> arrow_source(std::string argument, const ArrowSchema& schema,
                                        std::span<ArrowArray> chunks);

// The JSON that GeoArrow keeps with that column, which holds its CRS; empty if there is none.
std::string arrow_metadata(const std::string& argument, const ArrowSchema& schema);

}  // namespace tacheo
