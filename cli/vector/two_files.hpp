// What the vector commands share: one side is held in memory, and the other streams past it in batches.
#pragma once

#include <functional>

#include "common/staging.hpp"
#include "vector/commands.hpp"
#include "vector/joined_table.hpp"

namespace tacheo::cli {

struct LoadedBatch {
  const VectorInput& input;
  Batch batch;
  Geometries geometries;

  size_t size() const { return batch.features.size(); }
  OGRFeature* operator[](size_t row) const { return batch.features[row].get(); }
};

using SharedBatch = std::shared_ptr<const LoadedBatch>;

class TwoFiles {
 public:
  // With no right file, the left one holds both sides.
  TwoFiles(const VectorArguments& arguments, const RunArguments& run);

  const Options& options() const { return options_; }
  bool is_self_join() const;
  CrsPair make_crs_pair() const;
  // Only a right file that is both large and the larger is streamed, as the rows then come in its order.
  bool prefers_streaming_right() const;

  JoinedTable& create_table(bool with_right_fields, std::optional<MeasureColumn> measure);
  SharedBatch hold(bool streams_right);
  // Calls use(left, right) with the held side and each batch of the other.
  void stream(size_t batch_rows,
              const std::function<void(const SharedBatch& left, const SharedBatch& right)>& use);
  void publish();

 private:
  SharedBatch load(VectorInput& input, size_t most_rows) const;

  const VectorArguments& arguments_;
  Options options_;
  std::unique_ptr<VectorInput> left_;
  std::unique_ptr<VectorInput> right_;
  std::optional<Staging> staging_;
  SharedBatch held_;
  bool streams_right_ = false;
  std::optional<JoinedTable> table_;  // last, so that its thread ends before what it reads is freed
};

inline constexpr size_t kBatchRows = size_t{1} << 14;

}  // namespace tacheo::cli
