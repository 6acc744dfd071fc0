#include <array>
#include <string_view>

#include "bindings.hpp"

namespace tacheo::r {
namespace {

// In WKB's order.
constexpr std::array<std::string_view, 7> kClasses{
    "POINT", "LINESTRING", "POLYGON", "MULTIPOINT", "MULTILINESTRING", "MULTIPOLYGON", "GEOMETRYCOLLECTION"};

// A point's vector, or a matrix with a row for each vertex. sf allows integers in either.
class Vertices {
 public:
  Vertices(SEXP values, bool is_matrix, const RowWriter& writer) {
    if (TYPEOF(values) == REALSXP) reals_ = REAL(values);
    if (TYPEOF(values) == INTSXP) integers_ = INTEGER(values);
    if ((!reals_ && !integers_) || (is_matrix && !Rf_isMatrix(values)))
      writer.fail("is not a well-formed sf geometry");
    count_ = is_matrix ? Rf_nrows(values) : 1;
    if (Rf_xlength(values) < 2 * count_) writer.fail("has fewer than two coordinates a vertex");
  }

  R_xlen_t size() const { return count_; }
  Point operator[](R_xlen_t i) const { return {value(i), value(count_ + i)}; }

 private:
  double value(R_xlen_t i) const {
    return reals_ ? reals_[i] : integers_[i] == NA_INTEGER ? NA_REAL : integers_[i];
  }

  const double* reals_ = nullptr;
  const int* integers_ = nullptr;
  R_xlen_t count_;
};

GeometryType type_of(SEXP geometry, const RowWriter& writer) {
  SEXP classes = Rf_getAttrib(geometry, R_ClassSymbol);
  if (TYPEOF(classes) != STRSXP || Rf_xlength(classes) < 3) writer.fail("is not an sf geometry");
  const std::string_view name = CHAR(STRING_ELT(classes, Rf_xlength(classes) - 2));
  const auto* found = std::find(kClasses.begin(), kClasses.end(), name);
  if (found == kClasses.end())
    writer.fail("is a " + std::string(name) +
                "; only points, lines, polygons and their collections are supported");
  return static_cast<GeometryType>(found - kClasses.begin() + 1);
}

void write_path(SEXP matrix, RowWriter& writer) {
  const Vertices vertices(matrix, true, writer);
  Point* const to = writer.path(static_cast<size_t>(vertices.size()));
  for (R_xlen_t i = 0; i < vertices.size(); ++i) to[i] = vertices[i];
}

void write(SEXP geometry, GeometryType type, RowWriter& writer) {
  if (type == GeometryType::kPoint) {
    if (Rf_xlength(geometry) > 2) writer.extra_dimensions();
    return writer.point(Vertices(geometry, false, writer)[0]);
  }
  writer.open(type);
  if (type == GeometryType::kLineString) {
    write_path(geometry, writer);
  } else if (type == GeometryType::kMultiPoint) {
    const Vertices points(geometry, true, writer);
    for (R_xlen_t i = 0; i < points.size(); ++i) writer.point(points[i]);
  } else if (TYPEOF(geometry) != VECSXP) {
    writer.fail("is not a well-formed sf geometry");
  } else {
    for (R_xlen_t i = 0; i < Rf_xlength(geometry); ++i) {
      SEXP part = VECTOR_ELT(geometry, i);
      if (type == GeometryType::kPolygon) {
        write_path(part, writer);
      } else {
        write(part, type == GeometryType::kCollection ? type_of(part, writer) : member_type(type), writer);
      }
    }
  }
  writer.close();
}

}  // namespace

Geometries read_geometries(SEXP rows, const std::string& argument, const Options& options) {
  if (TYPEOF(rows) == REALSXP) {
    const auto count = static_cast<size_t>(Rf_nrows(rows));
    return Geometries::points({REAL(rows), REAL(rows) + count, 1}, count, nullptr, argument, options);
  }
  Options on_this_thread = options;  // R's objects may be touched from no other
  on_this_thread.threads = 1;
  const auto write_row = [rows](size_t row, RowWriter& writer) {
    SEXP geometry = VECTOR_ELT(rows, static_cast<R_xlen_t>(row));
    geometry == R_NilValue ? writer.missing() : write(geometry, type_of(geometry, writer), writer);
  };
  return Geometries::read(row_source(argument, static_cast<size_t>(Rf_xlength(rows)), write_row),
                          on_this_thread);
}

}  // namespace tacheo::r
