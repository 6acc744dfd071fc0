#include "index/strips.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>

#include "runtime/partition.hpp"
#include "runtime/sort.hpp"

namespace tacheo {
namespace {

constexpr size_t kSamplesPerStrip = 16;
constexpr size_t kMostStrips = 32768;
constexpr size_t kFewestPointsToCut = 200;
constexpr double kCandidatesPerQuery = 64;

Coordinates oriented(Coordinates coordinates, bool vertical) {
  if (vertical) std::swap(coordinates.x, coordinates.y);
  return coordinates;
}

size_t usual_strips(size_t points) {
  if (points < kFewestPointsToCut) return 0;
  return std::min(static_cast<size_t>(std::sqrt(static_cast<double>(points))), kMostStrips / 4);
}

// Sorted values of y, enough to place this many strips.
std::vector<double> sample_across(Coordinates points, size_t count, size_t strips) {
  std::vector<double> sample;
  uint64_t random = 0;
  for (size_t i = 0; i < std::min(count, strips * kSamplesPerStrip); ++i) {
    random = random * 6364136223846793005U + 1442695040888963407U;
    const double y = points[(random >> 32) * count >> 32].y;
    if (!std::isnan(y)) sample.push_back(y);
  }
  sort_keys(sample);
  return sample;
}

// The share of all pairs that sorting on this axis cannot tell apart.
double crowding(const std::vector<double>& sample, double radius) {
  double close = 1;
  for (size_t low = 0, i = 0; i < sample.size(); ++i) {
    while (sample[i] - sample[low] > radius) ++low;
    close += static_cast<double>(2 * (i - low));
  }
  return close / static_cast<double>(sample.size() * sample.size() + 1);
}

// Cuts with about equal numbers of points between them, at least `radius` apart.
std::vector<double> choose_cuts(const std::vector<double>& sample, double radius) {
  std::vector<double> cuts;
  for (size_t i = kSamplesPerStrip, previous = 0; i < sample.size(); ++i) {
    const double earliest =
        std::nextafter((cuts.empty() ? sample[0] : cuts.back()) + radius * 1.001, kInfinity);
    if (i < previous + kSamplesPerStrip || sample[i] < earliest) continue;
    cuts.push_back(std::max(earliest, sample[i - 1]));
    previous = i - 1;
  }
  return cuts;
}

// Binary searches without branches, several at a time so that their loads overlap.
void find_strips(const std::vector<double>& padded_cuts, Coordinates points, Block block, uint16_t blank,
                 uint16_t* strips) {
  constexpr size_t kTogether = 8;
  for (size_t first = block.first; first < block.last; first += kTogether) {
    double y[kTogether];
    size_t strip[kTogether] = {};
    for (size_t k = 0; k < kTogether; ++k) y[k] = points[std::min(first + k, block.last - 1)].y;
    for (size_t step = padded_cuts.size() / 2; step > 0; step /= 2) {
      for (size_t k = 0; k < kTogether; ++k) strip[k] += padded_cuts[strip[k] + step - 1] <= y[k] ? step : 0;
    }
    for (size_t k = 0; k < std::min(kTogether, block.last - first); ++k) {
      strips[first + k] = std::isnan(y[k]) ? blank : static_cast<uint16_t>(strip[k]);
    }
  }
}

class StripSorter {
 public:
  // Sorts on the leading bits in which the values differ, then sorts any ties on the rest.
  void sort(Strips& strips, size_t first, size_t count) {
    const double* along = strips.along.data() + first;
    const auto [low, high] = std::minmax_element(along, along + count);
    if (count < 2 || *low == *high) return;
    keys_.resize(count);
    for (size_t i = 0; i < count; ++i) keys_[i] = i;
    sort_keyed(keys_, along, ordered_bits(*low + 0.0), ordered_bits(*high + 0.0));
    permute(strips.along.data() + first, values_);
    permute(strips.across.data() + first, values_);
    permute(strips.rows.data() + first, rows_);
  }

 private:
  static void sort_keyed(std::span<uint64_t> keys, const double* along, uint64_t low, uint64_t high) {
    const int shift = std::max(0, static_cast<int>(std::bit_width(high - low)) - 32);
    for (uint64_t& key : keys) {
      key = keyed(static_cast<uint32_t>((ordered_bits(along[index_of(key)] + 0.0) - low) >> shift),
                  index_of(key));
    }
    sort_keys(keys);
    for (size_t first = 0, last = 0; shift > 0 && first < keys.size(); first = last) {
      while (last < keys.size() && key_of(keys[last]) == key_of(keys[first])) ++last;
      const uint64_t tie = low + (uint64_t{key_of(keys[first])} << shift);
      if (last - first > 1) sort_keyed(keys.subspan(first, last - first), along, tie, tie + UINT32_MAX);
    }
  }

  template <class T>
  void permute(T* column, Array<T>& scratch) const {
    scratch.resize(keys_.size());
    std::copy_n(column, keys_.size(), scratch.data());
    for (size_t i = 0; i < keys_.size(); ++i) column[i] = scratch[index_of(keys_[i])];
  }

  Array<uint64_t> keys_;
  Array<double> values_;
  Array<int32_t> rows_;
};

void fill(Strips& strips, const LayerView& layer, Workers& workers) {
  const Coordinates points = oriented(layer.coordinates, strips.vertical);
  const size_t count = strips.cuts.size() + 1;
  std::vector<double> padded_cuts = strips.cuts;
  padded_cuts.resize(std::bit_ceil(count), kInfinity);
  // Empty and missing rows go to one more strip, which is then dropped.
  Array<uint16_t> strip_of(layer.rows);
  workers.for_blocks(layer.rows, size_t{1} << 14, [&](Block block) {
    find_strips(padded_cuts, points, block, static_cast<uint16_t>(count), strip_of.data());
  });

  const auto allocate = [&](auto& column) {
    column.resize(layer.rows + kStripPadding);
    std::fill_n(column.data() + layer.rows, kStripPadding, 0);
  };
  allocate(strips.along);
  allocate(strips.across);
  allocate(strips.rows);
  strips.starts = partition(
      layer.rows, count + 1, workers, [&](size_t row) { return strip_of[row]; },
      [&](size_t row, size_t place) {
        strips.along[place] = points[row].x;
        strips.across[place] = points[row].y;
        strips.rows[place] = static_cast<int32_t>(row);
      });
  strips.starts.pop_back();

  PerWorker<StripSorter> sorters(workers);
  workers.for_blocks(count, std::max<size_t>(1, count * 2048 / (layer.rows + 1)), [&](Block block) {
    for (size_t strip = block.first; strip < block.last; ++strip) {
      sorters[block].sort(strips, strips.starts[strip], strips.starts[strip + 1] - strips.starts[strip]);
    }
  });
}

// Takes the direction that leaves fewer candidates. Where points line up across the strips even so, as on a
// street grid, it cuts more of them.
void lay_out(Strips& strips, const LayerView& layer) {
  const auto sample = [&](bool vertical, size_t count) {
    return sample_across(oriented(layer.coordinates, vertical), layer.rows, count);
  };
  const size_t usual = usual_strips(layer.rows);
  const std::vector<double> across[2] = {sample(false, usual), sample(true, usual)};
  std::vector<double> cuts[2];
  double candidates[2];
  for (const bool vertical : {false, true}) {
    cuts[vertical] = choose_cuts(across[vertical], strips.radius);
    candidates[vertical] = crowding(across[!vertical], strips.radius) * static_cast<double>(layer.rows) /
                           static_cast<double>(cuts[vertical].size() + 1);
  }
  strips.vertical = candidates[1] < candidates[0];
  strips.cuts = std::move(cuts[strips.vertical]);
  const double excess = candidates[strips.vertical] / kCandidatesPerQuery;
  const size_t wanted =
      std::min(static_cast<size_t>(excess * static_cast<double>(strips.cuts.size())), kMostStrips);
  if (wanted > 2 * usual) strips.cuts = choose_cuts(sample(strips.vertical, wanted), strips.radius);
}

std::shared_ptr<const Strips> strips_of(const IndexedLayer& points, double radius, Workers& workers) {
  if (auto cached = points.strips.get();
      cached && radius >= cached->radius / 2 && radius <= cached->radius * 2) {
    return cached;
  }
  const LayerView& layer = points.view;
  auto strips = std::make_shared<Strips>();
  strips->radius = radius;
  lay_out(*strips, layer);
  fill(*strips, layer, workers);
  return points.strips.set(std::move(strips));
}

Strips aligned_with(const Strips& other, const LayerView& points, Workers& workers) {
  Strips strips;
  strips.radius = other.radius;
  strips.vertical = other.vertical;
  // Cuts of its own only where `other` has too few to share out the work.
  std::vector<double> own;
  if (points.rows > 4 * other.rows.size() || other.size() < 64) {
    own = choose_cuts(
        sample_across(oriented(points.coordinates, other.vertical), points.rows, usual_strips(points.rows)),
        other.radius);
  }
  std::set_union(own.begin(), own.end(), other.cuts.begin(), other.cuts.end(),
                 std::back_inserter(strips.cuts));
  fill(strips, points, workers);
  return strips;
}

}  // namespace

Box Strips::box_of(size_t first, size_t last) const {
  Box box{along[first], kInfinity, along[last - 1], -kInfinity};
  for (size_t i = first; i < last; ++i) {
    box.min_y = std::min(box.min_y, across[i]);
    box.max_y = std::max(box.max_y, across[i]);
  }
  return box;
}

Strips::Both Strips::for_search(const IndexedLayer& queries, const IndexedLayer& targets, double radius,
                                Workers& workers) {
  const auto of_targets = strips_of(targets, radius, workers);
  return {&queries == &targets ? of_targets
                               : std::make_shared<Strips>(aligned_with(*of_targets, queries.view, workers)),
          of_targets};
}

}  // namespace tacheo
