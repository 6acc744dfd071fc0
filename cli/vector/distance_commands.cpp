#include <algorithm>

#include "vector/two_files.hpp"

namespace tacheo::cli {
namespace {

constexpr MeasureColumn kDistance{"distance", OFTReal};
constexpr size_t kPairsPerBatch = size_t{1} << 20;

size_t rows_for(size_t pairs_per_row) {
  return std::clamp<size_t>(kPairsPerBatch / (pairs_per_row + 1), 1, kBatchRows);
}

// The k best so far for each row of a held left side. Each keeps its own copy of a streamed feature.
class BestSoFar {
 public:
  BestSoFar(size_t rows, size_t k) : k_(k), best_(rows) {}

  // Batches come in order, so among equal distances the earlier row stays ahead.
  void offer(size_t row, double distance, const LoadedBatch& right, size_t right_row) {
    std::vector<Neighbour>& list = best_[row];
    const auto place = std::ranges::upper_bound(list, distance, {}, &Neighbour::distance);
    if (static_cast<size_t>(place - list.begin()) >= k_) return;
    list.insert(place, {distance, right.batch.first_row + right_row, Feature(right[right_row]->Clone())});
    if (list.size() > k_) list.pop_back();
  }

  std::vector<JoinedRow> rows(const LoadedBatch& left, bool keeps_unmatched) const {
    std::vector<JoinedRow> rows;
    for (size_t row = 0; row < best_.size(); ++row) {
      for (const Neighbour& found : best_[row])
        rows.push_back({left[row], found.feature.get(), found.row, found.distance});
      if (keeps_unmatched && best_[row].empty()) rows.push_back({left[row], nullptr, 0, 0});
    }
    return rows;
  }

 private:
  struct Neighbour {
    double distance;
    size_t row;
    Feature feature;
  };

  size_t k_;
  std::vector<std::vector<Neighbour>> best_;
};

void nearest_in_streamed_right(TwoFiles& files, JoinedTable& table, NearestRequest request,
                               bool keeps_unmatched) {
  const SharedBatch held = files.hold(true);
  const auto best = std::make_shared<BestSoFar>(held->size(), request.k);
  // Every batch is searched by every held row, so batches are no smaller than the held side.
  files.stream(
      std::max(16 * kBatchRows, held->size()), [&](const SharedBatch& left, const SharedBatch& right) {
        NearestRequest of_batch = request;
        of_batch.k = std::min(request.k, right->size());
        const Neighbours found = nearest(left->geometries, right->geometries, of_batch, files.options());
        for (size_t at = 0; at < found.indices.size(); ++at) {
          if (found.indices[at] >= 0)
            best->offer(at / of_batch.k, found.distances[at], *right, static_cast<size_t>(found.indices[at]));
        }
      });
  table.write(best->rows(*held, keeps_unmatched), best);
}

// A file against itself is searched for one neighbour more, and each row then drops itself.
void nearest_in_held_right(TwoFiles& files, JoinedTable& table, NearestRequest request, bool skips_own_row,
                           bool keeps_unmatched) {
  const size_t wanted = request.k;
  request.k = std::clamp<size_t>(files.hold(false)->size(), 1, wanted + skips_own_row);
  files.stream(rows_for(request.k), [&](const SharedBatch& left, const SharedBatch& right) {
    const Neighbours found = nearest(left->geometries, right->geometries, request, files.options());
    std::vector<JoinedRow> rows;
    for (size_t row = 0; row < left->size(); ++row) {
      size_t taken = 0;
      for (size_t at = row * request.k;
           at < (row + 1) * request.k && taken < wanted && found.indices[at] >= 0; ++at) {
        const auto other = static_cast<size_t>(found.indices[at]);
        if (skips_own_row && other == left->batch.first_row + row) continue;
        rows.push_back({(*left)[row], (*right)[other], other, found.distances[at]});
        ++taken;
      }
      if (keeps_unmatched && taken == 0) rows.push_back({(*left)[row], nullptr, 0, 0});
    }
    table.write(std::move(rows), left);
  });
}

std::vector<JoinedRow> all_pairs(const LoadedBatch& left, const LoadedBatch& right, const Options& options,
                                 const Surface& surface) {
  const Array<double> distances = distance(left.geometries, right.geometries, options, surface);
  std::vector<JoinedRow> rows(distances.size());
  for (size_t at = 0; at < rows.size(); ++at)
    rows[at] = {left[at / right.size()], right[at % right.size()], at % right.size(), distances[at]};
  return rows;
}

std::vector<JoinedRow> pairs_within(const LoadedBatch& left, const LoadedBatch& right, double reach,
                                    const Options& options, const Surface& surface) {
  const NearestRequest request{.k = right.size() + 1, .max_distance = reach, .surface = surface};
  const TiedNeighbours found = nearest_with_ties(left.geometries, right.geometries, request, options);
  std::vector<JoinedRow> rows(found.distances.size());
  for (size_t at = 0; at < rows.size(); ++at) {
    const auto other = static_cast<size_t>(found.pairs[rows.size() + at]);
    rows[at] = {left[static_cast<size_t>(found.pairs[at])], right[other], other, found.distances[at]};
  }
  return rows;
}

}  // namespace

void run_nearest(const VectorArguments& arguments, const RunArguments& run) {
  TwoFiles files(arguments, run);
  const NearestRequest request{.k = arguments.k,
                               .max_distance = arguments.distance,
                               .surface = select_distance_surface(files.make_crs_pair(), arguments.metric)};
  JoinedTable& table = files.create_table(true, kDistance);
  if (files.prefers_streaming_right()) {
    nearest_in_streamed_right(files, table, request, arguments.how == "left");
  } else {
    nearest_in_held_right(files, table, request, files.is_self_join(), arguments.how == "left");
  }
  files.publish();
}

void run_distance(const VectorArguments& arguments, const RunArguments& run) {
  TwoFiles files(arguments, run);
  const Surface surface = select_distance_surface(files.make_crs_pair(), arguments.metric);
  JoinedTable& table = files.create_table(true, kDistance);
  const size_t held_rows = files.hold(false)->size();
  files.stream(arguments.distance ? kBatchRows / 8 : rows_for(held_rows), [&](const SharedBatch& left,
                                                                              const SharedBatch& right) {
    const Options& options = files.options();
    table.write(arguments.distance ? pairs_within(*left, *right, *arguments.distance, options, surface)
                                   : all_pairs(*left, *right, options, surface),
                left);
  });
  files.publish();
}

}  // namespace tacheo::cli
