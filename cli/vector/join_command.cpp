#include <algorithm>

#include "vector/two_files.hpp"

namespace tacheo::cli {
namespace {

// Some of a join's cost is the held side's, and comes again with every batch.
size_t batch_rows_beside(const LoadedBatch& held) { return std::max(kBatchRows, held.size() / 2); }

void write_counts(TwoFiles& files, const Condition& condition) {
  JoinedTable& table = files.create_table(false, MeasureColumn{"count", OFTInteger64});
  const bool streams_right = files.prefers_streaming_right();
  const SharedBatch held = files.hold(streams_right);
  std::vector<JoinedRow> rows;
  const auto start_rows = [&](const LoadedBatch& left) {
    for (size_t row = 0; row < left.size(); ++row) rows.push_back({left[row], nullptr, 0, 0});
  };
  if (streams_right) start_rows(*held);
  files.stream(batch_rows_beside(*held), [&](const SharedBatch& left, const SharedBatch& right) {
    if (!streams_right) start_rows(*left);
    const Array<int64_t> counts = count(left->geometries, right->geometries, condition, files.options());
    for (size_t row = 0; row < rows.size(); ++row) rows[row].measure += static_cast<double>(counts[row]);
    if (!streams_right) table.write(std::exchange(rows, {}), left);
  });
  table.write(std::move(rows), held);
}

void write_pairs(TwoFiles& files, const Condition& condition, bool keeps_unmatched) {
  JoinedTable& table = files.create_table(true, std::nullopt);
  const bool streams_right = files.prefers_streaming_right();
  const SharedBatch held = files.hold(streams_right);
  std::vector<bool> has_matched(streams_right ? held->size() : 0);
  files.stream(batch_rows_beside(*held), [&](const SharedBatch& left, const SharedBatch& right) {
    const Matches matches = join(left->geometries, right->geometries, condition, files.options());
    std::vector<JoinedRow> rows;
    for (size_t row = 0; row < left->size(); ++row) {
      for (const int32_t other : matches[row])
        rows.push_back({(*left)[row], (*right)[other], right->batch.first_row + other, 0});
      if (streams_right && !matches[row].empty()) has_matched[row] = true;
      if (!streams_right && keeps_unmatched && matches[row].empty())
        rows.push_back({(*left)[row], nullptr, 0, 0});
    }
    if (streams_right) std::ranges::stable_sort(rows, {}, &JoinedRow::right_row);
    table.write(std::move(rows), streams_right ? right : left);
  });
  std::vector<JoinedRow> unmatched;
  for (size_t row = 0; keeps_unmatched && row < has_matched.size(); ++row) {
    if (!has_matched[row]) unmatched.push_back({(*held)[row], nullptr, 0, 0});
  }
  table.write(std::move(unmatched), held);
}

}  // namespace

void run_join(const VectorArguments& arguments, const RunArguments& run) {
  Condition condition{parse_predicate(arguments.predicate)};
  if (arguments.distance) condition.distances = {&*arguments.distance, 1};
  const Point anywhere{0, 0};
  const Geometries trial = Geometries::points(Coordinates::of(&anywhere), 1);
  join(trial, trial, condition,
       {.backend = Backend::kCpu});  // so that a bad request fails before any reading

  if (arguments.right.path.empty() && !arguments.right.layer)
    throw std::runtime_error("join needs a right file, or --right-layer");
  TwoFiles files(arguments, run);
  condition.surface = select_predicate_surface(files.make_crs_pair(), condition.predicate, arguments.metric);
  arguments.count ? write_counts(files, condition) : write_pairs(files, condition, arguments.how == "left");
  files.publish();
}

}  // namespace tacheo::cli
