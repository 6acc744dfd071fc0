#include "vector/joined_table.hpp"

#include "common/console.hpp"

namespace tacheo::cli {

JoinedTable::JoinedTable(const fs::path& path, const VectorInput& left, const VectorInput* right,
                         std::optional<MeasureColumn> measure, bool verbatim) {
  Fields fields;
  left_fields_ = {fields, left, right, "_left"};
  if (right) {
    index_field_ = add_field(fields, OGRFieldDefn("", OFTInteger64), "index_right");
    right_fields_ = {fields, *right, &left, "_right"};
  }
  if (measure) measure_field_ = add_field(fields, OGRFieldDefn("", measure->type), measure->name);
  output_ = VectorOutput::create(path, fields, left, verbatim);
}

void JoinedTable::write_row(const JoinedRow& row, OGRFeature& out) const {
  left_fields_.copy(*row.left, out);
  if (measure_field_ >= 0) out.SetField(measure_field_, row.measure);
  if (row.right) {
    out.SetField(index_field_, static_cast<GIntBig>(row.right_row));
    right_fields_.copy(*row.right, out);
  } else {
    for (int field = index_field_; index_field_ >= 0 && field < out.GetFieldCount(); ++field)
      out.SetFieldNull(field);
  }
  out.SetGeometry(row.left->GetGeometryRef());
  output_->write(out);
}

void JoinedTable::write(std::vector<JoinedRow> rows, std::shared_ptr<const void> features) {
  if (writing_.valid()) writing_.get();
  writing_ = std::async(std::launch::async, [this, rows = std::move(rows), features = std::move(features)] {
    OGRFeature out(&output_->definition());
    for (const JoinedRow& row : rows) {
      throw_if_stopped();
      write_row(row, out);
    }
  });
}

void JoinedTable::finish() {
  if (writing_.valid()) writing_.get();
  output_->finish();
}

}  // namespace tacheo::cli
