#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include "tacheo/errors.hpp"

namespace tacheo {

// The enumerator whose position `name` has in `names`, or an error that lists them.
template <class Enum>
Enum parse_name(std::string_view name, std::span<const char* const> names, const std::string& argument) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return static_cast<Enum>(found - names.begin());
  throw InputError(format_text("{} must be one of {}; got '{}'", argument, join_names(names), name));
}

}  // namespace tacheo
