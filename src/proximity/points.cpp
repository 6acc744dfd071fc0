#include "proximity/points.hpp"

#include <cmath>

#include "tacheo/errors.hpp"

namespace tacheo {

void require_plain_points(const Layer& layer, const std::string& argument) {
  const std::string need = "; this call takes non-empty XY points";
  const LayerView view = layer.view();
  const size_t plain_rows = layer.first_row_with_z_or_m.value_or(layer.rows);
  for (size_t row = 0; view.types && row < plain_rows; ++row) {
    if (view.type(row) == GeometryType::kPoint && !view.box(row).is_empty()) continue;
    const GeometryType type = view.type(row);
    const std::string what = type == GeometryType::kMissing ? "missing"
                             : type == GeometryType::kPoint ? "an empty point"
                                                            : std::string("a ") + name_of(type);
    throw InputError(argument, row, "is " + what + need);
  }
  if (plain_rows < layer.rows) throw InputError(argument, plain_rows, "has Z or M" + need);
}

void require_distance(double value, const std::string& argument) {
  if (std::isfinite(value) && value >= 0) return;
  throw InputError(format_text("{} must be finite and not negative; got {:g}", argument, value));
}

}  // namespace tacheo
