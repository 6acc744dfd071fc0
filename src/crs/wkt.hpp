// The syntax tree of a CRS in well-known text.
#pragma once

#include <ranges>
#include <string>
#include <string_view>
#include <vector>

namespace tacheo {

// KEYWORD[child, ...], or a leaf: a number, an enumerator or quoted text.
struct WktNode {
  // Throws InputError for malformed text.
  static WktNode parse(std::string_view wkt);

  std::string to_wkt() const;

  // The first child with this keyword, or null.
  const WktNode* find_child(std::string_view keyword) const;
  // The first node with this keyword in depth-first order, or null.
  const WktNode* find_descendant(std::string_view keyword) const;
  auto filter_children(std::string_view keyword) const {
    return children | std::views::filter([keyword](const WktNode& child) { return child.token == keyword; });
  }

  // The child at `index`, without its quotes; empty if there is none.
  std::string_view get_text(size_t index) const;
  // Throws InputError unless the child at `index` is a number.
  double get_number(size_t index) const;

  std::string token;  // as written
  std::vector<WktNode> children;
};

}  // namespace tacheo
