#pragma once

#include "vector/output.hpp"

namespace tacheo::cli {

// Adds a field under a name that no other has, and returns its place.
int add_field(Fields& fields, const OGRFieldDefn& like, const std::string& name);

// How one input's attributes go into the output's fields.
class FieldCopy {
 public:
  FieldCopy() = default;
  // Adds the fields. A name that `other` has too gets the suffix.
  FieldCopy(Fields& fields, const VectorInput& input, const VectorInput* other, const char* suffix);

  void copy(const OGRFeature& from, OGRFeature& to) const;

 private:
  int key_field_ = -1;
  std::vector<int> places_;
  std::vector<int> lists_;                  // few formats hold them, so they become JSON text
  std::vector<int> extra_geometry_fields_;  // an output has one geometry column, so the others become WKT
};

}  // namespace tacheo::cli
