#include "bindings.hpp"
// After cpp11, which sets how R's headers are read.
#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>

#include <cpp11/declarations.hpp>
#include <cstdlib>

namespace tacheo::r {
namespace {

// Every C++ frame has unwound before an error reaches R, and its rows count from one.
template <SEXP (*kFunction)(const cpp11::list&)>
SEXP entry(SEXP arguments) {
  BEGIN_CPP11
  try {
    return kFunction(cpp11::list(arguments));
  } catch (const InputError& error) {
    if (const auto row = error.row()) throw InputError(error.argument(), *row + 1, error.problem());
    throw;
  }
  END_CPP11
}

template <SEXP (*kFunction)(const cpp11::list&)>
R_CallMethodDef method(const char* name) {
  return {name, reinterpret_cast<DL_FUNC>(reinterpret_cast<void (*)()>(entry<kFunction>)), 1};
}

}  // namespace
}  // namespace tacheo::r

extern "C" attribute_visible void R_init_tacheo(DllInfo* library) {
  using namespace tacheo::r;
  static const R_CallMethodDef methods[] = {method<describe_crs>("c_describe_crs"),
                                            method<resolve_columns>("c_resolve_columns"),
                                            method<distance_matrix>("c_distance"),
                                            method<points_within>("c_within_distance"),
                                            method<nearest_rows>("c_nearest"),
                                            method<matching_rows>("c_match"),
                                            method<relate_matrix>("c_relate"),
                                            method<terrain_layers>("c_terrain"),
                                            method<list_backends>("c_backends"),
                                            method<list_events>("c_events"),
                                            method<choose_backend>("c_set_backend"),
                                            method<note_fallback>("c_fallback"),
                                            method<describe_cuda_module>("c_cuda_module"),
                                            method<use_module_folder>("c_add_module_folder"),
                                            {}};
  R_registerRoutines(library, nullptr, methods, nullptr, nullptr);
  R_useDynamicSymbols(library, FALSE);
  const char* chosen = std::getenv("TACHEO_BACKEND");
  if (!chosen || !*chosen) tacheo::set_backend(tacheo::Backend::kCpu);
}
