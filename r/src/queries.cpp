#include "bindings.hpp"

namespace tacheo::r {
namespace {

using namespace cpp11::literals;

Surface surface_of(const cpp11::list& arguments) {
  return select_distance_surface(to_crs_pair(arguments["crs"]), to_optional_text(arguments["metric"]));
}

// Calls use(x, y, options). The same object on both sides is read once.
template <class Use>
auto with_sides(const cpp11::list& arguments, Use use) {
  Call call(arguments);
  return call.run([&] {
    const Geometries x = read_geometries(arguments["x"], "x", call.options());
    return use(x, arguments["y"] == arguments["x"] ? x : read_geometries(arguments["y"], "y", call.options()),
               call.options());
  });
}

// One-based. keeps(row, column) filters the pairs.
template <class Keeps>
SEXP to_list(const Matches& matches, Keeps keeps) {
  return cpp11::unwind_protect([&] {
    SEXP rows = PROTECT(Rf_allocVector(VECSXP, static_cast<R_xlen_t>(matches.size())));
    SEXP none = PROTECT(Rf_allocVector(INTSXP, 0));
    for (size_t row = 0; row < matches.size(); ++row) {
      const auto size =
          std::ranges::count_if(matches[row], [&](int32_t column) { return keeps(row, column); });
      int* next = INTEGER(
          SET_VECTOR_ELT(rows, static_cast<R_xlen_t>(row), size == 0 ? none : Rf_allocVector(INTSXP, size)));
      for (const int32_t column : matches[row]) {
        if (keeps(row, column)) *next++ = column + 1;
      }
    }
    UNPROTECT(2);
    return rows;
  });
}

}  // namespace

SEXP distance_matrix(const cpp11::list& arguments) {
  const Surface surface = surface_of(arguments);
  cpp11::sexp result;
  with_sides(arguments, [&](const Geometries& x, const Geometries& y, const Options& options) {
    const auto allocate = [&](size_t) { return REAL(result = allocate_matrix(REALSXP, x.size(), y.size())); };
    distance(x, y, allocate, Order::kColumns, options, surface);
  });
  // Set here, because R would copy the whole matrix to do it.
  result.attr(R_DimNamesSymbol) = arguments["dimnames"];
  result.attr("units") = arguments["unit"];
  if (arguments["unit"] != R_NilValue) result.attr(R_ClassSymbol) = "units";
  return result;
}

SEXP points_within(const cpp11::list& arguments) {
  const Surface surface = surface_of(arguments);
  const bool return_distances = cpp11::as_cpp<bool>(arguments["return_distances"]);
  const Matches matches =
      with_sides(arguments, [&](const Geometries& x, const Geometries& y, const Options& options) {
        return within_distance(x, y, cpp11::as_cpp<double>(arguments["dist"]), options, surface,
                               return_distances);
      });
  const cpp11::sexp indices = to_list(matches, [](size_t, size_t) { return true; });
  const cpp11::sexp distances = cpp11::safe[Rf_allocVector](REALSXP, std::ssize(matches.values));
  std::ranges::copy(matches.values, REAL(distances));
  return cpp11::writable::list({"index"_nm = indices, "distance"_nm = distances});
}

SEXP nearest_rows(const cpp11::list& arguments) {
  const NearestRequest request{static_cast<size_t>(cpp11::as_cpp<int>(arguments["k"])),
                               optional_number(arguments["max_distance"]),
                               cpp11::as_cpp<bool>(arguments["itself"]), false, surface_of(arguments)};
  const Neighbours found =
      with_sides(arguments, [&](const Geometries& x, const Geometries& y, const Options& options) {
        return nearest(x, y, request, options);
      });
  const size_t rows = found.indices.size() / request.k;
  const cpp11::sexp indices = allocate_matrix(INTSXP, rows, request.k);
  const cpp11::sexp distances = allocate_matrix(REALSXP, rows, request.k);
  const MatrixView<int> index_view(INTEGER(indices), rows, request.k);
  const MatrixView<double> distance_view(REAL(distances), rows, request.k);
  for (size_t row = 0, offset = 0; row < rows; ++row) {
    for (size_t rank = 0; rank < request.k; ++rank, ++offset) {
      index_view[row, rank] =
          found.indices[offset] < 0 ? NA_INTEGER : static_cast<int>(found.indices[offset] + 1);
      distance_view[row, rank] = found.distances[offset];
    }
  }
  return cpp11::writable::list({"index"_nm = indices, "distance"_nm = distances});
}

SEXP matching_rows(const cpp11::list& arguments) {
  const auto distances = cpp11::as_cpp<std::vector<double>>(arguments["distances"]);
  const Predicate predicate = parse_predicate(text(arguments["predicate"]));
  const Condition condition{predicate, distances, text(arguments["pattern"]),
                            select_predicate_surface(to_crs_pair(arguments["crs"]), predicate, std::nullopt)};
  const Matches matches =
      with_sides(arguments, [&](const Geometries& x, const Geometries& y, const Options& options) {
        return evaluate_all(x, y, condition, options);
      });
  const bool drops_self = cpp11::as_cpp<bool>(arguments["remove_self"]);
  const bool drops_lower = cpp11::as_cpp<bool>(arguments["retain_unique"]);
  return to_list(matches, [=](size_t row, size_t column) {
    return drops_lower ? column > row : !drops_self || column != row;
  });
}

SEXP relate_matrix(const cpp11::list& arguments) {
  select_predicate_surface(to_crs_pair(arguments["crs"]), Predicate::kPattern, std::nullopt);
  const Array<Matrix> matrices = with_sides(arguments, relate_all);
  const R_xlen_t rows = Rf_xlength(arguments["x"]);
  const R_xlen_t columns = Rf_xlength(arguments["y"]);
  const cpp11::sexp result = allocate_matrix(STRSXP, rows, columns);
  cpp11::unwind_protect([&] {
    for (R_xlen_t at = 0; at < rows * columns; ++at) {
      const Matrix& matrix = matrices[at % rows * columns + at / rows];
      SET_STRING_ELT(result, at,
                     matrix[0] ? Rf_mkCharLen(matrix.data(), static_cast<int>(matrix.size())) : NA_STRING);
    }
  });
  return result;
}

}  // namespace tacheo::r
