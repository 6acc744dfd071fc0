#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "tacheo/tacheo.hpp"

namespace tacheo::python {
namespace {

// `variables` is empty, or holds those of x, y and the heights.
void make_georeference(Georeference* georeference, std::pair<size_t, size_t> shape,
                       std::optional<GeoTransform> transform, const Crs& crs,
                       std::vector<CfVariable> variables, bool may_be_rescaled,
                       std::optional<Crs> crs_override, std::optional<std::pair<double, double>> cell_size) {
  variables.resize(3);
  const auto to_point = [](std::pair<double, double> size) { return Point{size.first, size.second}; };
  new (georeference) Georeference(
      {shape.first, shape.second, transform, crs, variables[0], variables[1], variables[2], may_be_rescaled},
      {std::move(crs_override), cell_size.transform(to_point)});
}

}  // namespace

void bind_crs(nb::module_& module) {
  nb::class_<Ellipsoid>(module, "Ellipsoid").def_ro("radius", &Ellipsoid::radius);
  nb::class_<Crs>(module, "Crs")
      .def(nb::init<>())
      .def_static("from_wkt", Crs::from_wkt)
      .def_static("from_identifier", Crs::from_identifier)
      .def_static("from_lonlat_names", Crs::from_lonlat_names)
      .def_ro("horizontal_wkt", &Crs::horizontal_wkt);
  nb::class_<CrsPair>(module, "CrsPair").def(nb::init<Crs, Crs, bool, std::string, std::string>());
  module.def("select_distance_surface", select_distance_surface);
  module.def("select_predicate_surface",
             [](const CrsPair& pair, std::string_view predicate, std::optional<std::string_view> metric) {
               return select_predicate_surface(pair, parse_predicate(predicate), metric);
             });
  module.def("resolve_coordinate_columns",
             [](std::string_view first, std::string_view second, const std::string& argument) {
               const CoordinateColumns columns = resolve_coordinate_columns(first, second, argument);
               return std::pair(columns.is_y_first, columns.is_lonlat);
             });

  nb::enum_<AxisRole>(module, "AxisRole")
      .value("UNKNOWN", AxisRole::kUnknown)
      .value("X", AxisRole::kX)
      .value("Y", AxisRole::kY);
  nb::class_<CfVariable>(module, "CfVariable")
      .def(nb::init<std::string, std::string, std::string, std::string, std::string>());
  module.def("classify_axis", [](const CfVariable& coordinate) { return classify_axis(coordinate).role; });
  nb::class_<Georeference>(module, "Georeference")
      .def("__init__", make_georeference)
      .def("get_z_factor", &Georeference::get_z_factor);
}

}  // namespace tacheo::python
