// Extracts from a CRS's WKT what the rules need: its kind, units, ellipsoid and horizontal part.
#include <cmath>
#include <numbers>
#include <utility>

#include "crs/cylindrical.hpp"
#include "crs/wkt.hpp"
#include "tacheo/crs.hpp"

namespace tacheo {
namespace {

bool is_crs_node(const WktNode& node) { return node.token.ends_with("CRS") && !node.children.empty(); }

// A unit stands in its AXIS, or once after all the axes of the CRS.
const WktNode* find_axis_unit(const WktNode& crs, const WktNode& axis) {
  for (const WktNode* parent : {&axis, &crs}) {
    const auto found = std::ranges::find_if(
        parent->children, [](const WktNode& child) { return child.token.ends_with("UNIT"); });
    if (found != parent->children.end()) return &*found;
  }
  return nullptr;
}

// In metres or radians. GDAL gives an unknown unit the factor 0.
double get_unit_factor(const WktNode* unit) {
  return unit && unit->get_number(1) > 0 ? unit->get_number(1) : 1;
}

bool is_vertical_axis(const WktNode& node) {
  return node.token == "AXIS" && (node.get_text(1) == "up" || node.get_text(1) == "down");
}

std::optional<Crs::VerticalAxis> find_vertical_axis(const WktNode& node) {
  for (const WktNode& child : node.children) {
    if (is_vertical_axis(child))
      return Crs::VerticalAxis{get_unit_factor(find_axis_unit(node, child)), child.get_text(1) == "down"};
    if (child.token == "TARGETCRS") continue;
    if (const auto axis = find_vertical_axis(child)) return axis;
  }
  return std::nullopt;
}

// Reduces `node` to two dimensions. Returns its single CRS, which is `node` unless that is a BOUNDCRS.
WktNode& demote_to_horizontal(WktNode& node) {
  if (node.token == "COMPOUNDCRS" && node.children.size() > 1) {
    node = WktNode(std::move(node.children[1]));
    return demote_to_horizontal(node);
  }
  if (node.token == "BOUNDCRS" && !node.children[0].children.empty())
    return demote_to_horizontal(node.children[0].children[0]);
  if (std::ranges::distance(node.filter_children("AXIS")) < 3 ||
      std::erase_if(node.children, is_vertical_axis) == 0)
    return node;
  // The identifiers name the three-dimensional systems.
  const auto is_identifier = [](const WktNode& child) { return child.token == "ID"; };
  std::erase_if(node.children, is_identifier);
  for (WktNode& child : node.children) {
    if (child.token == "CS" && child.children.size() > 1) child.children[1].token = "2";
    if (is_crs_node(child)) std::erase_if(child.children, is_identifier);
  }
  return node;
}

// Coordinates are stored easting first, whatever order a projected CRS gives its axes.
void put_easting_first(WktNode& crs) {
  const auto first = std::ranges::find(crs.children, "AXIS", &WktNode::token);
  if (crs.token != "PROJCRS" || crs.children.end() - first < 2) return;
  const auto second = std::next(first);
  const bool is_polar_northing = first->find_child("MERIDIAN") && first->get_text(0).starts_with("northing");
  if (!is_polar_northing && (first->get_text(1) != "north" || second->get_text(1) != "east")) return;
  std::iter_swap(first, second);
  for (WktNode* axis : {&*first, &*second})
    std::erase_if(axis->children, [](const WktNode& child) { return child.token == "ORDER"; });
  std::erase_if(crs.children, [](const WktNode& child) { return child.token == "ID"; });
}

Ellipsoid parse_ellipsoid(const WktNode& node) {
  const double inverse_flattening = node.get_number(2);
  return {node.get_number(1) * get_unit_factor(node.find_child("LENGTHUNIT")),
          inverse_flattening > 0 ? 1 / inverse_flattening : 0};
}

std::string describe_crs(const WktNode& node) {
  const WktNode* identifier = node.find_child("ID");
  if (!identifier) return std::string(node.get_text(0));
  return format_text("{} ({}:{})", node.get_text(0), identifier->get_text(0), identifier->get_text(1));
}

}  // namespace

Crs Crs::from_wkt(std::string_view wkt) {
  if (wkt.empty()) return {};
  WktNode root = WktNode::parse(wkt);
  if (!is_crs_node(root)) throw InputError(format_text("the CRS must be given as WKT2; got '{:.60}'", wkt));
  Crs crs{.kind = Kind::kPlanar, .vertical_axis = find_vertical_axis(root)};
  WktNode& horizontal = demote_to_horizontal(root);
  if (horizontal.get_text(0).starts_with("Undefined ")) return {};
  crs.name = describe_crs(horizontal);
  put_easting_first(horizontal);
  crs.horizontal_wkt = root.to_wkt();
  if (const WktNode* ellipsoid = horizontal.find_descendant("ELLIPSOID"))
    crs.ellipsoid = parse_ellipsoid(*ellipsoid);
  if (const WktNode* axis = horizontal.find_child("AXIS")) {
    const WktNode* unit = find_axis_unit(horizontal, *axis);
    crs.unit = get_unit_factor(unit);
    if (axis->get_text(1).starts_with("geocentric")) crs.kind = Kind::kGeocentric;
    if (unit && unit->token == "ANGLEUNIT") {
      crs.kind = Kind::kGeographic;
      crs.unit *= 180 / std::numbers::pi;
      if (std::fabs(crs.unit - 1) < 1e-9) crs.unit = 1;  // WKT rounds the degree to 15 digits
    }
  }
  if (const WktNode* conversion = horizontal.find_child("CONVERSION"))
    crs.cylindrical = parse_cylindrical_projection(*conversion, crs.ellipsoid);
  return crs;
}

Crs Crs::from_identifier(std::string identifier) {
  return {.kind = Kind::kPlanar, .name = std::move(identifier)};
}

Crs Crs::from_lonlat_names() {
  return {.kind = Kind::kGeographic, .name = "longitude and latitude", .is_datum_unstated = true};
}

}  // namespace tacheo
