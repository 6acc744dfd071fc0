#pragma once

#include <format>
#include <ranges>
#include <string>
#include <string_view>

namespace tacheo {

// std::vformat, compiled once: each translation unit that instantiates it takes seconds longer to build.
std::string vformat_text(std::string_view pattern, std::format_args arguments);

// std::format through vformat_text().
template <class... Arguments>
std::string format_text(std::format_string<Arguments...> pattern, Arguments&&... arguments) {
  return vformat_text(pattern.get(), std::make_format_args(arguments...));
}

// The elements of a range of strings, separated by ", ".
template <std::ranges::input_range Names>
std::string join_names(Names&& names) {
  std::string joined;
  for (const std::string_view name : names) (joined += joined.empty() ? "" : ", ") += name;
  return joined;
}

}  // namespace tacheo
