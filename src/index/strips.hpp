// Points cut into parallel strips at sample quantiles, each sorted along its length. Only comparisons place
// a point, so clusters, outliers and extreme exponents cannot flatten it. Any radius can be searched; the
// radius given only sets the least useful width.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "index/indexed_layer.hpp"
#include "runtime/workers.hpp"
#include "tacheo/array.hpp"

namespace tacheo {

// Vector loads and prefetches read ahead of any point, so each column has this many spare values.
inline constexpr size_t kStripPadding = 32;

struct Strips {
  double radius = 0;
  bool vertical = false;     // whether `along` is y
  std::vector<double> cuts;  // strip i holds cuts[i - 1] <= across < cuts[i]
  std::vector<uint32_t> starts;
  Array<double> along;
  Array<double> across;
  Array<int32_t> rows;

  size_t size() const { return starts.size() - 1; }

  size_t strip_of(double across_value) const {
    return std::upper_bound(cuts.begin(), cuts.end(), across_value) - cuts.begin();
  }
  // Of the points at places [first, last) of one strip, with `along` as x.
  Box box_of(size_t first, size_t last) const;

  // Calls visit(strip, first, last) for the part of each strip that lies in places [first, last).
  template <class Visit>
  void for_each_part(size_t first, size_t last, Visit visit) const {
    for (size_t strip = std::upper_bound(starts.begin(), starts.end(), first) - starts.begin() - 1;
         first < last; ++strip) {
      const size_t end = std::min<size_t>(last, starts[strip + 1]);
      if (end > first) visit(strip, std::exchange(first, end), end);
    }
  }

  // Each strip of the queries lies within one of the targets', which are kept for searches with a similar
  // radius.
  struct Both {
    std::shared_ptr<const Strips> queries;
    std::shared_ptr<const Strips> targets;
  };
  static Both for_search(const IndexedLayer& queries, const IndexedLayer& targets, double radius,
                         Workers& workers);
};

}  // namespace tacheo
