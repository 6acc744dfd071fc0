#include <array>
#include <tacheo/tacheo.hpp>

int main() {
  const std::array<tacheo::Point, 3> xy{{{0, 0}, {3, 4}, {9, 9}}};
  const auto points = tacheo::Geometries::points(tacheo::Coordinates::of(xy.data()), xy.size());
  return tacheo::within_distance(points, points, 5).indices.size() == 5 ? 0 : 1;
}
