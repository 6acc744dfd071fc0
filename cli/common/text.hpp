#pragma once

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "tacheo/format.hpp"

namespace tacheo::cli {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Also drops no-break spaces, which come with text pasted from documents.
inline std::string trimmed(std::string_view text) {
  for (size_t size = 0; size != text.size();) {
    size = text.size();
    for (const std::string_view space : {" ", "\t", "\r", "\n", "\xC2\xA0"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return std::string(text);
}

inline std::string lower_case(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return text;
}

inline std::string upper_case(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::toupper(letter); });
  return text;
}

// In lower case, with its dot.
inline std::string get_extension(const std::filesystem::path& path) {
  return lower_case(path.extension().string());
}

// Word processors and some locales write a minus as U+2212, or as a dash from U+2010 to U+2013.
inline std::string replace_unicode_minus(std::string text) {
  if (!text.contains('\xE2')) return text;
  for (const std::string_view minus :
       {"\xE2\x88\x92", "\xE2\x80\x90", "\xE2\x80\x91", "\xE2\x80\x92", "\xE2\x80\x93"}) {
    for (size_t offset = text.find(minus); offset != std::string::npos; offset = text.find(minus, offset))
      text.replace(offset, minus.size(), "-");
  }
  return text;
}

// Whether the point or comma at the index `mark` is ambiguous, as in 12,345 or 12.345.
inline bool could_separate_thousands(const std::string& number, size_t mark) {
  const size_t first = number.find_first_not_of("+-");
  return number.size() - mark == 4 && mark > first && mark - first <= 3 && number[first] != '0';
}

// A finite number that takes up the whole text.
inline std::optional<double> to_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

}  // namespace tacheo::cli
