#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "tacheo/tacheo.hpp"

namespace tacheo::python {
namespace {

using Raster = nb::ndarray<nb::ro, nb::ndim<2>, nb::device::cpu>;

Plane plane_of(const Raster& array) { return {array.data(), array.stride(0), array.stride(1)}; }

ValueType type_of(const Raster& array) {
  const std::array types{nb::dtype<float>(),   nb::dtype<double>(),   nb::dtype<int8_t>(),
                         nb::dtype<int16_t>(), nb::dtype<int32_t>(),  nb::dtype<int64_t>(),
                         nb::dtype<uint8_t>(), nb::dtype<uint16_t>(), nb::dtype<uint32_t>(),
                         nb::dtype<uint64_t>()};
  const auto* found = std::ranges::find(types, array.dtype());
  if (found == types.end()) throw nb::type_error("dem must hold real numbers");
  return static_cast<ValueType>(found - types.begin());
}

// Keeps the arrays that it points into.
struct HeldHeights {
  HeldHeights(Raster cells, std::optional<Raster> invalid, size_t row, size_t column,
              const std::vector<double>& nodata, double scale, double offset)
      : values(std::move(cells)),
        mask(std::move(invalid)),
        heights{plane_of(values),
                type_of(values),
                {row, column, values.shape(0), values.shape(1)},
                nodata.empty() ? std::nullopt : std::optional(nodata[0]),
                mask ? plane_of(*mask) : Plane{},
                scale,
                offset,
                {std::from_range, nodata | std::views::drop(1)}} {}

  Raster values;
  std::optional<Raster> mask;
  Heights heights;
};

class Result {
 public:
  Result(size_t rows, size_t columns, bool is_double)
      : bytes_(rows * columns * (is_double ? sizeof(double) : sizeof(float))),
        rows_(rows),
        columns_(columns),
        is_double_(is_double) {}

  TerrainOutput output() { return {bytes_.data(), is_double_}; }
  nb::object to_python() {
    return is_double_ ? nb::cast(to_numpy<double>(std::move(bytes_), {rows_, columns_}))
                      : nb::cast(to_numpy<float>(std::move(bytes_), {rows_, columns_}));
  }

 private:
  Array<std::byte> bytes_;
  size_t rows_;
  size_t columns_;
  bool is_double_;
};

nb::list compute(const TerrainPlan& plan, const HeldHeights& held, const Window& target, bool is_double,
                 std::optional<double> peak, const Options& options) {
  require_memory(target.rows * target.columns,
                 plan.layers().size() * (is_double ? sizeof(double) : sizeof(float)));
  std::vector<Result> results;
  std::vector<TerrainOutput> outputs(plan.layers().size());
  for (TerrainOutput& output : outputs)
    output = results.emplace_back(target.rows, target.columns, is_double).output();
  without_gil([&] { plan.compute(held.heights, target, outputs, options, peak); });
  nb::list arrays;
  for (Result& result : results) arrays.append(result.to_python());
  return arrays;
}

nb::object metric_of(const SurfaceFit& fit, const std::string& name, bool is_double, const Options& options) {
  const std::vector<TerrainLayer> layers = parse_layers({&name, 1});
  if (layers.size() != 1) throw InputError("a fit gives one metric at a time");
  Result result(fit.grid().rows, fit.grid().columns, is_double);
  without_gil([&] { fit.compute(layers[0], result.output(), options); });
  return result.to_python();
}

void make_settings(TerrainSettings* settings, std::string_view method, std::string_view edges,
                   std::string_view relief_shape) {
  new (settings) TerrainSettings{.method = parse_fit_method(method),
                                 .edges = parse_edges(edges),
                                 .relief_shape = parse_window_shape(relief_shape)};
}

}  // namespace

void bind_terrain(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<Window>(module, "Window")
      .def(nb::init<size_t, size_t, size_t, size_t>())
      .def_ro("rows", &Window::rows)
      .def_ro("columns", &Window::columns);
  nb::class_<HeldHeights>(module, "Heights")
      .def(nb::init<Raster, std::optional<Raster>, size_t, size_t, std::vector<double>, double, double>(),
           "values"_a, "mask"_a.none(), "row"_a, "column"_a, "nodata"_a, "scale"_a, "offset"_a)
      .def("peak", [](const HeldHeights& held, const Options& options) {
        return without_gil([&] { return peak_height(held.heights, options); });
      });
  nb::class_<TerrainSettings>(module, "TerrainSettings")
      .def("__init__", make_settings)
      .def_rw("half_width", &TerrainSettings::half_width)
      .def_rw("wavelength", &TerrainSettings::wavelength)
      .def_rw("z_factor", &TerrainSettings::z_factor)
      .def_rw("flat_tolerance", &TerrainSettings::flat_tolerance)
      .def_rw("shape_threshold", &TerrainSettings::shape_threshold)
      .def_rw("clamp_slope", &TerrainSettings::clamp_slope)
      .def_rw("azimuth", &TerrainSettings::azimuth)
      .def_rw("altitude", &TerrainSettings::altitude)
      .def_rw("relief_radius", &TerrainSettings::relief_radius)
      .def_rw("roughness_radius", &TerrainSettings::roughness_radius)
      .def_rw("roughness_lag", &TerrainSettings::roughness_lag);
  nb::class_<TerrainPlan>(module, "TerrainPlan")
      .def("__init__",
           [](TerrainPlan* plan, const Georeference& georeference, const TerrainSettings& settings,
              const std::vector<std::string>& names) {
             new (plan) TerrainPlan(georeference.grid(), settings, parse_layers(names));
           })
      .def("names",
           [](const TerrainPlan& plan) {
             nb::list names;
             for (const TerrainLayer& layer : plan.layers()) names.append(layer.name());
             return names;
           })
      .def("with_halo", &TerrainPlan::with_halo)
      .def("needs_peak", &TerrainPlan::needs_peak)
      .def("compute", compute, "heights"_a, "target"_a, "is_double"_a, "peak"_a.none(), "options"_a);
  nb::class_<SurfaceFit>(module, "SurfaceFit")
      .def("__init__",
           [](SurfaceFit* fit, const Georeference& georeference, const TerrainSettings& settings,
              const HeldHeights& held, const Options& options) {
             without_gil([&] { new (fit) SurfaceFit(georeference.grid(), settings, held.heights, options); });
           })
      .def("metric", metric_of);
}

}  // namespace tacheo::python
