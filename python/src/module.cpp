#include "bindings.hpp"

NB_MODULE(_core, module) {
  nb::set_leak_warnings(false);  // users' globals may hold Geometries until after shutdown
  tacheo::python::bind_runtime(module);
  tacheo::python::bind_crs(module);
  tacheo::python::bind_inputs(module);
  tacheo::python::bind_queries(module);
  tacheo::python::bind_terrain(module);
}
