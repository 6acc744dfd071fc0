#include "vector/field_copy.hpp"

#include <algorithm>
#include <set>

#include "common/text.hpp"

namespace tacheo::cli {

// Constraints do not carry over: a join repeats values, and leaves some unset.
int add_field(Fields& fields, const OGRFieldDefn& like, const std::string& name) {
  std::string unique = name;
  const auto is_taken = [&](const OGRFieldDefn& field) { return EQUAL(field.GetNameRef(), unique.c_str()); };
  for (int number = 2; std::ranges::any_of(fields, is_taken); ++number)
    unique = name + "_" + std::to_string(number);
  OGRFieldDefn& field = fields.emplace_back(unique.c_str(), like.GetType());
  field.SetSubType(like.GetSubType());
  field.SetWidth(like.GetWidth());
  field.SetPrecision(like.GetPrecision());
  return static_cast<int>(fields.size()) - 1;
}

FieldCopy::FieldCopy(Fields& fields, const VectorInput& input, const VectorInput* other, const char* suffix) {
  std::set<std::string> other_names;
  for (int i = 0; other && i < other->definition().GetFieldCount(); ++i)
    other_names.insert(lower_case(other->get_field_name(i)));
  if (other && other->key_column()) other_names.insert(lower_case(other->key_column()));
  const auto add = [&](const OGRFieldDefn& like, const std::string& name) {
    return add_field(fields, like, other_names.contains(lower_case(name)) ? name + suffix : name);
  };
  if (const char* key = input.key_column()) key_field_ = add(OGRFieldDefn("", OFTInteger64), key);
  const OGRFieldDefn text("", OFTString);
  OGRFieldDefn json("", OFTString);
  json.SetSubType(OFSTJSON);
  const OGRFeatureDefn& definition = input.definition();
  for (int i = 0; i < definition.GetFieldCount(); ++i) {
    const OGRFieldDefn& field = *definition.GetFieldDefn(i);
    const OGRFieldType type = field.GetType();
    const bool is_list =
        type == OFTIntegerList || type == OFTInteger64List || type == OFTRealList || type == OFTStringList;
    if (is_list) lists_.push_back(i);
    places_.push_back(add(is_list ? json : type == OFTTime ? text : field, input.get_field_name(i)));
  }
  for (int i = 1; i < definition.GetGeomFieldCount(); ++i)
    extra_geometry_fields_.push_back(add(text, definition.GetGeomFieldDefn(i)->GetNameRef()));
}

void FieldCopy::copy(const OGRFeature& from, OGRFeature& to) const {
  if (key_field_ >= 0) to.SetField(key_field_, from.GetFID());
  if (!places_.empty()) to.SetFieldsFrom(&from, places_.data());
  for (const int list : lists_) {
    if (const GdalString json{from.GetFieldAsSerializedJSon(list)}) to.SetField(places_[list], json.get());
  }
  for (const auto [index, field] : std::views::enumerate(extra_geometry_fields_)) {
    const OGRGeometry* geometry = from.GetGeomFieldRef(static_cast<int>(index) + 1);
    geometry ? to.SetField(field, format_wkt(*geometry).c_str()) : to.SetFieldNull(field);
  }
}

}  // namespace tacheo::cli
