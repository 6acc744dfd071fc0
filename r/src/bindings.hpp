#pragma once

#include <cpp11.hpp>
#include <exception>
#include <mdspan>
#include <optional>
#include <string>

#include "tacheo/tacheo.hpp"

namespace tacheo::r {

// The options of one call. R's interrupt is a long jump, so it is held back until the threads have stopped.
class Call {
 public:
  explicit Call(const cpp11::list& arguments);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  const Options& options() const { return options_; }

  template <class Compute>
  auto run(Compute compute) {
    try {
      return compute();
    } catch (const Interrupted&) {
      std::rethrow_exception(interrupt_);
    }
  }

 private:
  Options options_;
  std::exception_ptr interrupt_;
};

std::optional<double> optional_number(SEXP value);
// Besides WKT: NULL is no CRS, TRUE is columns named as lon/lat, and NA is sf's unknown CRS, which differs
// from every known one.
Crs to_crs(SEXP wkt);
CrsPair to_crs_pair(SEXP pair);
std::optional<std::string> to_optional_text(SEXP value);

// A two-column matrix of doubles, which is borrowed, or an sfc.
Geometries read_geometries(SEXP rows, const std::string& argument, const Options& options);

// Each takes one named list of arguments, whose types the R side has checked.
SEXP describe_crs(const cpp11::list& arguments);
SEXP resolve_columns(const cpp11::list& arguments);
SEXP distance_matrix(const cpp11::list& arguments);
SEXP points_within(const cpp11::list& arguments);
SEXP nearest_rows(const cpp11::list& arguments);
SEXP matching_rows(const cpp11::list& arguments);
SEXP relate_matrix(const cpp11::list& arguments);
SEXP terrain_layers(const cpp11::list& arguments);
SEXP list_backends(const cpp11::list& arguments);
SEXP list_events(const cpp11::list& arguments);
SEXP choose_backend(const cpp11::list& arguments);
SEXP note_fallback(const cpp11::list& arguments);
SEXP describe_cuda_module(const cpp11::list& arguments);
SEXP use_module_folder(const cpp11::list& arguments);

inline std::string text(SEXP value) { return cpp11::as_cpp<std::string>(value); }

// The elements of an R matrix, which is stored by columns.
template <class T>
using MatrixView = std::mdspan<T, std::dextents<size_t, 2>, std::layout_left>;

inline SEXP allocate_matrix(SEXPTYPE type, size_t rows, size_t columns) {
  return cpp11::safe[Rf_allocMatrix](type, static_cast<int>(rows), static_cast<int>(columns));
}

}  // namespace tacheo::r
