#include "proximity/nearest.hpp"

#include <atomic>
#include <numeric>

#include "exact/orientation.hpp"
#include "proximity/nearest_points.hpp"

namespace tacheo {
namespace {

constexpr size_t kSamples = 8;
// Bounding this many pieces takes about as long as measuring one row.
constexpr size_t kPiecesPerMeasure = 16;

}  // namespace

NearestSearch::NearestSearch(const IndexedLayer& x, const IndexedLayer& y, const NearestRequest& request,
                             Call& call)
    : x_(x),
      y_(y),
      request_(request),
      call_(call),
      one_by_one_(x, y, request, call),
      queries_(RowTree::of(x, call)) {
  if (!y.view.is_points() && queries_->order().size() >= 32 * kSamples) suit_the_rows();
}

// For a query, in rows measured.
size_t NearestSearch::sampled_cost() const {
  const Array<uint32_t>& queries = queries_->order();
  NeighbourSearch::Scratch scratch;
  for (size_t i = 0; i < kSamples; ++i)
    one_by_one_.search(queries[(2 * i + 1) * queries.size() / (2 * kSamples)], request_.k, false, scratch);
  return (scratch.measured + scratch.pieces_bounded / kPiecesPerMeasure) / kSamples;
}

// Where the rows' boxes mislead, their pieces may not, or else a NarrowingSearch may measure fewer.
void NearestSearch::suit_the_rows() {
  const size_t queries = queries_->order().size();
  const size_t rows = y_.view.rows;
  const size_t k = request_.k;
  if (k >= rows / 2) return;
  const size_t pieces = most_pieces(y_.layer);
  size_t cost = sampled_cost();
  if (pieces > rows && can_index_pieces(y_.layer) && cost > 2 * (k + 2) && 2 * cost * queries > pieces) {
    one_by_one_.try_pieces(kPiecesPerMeasure * (cost + 8), call_);
    const size_t by_pieces = sampled_cost();
    if (by_pieces >= cost) one_by_one_.drop_pieces();
    cost = std::min(cost, by_pieces);
  }
  if (x_.view.is_points() && !request_.skip_equal && k < rows / 8 &&
      cost > 4 * (k + 4) + 2 * rows / static_cast<size_t>(std::sqrt(queries)))
    narrowing_.emplace(x_.view, queries_->order(), y_.view, *one_by_one_.targets().rows, request_);
}

std::span<const Neighbour> NearestSearch::neighbours_at(size_t place, size_t k, bool with_ties,
                                                        Scratch& scratch) const {
  return narrowing_ ? narrowing_->search(place, k, with_ties, scratch.narrowing, scratch.measured)
                    : one_by_one_.search(queries_->order()[place], k, with_ties, scratch);
}

void NearestSearch::for_each_query(FunctionRef<void(const Block&, Scratch&)> body) {
  const size_t count = queries_->order().size();
  PerWorker<Scratch> scratch(call_);
  call_.for_blocks(count,
                   x_.view.is_points() ? 8 * balanced_grain(count / 4, 256) : balanced_grain(count, 256),
                   [&](Block block) {
                     body(block, scratch[block]);
                     call_.add_candidates(std::exchange(scratch[block].measured, 0));
                   });
}

bool NearestSearch::can_use_vectors(size_t k) const {
  if (!one_by_one_.are_plain_points() || k > kMostVectorNeighbours ||
      !one_by_one_.targets().has_ordinary_points)
    return false;
  bool all_ordinary = std::isinf(one_by_one_.max_distance()) || has_ordinary_size(one_by_one_.max_distance());
  for (size_t row = 0; row < x_.view.rows; ++row)
    all_ordinary &= has_ordinary_size(x_.view.coordinates[row]) || std::isnan(x_.view.coordinates[row].x);
  return all_ordinary;
}

Neighbours NearestSearch::find(size_t k) {
  const size_t size = x_.view.rows * k;
  const bool uses_vectors = can_use_vectors(k);
  const bool fills_all = queries_->order().size() == x_.view.rows;
  Neighbours found{fills_all ? Array<int64_t>(size) : Array<int64_t>(size, -1),
                   fills_all ? Array<double>(size) : Array<double>(size, kInfinity)};
  call_.next_stage(1);
  for_each_query([&](const Block& block, Scratch& scratch) {
    if (uses_vectors) {
      const auto rows = std::span(queries_->order()).subspan(block.first, block.size());
      scratch.measured += nearest_points(one_by_one_.targets(), x_.view.coordinates, rows,
                                         {k, one_by_one_.max_distance(), request_.skip_own_row},
                                         found.indices.data(), found.distances.data());
      return;
    }
    for (size_t place = block.first; place < block.last; ++place) {
      const uint32_t row = queries_->order()[place];
      size_t at = row * k;
      for (const Neighbour& neighbour : neighbours_at(place, k, false, scratch)) {
        found.indices[at] = neighbour.row;
        found.distances[at++] = neighbour.distance;
      }
      std::fill(&found.indices[0] + at, &found.indices[0] + (row + 1) * k, -1);
      std::fill(&found.distances[0] + at, &found.distances[0] + (row + 1) * k, kInfinity);
    }
  });
  return found;
}

// For points, one neighbour more than k shows the few rows that have a tie; only those are searched again.
TiedNeighbours NearestSearch::find_with_ties(const OutputLimit& limit) {
  const size_t rows = x_.view.rows;
  const size_t k = std::min(request_.k, y_.view.rows);
  const bool has_shortlist = k > 0 && can_use_vectors(k + 1);
  if (has_shortlist) limit.require_matrix(rows, k, sizeof(int64_t) + sizeof(double));
  const Neighbours shortlist = has_shortlist ? find(k + 1) : Neighbours{};
  const auto is_settled = [&](size_t row) {
    const size_t spare = row * (k + 1) + k;
    return has_shortlist &&
           (shortlist.indices[spare] < 0 || shortlist.distances[spare] > shortlist.distances[spare - 1]);
  };

  struct Found {
    uint32_t row;
    uint32_t neighbour;
    double distance;
  };
  PerWorker<Array<Found>> searched(call_);
  Array<int64_t> ends(rows + 1, 0);
  std::atomic<uint64_t> total = 0;
  call_.next_stage(1);
  for_each_query([&](const Block& block, Scratch& scratch) {
    for (size_t place = block.first; place < block.last; ++place) {
      const uint32_t row = queries_->order()[place];
      if (is_settled(row)) continue;
      const std::span<const Neighbour> neighbours = neighbours_at(place, k, true, scratch);
      for (const Neighbour& neighbour : neighbours)
        searched[block].push_back({row, neighbour.row, neighbour.distance});
      ends[row + 1] = std::ssize(neighbours);
      limit.require_matrix(total += static_cast<uint64_t>(ends[row + 1]), 1, sizeof(Found) * 2);
    }
  });
  const auto listed = [&](size_t row) { return std::span(shortlist.indices).subspan(row * (k + 1), k); };
  for (size_t row = 0; row < rows; ++row) {
    if (is_settled(row))
      ends[row + 1] = std::ranges::count_if(listed(row), [](int64_t index) { return index >= 0; });
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());

  TiedNeighbours tied{Array<int64_t>(2 * ends.back()), Array<double>(ends.back())};
  const auto add = [&](size_t row, int64_t neighbour, double distance) {
    const int64_t at = ends[row]++;
    tied.pairs[at] = static_cast<int64_t>(row);
    tied.pairs[tied.distances.size() + at] = neighbour;
    tied.distances[at] = distance;
  };
  for (size_t row = 0; row < rows; ++row) {
    for (size_t at = row * (k + 1); is_settled(row) && at < row * (k + 1) + k && shortlist.indices[at] >= 0;
         ++at)
      add(row, shortlist.indices[at], shortlist.distances[at]);
  }
  searched.for_each([&](const Array<Found>& of_worker) {
    for (const Found& found : of_worker) add(found.row, found.neighbour, found.distance);
  });
  return tied;
}

}  // namespace tacheo
