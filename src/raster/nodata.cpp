#include "raster/nodata.hpp"

#include <cmath>

namespace tacheo {

NoDataRange get_nodata_range(std::optional<double> tag, ValueType type) {
  constexpr double kUnbounded = std::numeric_limits<double>::infinity();
  if (!tag || std::isnan(*tag)) return {};
  if (type != ValueType::kFloat32 && type != ValueType::kFloat64)
    return *tag == std::floor(*tag) ? NoDataRange{*tag, *tag} : NoDataRange{};
  // A tag near a type's limit stands for that limit, however it was rounded.
  if (std::fabs(*tag) >= 1e38)
    return *tag < 0 ? NoDataRange{-kUnbounded, -0x1p100} : NoDataRange{0x1p100, kUnbounded};
  const double centre = type == ValueType::kFloat32 ? static_cast<float>(*tag) : *tag;
  const double tolerance = 4 * double{std::numeric_limits<float>::epsilon()} * std::fabs(centre);
  if (type == ValueType::kFloat64) return {centre - tolerance, centre + tolerance};
  const auto round_inwards = [&](double bound) {
    const auto rounded = static_cast<float>(bound);
    return std::fabs(rounded - centre) <= tolerance ? rounded
                                                    : std::nextafter(rounded, static_cast<float>(centre));
  };
  return {round_inwards(centre - tolerance), round_inwards(centre + tolerance)};
}

}  // namespace tacheo
