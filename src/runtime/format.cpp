#include "tacheo/format.hpp"

#include <algorithm>

#include "tacheo/errors.hpp"

namespace tacheo {

std::string vformat_text(std::string_view pattern, std::format_args arguments) {
  return std::vformat(pattern, arguments);
}

std::string spell_option(OptionSyntax syntax, std::string_view name, std::string_view value) {
  if (syntax == OptionSyntax::kKeyword)
    return value.empty() ? std::string(name) : format_text("{}=\"{}\"", name, value);
  std::string flag = format_text("--{}", name);
  std::ranges::replace(flag, '_', '-');
  return value.empty() ? flag : format_text("{} {}", flag, value);
}

}  // namespace tacheo
