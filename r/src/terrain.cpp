#include "bindings.hpp"

namespace tacheo::r {
namespace {

using namespace cpp11::literals;

// `attributes` holds CfVariable's fields, in order.
CfVariable to_cf_variable(SEXP attributes) {
  const cpp11::strings values(attributes);
  return {values[0], values[1], values[2], values[3], values[4]};
}

Georeference make_georeference(const cpp11::list& given) {
  const cpp11::doubles size(given["size"]);
  RasterMetadata metadata{.rows = static_cast<size_t>(size[0]),
                          .columns = static_cast<size_t>(size[1]),
                          .crs = to_crs(given["crs"]),
                          .may_be_rescaled = Rf_asLogical(given["may_be_rescaled"]) == TRUE,
                          .may_be_lonlat = Rf_asLogical(given["may_be_lonlat"]) == TRUE};
  if (given["transform"] != R_NilValue)
    std::copy_n(REAL(given["transform"]), 6, metadata.transform.emplace().begin());
  if (given["heights"] != R_NilValue) metadata.heights = to_cf_variable(given["heights"]);
  if (given["coordinates"] != R_NilValue) {
    for (SEXP attributes : cpp11::list(given["coordinates"])) {
      const CfVariable coordinate = to_cf_variable(attributes);
      const AxisRole role = classify_axis(coordinate).role;
      if (role != AxisRole::kUnknown)
        (role == AxisRole::kX ? metadata.column_coordinate : metadata.row_coordinate) = coordinate;
    }
  }
  RasterOverrides overrides;
  if (given["crs_override"] != R_NilValue) overrides.crs = to_crs(given["crs_override"]);
  if (given["cell_size"] != R_NilValue)
    overrides.cell_size = Point{REAL(given["cell_size"])[0], REAL(given["cell_size"])[1]};
  return {metadata, overrides};
}

TerrainSettings settings_of(const cpp11::list& given, const Georeference& georeference) {
  TerrainSettings settings{.method = parse_fit_method(text(given["method"])),
                           .edges = parse_edges(text(given["edges"])),
                           .z_factor = georeference.get_z_factor(optional_number(given["z_factor"])),
                           .clamp_slope = cpp11::as_cpp<bool>(given["clamp_slope"]),
                           .relief_shape = parse_window_shape(text(given["relief_shape"]))};
  const auto read = [&](const char* name, auto& setting) {
    if (given[name] != R_NilValue) setting = cpp11::as_cpp<double>(given[name]);
  };
  read("half_width", settings.half_width);
  read("wavelength", settings.wavelength);
  read("flat_tolerance", settings.flat_tolerance);
  read("shape_threshold", settings.shape_threshold);
  read("azimuth", settings.azimuth);
  read("altitude", settings.altitude);
  read("relief_radius", settings.relief_radius);
  read("roughness_radius", settings.roughness_radius);
  read("roughness_lag", settings.roughness_lag);
  return settings;
}

// From row-major to column-major order, in blocks that stay in cache.
void transpose(std::mdspan<const double, std::dextents<size_t, 2>> from, MatrixView<double> to) {
  constexpr size_t kSide = 16;
  for (size_t left = 0; left < from.extent(1); left += kSide) {
    for (size_t top = 0; top < from.extent(0); top += kSide) {
      for (size_t column = left; column < std::min(from.extent(1), left + kSide); ++column) {
        for (size_t row = top; row < std::min(from.extent(0), top + kSide); ++row)
          to[row, column] = from[row, column];
      }
    }
  }
}

}  // namespace

// A matrix gives matrices. terra's cells run row by row, and give one vector in that order, with the names.
SEXP terrain_layers(const cpp11::list& arguments) {
  const Georeference georeference = make_georeference(cpp11::list(arguments["metadata"]));
  const Grid& grid = georeference.grid();
  const TerrainPlan plan(grid, settings_of(cpp11::list(arguments["settings"]), georeference),
                         parse_layers(cpp11::as_cpp<std::vector<std::string>>(arguments["metrics"])));

  SEXP cells = arguments["cells"];
  const bool by_columns = Rf_isMatrix(cells);
  const Window whole{0, 0, grid.rows, grid.columns};
  const Plane values = by_columns ? Plane{REAL(cells), 1, static_cast<ptrdiff_t>(grid.rows)}
                                  : Plane{REAL(cells), static_cast<ptrdiff_t>(grid.columns), 1};
  const size_t count = grid.rows * grid.columns;
  require_memory(count, sizeof(double) * (plan.layers().size() + 1));
  std::vector<std::string> names;
  for (const TerrainLayer& layer : plan.layers()) names.push_back(layer.name());
  cpp11::writable::list layers(static_cast<R_xlen_t>(by_columns ? names.size() : 0));
  const cpp11::sexp stacked =
      cpp11::safe[Rf_allocVector](REALSXP, static_cast<R_xlen_t>(by_columns ? 0 : count * names.size()));
  std::vector<TerrainOutput> outputs;
  for (size_t i = 0; i < names.size(); ++i) {
    double* const cells_of_layer =
        by_columns ? REAL(SET_VECTOR_ELT(layers, static_cast<R_xlen_t>(i),
                                         allocate_matrix(REALSXP, grid.rows, grid.columns)))
                   : REAL(stacked) + i * count;
    outputs.push_back({cells_of_layer, true});
  }

  Call call(arguments);
  call.run([&] {
    plan.compute({values, ValueType::kFloat64, whole, optional_number(arguments["nodata"])}, whole, outputs,
                 call.options());
  });
  if (!by_columns) return cpp11::writable::list({"values"_nm = stacked, "names"_nm = names});
  Array<double> by_rows(count);
  for (const TerrainOutput& output : outputs) {
    auto* const result = static_cast<double*>(output.data);
    std::copy_n(result, count, by_rows.data());
    transpose(std::mdspan(by_rows.data(), grid.rows, grid.columns),
              MatrixView<double>(result, grid.rows, grid.columns));
  }
  layers.names() = names;
  return layers;
}

}  // namespace tacheo::r
