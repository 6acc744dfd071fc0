#include "proximity/paired.hpp"

#include "exact/distance.hpp"
#include "proximity/globe.hpp"

namespace tacheo {

void measure_matches(const LayerView& x, const LayerView& y, const Surface& surface, Matches& matches,
                     Workers& workers) {
  const std::optional<Globe> globe =
      surface.transform([](const Ellipsoid& ellipsoid) { return Globe(ellipsoid); });
  matches.values.resize(matches.indices.size());
  workers.for_blocks(matches.indices.size(), globe ? 2048 : 65536, [&](Block block) {
    size_t row = std::ranges::upper_bound(matches.offsets, static_cast<int64_t>(block.first)) -
                 matches.offsets.begin() - 1;
    for (size_t match = block.first; match < block.last; ++match) {
      while (matches.offsets[row + 1] <= static_cast<int64_t>(match)) ++row;
      const Point from = x.coordinates[row];
      const Point to = y.coordinates[matches.indices[match]];
      matches.values[match] =
          globe ? globe->distance(globe->place(from), globe->place(to)) : point_distance(from, to);
    }
  });
}

void evaluate_geodesic_dwithin(const LayerView& a, const LayerView& b, const PairTest& test,
                               const Ellipsoid& ellipsoid, std::span<bool> answers, Call& call) {
  const Globe globe(ellipsoid);
  call.next_stage(1);
  call.for_blocks(answers.size(), 2048, [&](Block block) {
    for (size_t row = block.first; row < block.last; ++row) {
      const RowPair pair = pair_of_row(a, b, static_cast<uint32_t>(row));
      answers[row] = !a.box(pair.left).is_empty() && !b.box(pair.right).is_empty() &&
                     globe.is_within(globe.place(a.coordinates[pair.left]),
                                     globe.place(b.coordinates[pair.right]), test.distance(row));
    }
    call.add_candidates(block.size());
  });
}

}  // namespace tacheo
