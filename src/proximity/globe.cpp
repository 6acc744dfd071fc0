#include "proximity/globe.hpp"

#include <GeographicLib/Geodesic.hpp>
#include <GeographicLib/Math.hpp>
#include <numbers>

#include "tacheo/errors.hpp"

namespace tacheo {
namespace {

// Far more than the rounding of a chord or the error of a geodesic, in metres.
constexpr double kSlack = 1e-6;

double chord_of_arc(double arc, double radius) {
  return 2 * radius * std::sin(std::min(arc / (2 * radius), std::numbers::pi / 2));
}

}  // namespace

// A geodesic bends no more than the surface does at the equator, and no less than at the poles. The margin
// on the second covers its slight twist.
Globe::Globe(const Ellipsoid& ellipsoid)
    : ellipsoid_(ellipsoid),
      sharpest_radius_(ellipsoid.radius * std::pow(1 - ellipsoid.flattening, 2)),
      flattest_radius_(ellipsoid.radius / std::pow(1 - ellipsoid.flattening, 3)) {
  if (!(ellipsoid.radius > 0 && ellipsoid.radius < 1e9 && ellipsoid.flattening >= 0 &&
        ellipsoid.flattening <= 0.02)) {
    throw InputError("the ellipsoid must have a radius under 10^9 m and a flattening from 0 to 0.02");
  }
  if (ellipsoid.flattening > 0)
    geodesic_ = std::make_shared<GeographicLib::Geodesic>(ellipsoid.radius, ellipsoid.flattening);
}

Place Globe::place(Point degrees) const {
  Point longitude{};
  Point latitude{};
  GeographicLib::Math::sincosd(degrees.x, longitude.y, longitude.x);
  GeographicLib::Math::sincosd(degrees.y, latitude.y, latitude.x);
  const double squash = std::pow(1 - ellipsoid_.flattening, 2);
  const double normal = ellipsoid_.radius / std::sqrt(1 - (1 - squash) * latitude.y * latitude.y);
  return {
      degrees,
      {normal * latitude.x * longitude.x, normal * latitude.x * longitude.y, normal * squash * latitude.y}};
}

double Globe::distance(const Place& a, const Place& b) const {
  if (!geodesic_) {
    // Unlike an arcsine, this keeps its digits near the antipode.
    const Position opposite{-b.position[0], -b.position[1], -b.position[2]};
    return 2 * ellipsoid_.radius *
           std::atan(chord_between(a.position, b.position) / chord_between(a.position, opposite));
  }
  double metres = 0;
  geodesic_->Inverse(a.degrees.y, a.degrees.x, b.degrees.y, b.degrees.x, metres);
  return metres;
}

bool Globe::is_within(const Place& a, const Place& b, double max_distance) const {
  const double chord = chord_between(a.position, b.position);
  const auto [inner_chord, outer_chord] = chords_around(max_distance);
  return chord <= inner_chord || (chord <= outer_chord && distance(a, b) <= max_distance);
}

double Globe::least_distance(double chord) const {
  const double sine = std::max(0.0, chord - kSlack) / (2 * flattest_radius_);
  // The first terms of the arcsine's series are under it, and all that short chords need.
  return 2 * flattest_radius_ * (sine < 0.03 ? sine + sine * sine * sine / 6 : std::asin(sine));
}

std::pair<double, double> Globe::chords_around(double distance) const {
  return {chord_of_arc(distance, sharpest_radius_) - kSlack,
          chord_of_arc(distance, flattest_radius_) + kSlack};
}

void require_places(const Layer& layer, const std::string& argument) {
  const LayerView view = layer.view();
  for (size_t row = 0; row < view.rows; ++row) {
    if (view.type(row) > GeometryType::kPoint) {
      throw InputError(argument, row,
                       std::string("is a ") + name_of(view.type(row)) +
                           "; the metrics ellipsoid and sphere take only points, so project it first");
    }
    if (const Box box = view.box(row); !box.is_empty() && std::fabs(box.min_y) > 90) {
      throw InputError(
          argument, row,
          format_text("has the latitude {:g}, beyond 90; are the axes swapped? Longitude comes first",
                      box.min_y));
    }
  }
}

void fill_distances(const Globe& globe, const LayerView& x, const LayerView& y, double* out,
                    Workers& workers) {
  Array<Place> targets(y.rows);
  for (size_t i = 0; i < y.rows; ++i) targets[i] = globe.place(y.coordinates[i]);
  workers.for_blocks(x.rows * y.rows, 2048, [&](Block block) {
    Place from{};
    for (size_t at = block.first, column = at % y.rows; at < block.last;
         ++at, column = column + 1 < y.rows ? column + 1 : 0) {
      if (at == block.first || column == 0) from = globe.place(x.coordinates[at / y.rows]);
      out[at] = globe.distance(from, targets[column]);
    }
  });
}

}  // namespace tacheo
