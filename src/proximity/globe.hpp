// Distances on an ellipsoid, and their bounds from the straight chord, which is what an index can search.
#pragma once

#include <array>
#include <memory>
#include <string>

#include "geometry/layer.hpp"
#include "tacheo/crs.hpp"

namespace GeographicLib {
class Geodesic;
}

namespace tacheo {

using Position = std::array<double, 3>;  // from the centre, in metres

inline double chord_between(const Position& a, const Position& b) {
  return std::sqrt((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) +
                   (a[2] - b[2]) * (a[2] - b[2]));
}

struct Place {
  Point degrees;
  Position position;
};

class Globe {
 public:
  explicit Globe(const Ellipsoid& ellipsoid);

  Place place(Point degrees) const;
  double distance(const Place& a, const Place& b) const;
  // distance(a, b) <= max_distance, from the chord where that decides it.
  bool is_within(const Place& a, const Place& b, double max_distance) const;
  // No two points a chord this long apart have a smaller distance().
  double least_distance(double chord) const;
  // Chords up to the first are surely within `distance`, and those past the second surely not.
  std::pair<double, double> chords_around(double distance) const;

 private:
  Ellipsoid ellipsoid_;
  double sharpest_radius_;
  double flattest_radius_;
  std::shared_ptr<const GeographicLib::Geodesic> geodesic_;  // null on a sphere
};

// Throws unless every row is a point, empty or missing, with a latitude within 90 degrees.
void require_places(const Layer& layer, const std::string& argument);

// All x.rows * y.rows distances, row by row.
void fill_distances(const Globe& globe, const LayerView& x, const LayerView& y, double* out,
                    Workers& workers);

}  // namespace tacheo
