// What two geometries look like right around one site: the site itself, each edge that leaves it, and the
// sectors between those edges. Every piece of the plane that the two cut out touches some site, so the
// whole matrix is a union of stars. Ring direction plays no part.
#pragma once

#include <array>
#include <vector>

#include "predicates/goal.hpp"
#include "predicates/locate.hpp"

namespace tacheo {

class Star {
 public:
  Cells examine(const Shape& a, const Shape& b, Point vertex);
  Cells examine(const Shape& a, const Shape& b, const CrossingSite& crossing);
  // Whether a polygon of this operand ran twice along an edge of the last site, as on a spike.
  bool met_doubled_edge(size_t operand) const { return operands_[operand].has_doubled_edge; }

 private:
  static constexpr uint32_t kNoPolygon = UINT32_MAX;

  // A segment through the site, directed away from it.
  struct Spoke {
    Segment direction;
    uint32_t operand;
    uint32_t polygon;  // into `polygons`, or kNoPolygon for a line
  };

  struct Polygon {
    bool covers_sector;
    const Spoke* last_edge;  // the first spoke of the last edge that this polygon's boundary followed
  };

  struct Operand {
    Whereabouts where;
    bool merges_polygons;
    std::vector<Polygon> polygons;  // whose boundary holds the site
    int covering;                   // how many polygons cover the current sector
    bool has_gap;                   // whether some sector is uncovered
    bool has_doubled_edge;
  };

  template <class Site>
  void gather(const Shape& shape, uint32_t operand, const Site& site);
  Location pass_edge(uint32_t operand, const Spoke* first, const Spoke* last);
  Cells sweep();

  std::vector<Spoke> spokes_;
  std::array<Operand, 2> operands_;
};

}  // namespace tacheo
