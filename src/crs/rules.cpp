#include <array>

#include "runtime/names.hpp"
#include "tacheo/crs.hpp"
#include "tacheo/errors.hpp"
#include "tacheo/predicates.hpp"

namespace tacheo {
namespace {

enum class DistanceMetric : uint8_t { kPlanar, kEllipsoid, kSphere };

bool is_known(const Crs& crs) { return crs.kind != Crs::Kind::kNone; }

bool is_lonlat_in_degrees(const Crs& crs) { return crs.kind == Crs::Kind::kGeographic && crs.unit == 1; }

bool are_compatible(const CrsPair& pair) {
  const Crs& first = pair.first;
  const Crs& second = pair.second;
  if (!is_known(first) || !is_known(second)) return true;
  if (first.is_datum_unstated || second.is_datum_unstated)
    return is_lonlat_in_degrees(first) && is_lonlat_in_degrees(second);
  if (first.horizontal_wkt.empty() || second.horizontal_wkt.empty()) return first.name == second.name;
  return pair.is_equivalent;
}

void require_same_crs(const CrsPair& pair) {
  if (are_compatible(pair)) return;
  throw InputError(format_text("{} and {} have different CRSs, {} and {}; transform one to the other's",
                               pair.first_name, pair.second_name, pair.first.name, pair.second.name));
}

Surface select_surface(const CrsPair& pair, std::optional<std::string_view> metric_name) {
  const auto metric = parse_name<DistanceMetric>(metric_name.value_or("planar"),
                                                 std::array{"planar", "ellipsoid", "sphere"}, "metric");
  const bool uses_second = is_known(pair.second) && (!is_known(pair.first) || pair.first.is_datum_unstated);
  const Crs& crs = uses_second ? pair.second : pair.first;
  const auto fail = [&](const std::string& problem) {
    throw InputError(format_text("{} has the CRS {}, {}", uses_second ? pair.second_name : pair.first_name,
                                 crs.name, problem));
  };
  const auto spell = [&](std::string_view value) { return spell_option(pair.syntax, "metric", value); };
  if (crs.kind == Crs::Kind::kGeocentric) fail("which is geocentric; project it first");
  if (crs.kind == Crs::Kind::kGeographic && !metric_name) {
    fail(
        format_text("which is geographic; pass {} or {} for metres between points, or {} for the CRS's own "
                    "units, or project it first",
                    spell("ellipsoid"), spell("sphere"), spell("planar")));
  }
  if (metric == DistanceMetric::kPlanar) return std::nullopt;
  if (is_known(crs) && !is_lonlat_in_degrees(crs))
    fail(format_text("but {} takes degrees of longitude and latitude", spell(metric_name.value_or(""))));
  return metric == DistanceMetric::kSphere ? kSphere : crs.ellipsoid;
}

}  // namespace

Surface select_distance_surface(const CrsPair& pair, std::optional<std::string_view> metric) {
  const bool first_is_known = is_known(pair.first);
  const Crs& known = first_is_known ? pair.first : pair.second;
  if (first_is_known != is_known(pair.second) && !known.is_datum_unstated) {
    throw InputError(format_text(
        "{} has the CRS {} but {} has none; give both sides the same CRS{}",
        first_is_known ? pair.first_name : pair.second_name, known.name,
        first_is_known ? pair.second_name : pair.first_name,
        pair.syntax == OptionSyntax::kCommandLine ? " (--crs sets that of an input without one)" : ""));
  }
  require_same_crs(pair);
  return select_surface(pair, metric);
}

Surface select_predicate_surface(const CrsPair& pair, Predicate predicate,
                                 std::optional<std::string_view> metric) {
  require_same_crs(pair);
  if (predicate == Predicate::kDWithin) return select_surface(pair, metric);
  if (metric && *metric != "planar")
    throw InputError(format_text("{} applies only to the predicate dwithin",
                                 spell_option(pair.syntax, "metric", *metric)));
  return std::nullopt;
}

}  // namespace tacheo
