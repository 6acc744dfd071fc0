#pragma once

#include <future>
#include <memory>
#include <optional>
#include <vector>

#include "vector/field_copy.hpp"

namespace tacheo::cli {

struct JoinedRow {
  OGRFeature* left;
  const OGRFeature* right;  // null where nothing matched
  size_t right_row;
  double measure;
};

// The column that a command adds: a count or a distance.
struct MeasureColumn {
  const char* name;
  OGRFieldType type;
};

// Writes each left feature with the fields of its right one. A name that both have gets _left or _right.
class JoinedTable {
 public:
  // With no `right`, only the left fields and the measure are written.
  JoinedTable(const fs::path& path, const VectorInput& left, const VectorInput* right,
              std::optional<MeasureColumn> measure, bool verbatim);

  // Returns while the rows are still being written. `features` keeps alive what they point to.
  void write(std::vector<JoinedRow> rows, std::shared_ptr<const void> features);
  void finish();

 private:
  void write_row(const JoinedRow& row, OGRFeature& out) const;

  std::unique_ptr<VectorOutput> output_;
  FieldCopy left_fields_;
  FieldCopy right_fields_;
  int index_field_ = -1;
  int measure_field_ = -1;
  std::future<void> writing_;
};

}  // namespace tacheo::cli
