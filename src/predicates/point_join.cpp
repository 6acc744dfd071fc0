#include "predicates/point_join.hpp"

#include "exact/orientation.hpp"
#include "index/grid_lookup.hpp"
#include "predicates/locate.hpp"
#include "predicates/simple.hpp"
#include "runtime/memory.hpp"

namespace tacheo {
namespace {

void prefetch_chains(const LayerView& polygons, const GridEntry* entry) {
  for (int left = 4; left > 0; --left, ++entry) {
    const Node chain = entry->chain();
    if (chain.is_leaf()) {
      for (const uint32_t vertex : {chain.first, chain.first + chain.count / 2, chain.end()}) {
        prefetch(polygons.coordinates.from(vertex).y);
      }
    } else {
      for (const Node node : {chain, chain.left(), chain.right()})
        prefetch(polygons.segment_nodes + node.slot());
    }
    if (entry->flags & GridEntry::kEndsCell) return;
  }
}

}  // namespace

PointJoin::PointJoin(const LayerView& points, const LayerView& polygons, const PolygonGrid& grid,
                     const PairTest& test, bool points_are_left, Call& call)
    : points_(points),
      polygons_(polygons),
      grid_(grid),
      test_(test),
      points_are_left_(points_are_left),
      call_(call),
      stars_(call) {
  for (const Location location : {kInterior, kBoundary, kExterior})
    accepts_[location] = holds_at(test.predicate(), location, points_are_left);
}

// Calls match(row, accepted) for each row that the cell lists.
template <class Match>
void PointJoin::test_entries(const GridEntry* entry, uint32_t point_row, Star& star, Match&& match) const {
  const ExactOrientation orient;
  const Coordinates coordinates = polygons_.coordinates;
  const VertexSite<const ExactOrientation> site{points_.coordinates[point_row], orient};
  Whereabouts where;
  const auto touch = [&](const Segment&) { where.touched = true; };
  for (uint32_t row_flags = 0;; ++entry) {
    const uint32_t flags = entry->flags;
    const Node chain = entry->chain();
    where.odd ^= (flags & GridEntry::kOdd) != 0;
    if (chain.count > 0) {
      where.odd ^= ((flags & GridEntry::kStartIsRight) != 0) & site.is_below(coordinates[chain.first].y);
      where.odd ^= ((flags & GridEntry::kEndIsRight) != 0) & site.is_below(coordinates[chain.end()].y);
      const Box* nodes = polygons_.segment_nodes;
      where.odd ^= chain.is_leaf() ? cast_through_run(coordinates, chain, site, touch)
                                   : cast_ray(coordinates, {nodes, chain, nodes[chain.slot()]}, site, touch);
    }
    row_flags |= flags;
    if (flags & GridEntry::kEndsPolygon) where.end_polygon();
    if (!(flags & GridEntry::kEndsRow)) continue;
    if (row_flags & GridEntry::kUnlisted) {
      const Shape point(points_, point_row);
      const Shape other(polygons_, entry->row);
      const Shape& left = points_are_left_ ? point : other;
      const Shape& right = points_are_left_ ? other : point;
      match(entry->row, test_.boxes_allow(left.box, right.box, 0) && test_.holds(left, right, 0, star));
    } else {
      match(entry->row, accepts_[where.location()]);
    }
    if (flags & GridEntry::kEndsCell) return;
    where = {};
    row_flags = 0;
  }
}

// Three passes keep the branches predictable: look every point up, test those near a boundary, then write.
void PointJoin::produce(const Block& block, PairSink& sink) {
  const auto first = static_cast<uint32_t>(block.first);
  const auto count = static_cast<uint32_t>(block.size());
  const Coordinates points = points_.coordinates.from(first);
  GridCell cells[kGrain + kLookupPadding];
  look_up(grid_.axes(), grid_.cells(), points, count, cells);

  uint32_t pending[kGrain];
  uint32_t pending_count = 0;
  uint64_t candidates = 0;
  for (uint32_t i = 0; i < count; ++i) {
    pending[pending_count] = i;
    pending_count += cells[i].kind() >= GridCell::kEntries;
    candidates += cells[i].kind() != GridCell::kOutside;
  }
  const GridEntry* entries[kGrain];
  for (uint32_t k = 0; k < pending_count; ++k) {
    entries[k] = grid_.resolve(points[pending[k]], cells[pending[k]]);
    prefetch(entries[k]);
  }

  // A pending cell ends up as kChild with its one match, as kEntries if it has several, or as kOutside.
  constexpr uint32_t kAhead = 4;
  Array<RowPair> several;
  for (uint32_t k = 0; k < pending_count; ++k) {
    if (k + kAhead < pending_count && entries[k + kAhead]) prefetch_chains(polygons_, entries[k + kAhead]);
    if (!entries[k]) continue;
    const uint32_t i = pending[k];
    const size_t start = several.size();
    test_entries(entries[k], first + i, stars_[block], [&](uint32_t row, bool accepted) {
      several.push_back({i, row});
      several.resize(several.size() - !accepted);
    });
    const size_t matches = several.size() - start;
    cells[i] = matches > 1
                   ? GridCell::of(GridCell::kEntries, matches)
                   : GridCell::of(matches == 1 ? GridCell::kChild : GridCell::kOutside, several[start].right);
    if (matches == 1) several.resize(start);
    if (k % 64 == 63) Workers::checkpoint();
  }
  call_.add_candidates(candidates);

  const uint32_t single_matches = 1U << GridCell::kChild | uint32_t{accepts_[kInterior]} << GridCell::kInside;
  const auto oriented = [&, left = points_are_left_](uint32_t i, uint32_t row) {
    return left ? RowPair{first + i, row} : RowPair{row, first + i};
  };
  RowPair* const start = sink.room_for(count + several.size());
  RowPair* out = start;
  const RowPair* next = several.data();
  for (uint32_t i = 0; i < count; ++i) {
    if (cells[i].kind() == GridCell::kEntries) {
      for (uint32_t left = cells[i].value(); left > 0; --left) *out++ = oriented(i, (next++)->right);
    } else {
      *out = oriented(i, cells[i].value());
      out += single_matches >> cells[i].kind() & 1;
    }
  }
  sink.added(static_cast<size_t>(out - start));
}

}  // namespace tacheo
