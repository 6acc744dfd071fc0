#include "raster/parameter_file.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "common/text.hpp"
#include "tacheo/errors.hpp"

namespace tacheo::cli {
namespace {

std::string unquoted(const std::string& text) {
  const bool is_quoted =
      text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return is_quoted && text.find(text[0], 1) == text.size() - 1 ? text.substr(1, text.size() - 2) : text;
}

// A # inside a quoted value does not start a comment.
std::string_view remove_comment(std::string_view line) {
  const size_t colon = line.find_first_of(":#");
  const size_t value = colon < line.size() && line[colon] == ':'
                           ? line.find_first_not_of(" \t\xC2\xA0", colon + 1)
                           : line.size();
  const bool is_quoted = value < line.size() && (line[value] == '"' || line[value] == '\'');
  const size_t closing_quote = is_quoted ? line.find(line[value], value + 1) : std::string_view::npos;
  return line.substr(0, line.find('#', closing_quote < line.size() ? closing_quote : 0));
}

}  // namespace

ParameterFile::ParameterFile(std::string name, std::string_view text,
                             const std::function<std::string(std::string_view)>& find_text_error)
    : name_(std::move(name)) {
  for (size_t number = 1; !text.empty(); ++number) {
    const std::string_view whole = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(whole.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : !text.empty());
    const std::string line = trimmed(remove_comment(whole));
    const auto refuse = [&](const std::string& problem) {
      throw std::runtime_error(format_text("{}, line {}: {}", name_, number, problem));
    };
    if (const std::string problem = find_text_error(line); !problem.empty()) refuse(problem);
    if (line.empty()) continue;
    const size_t colon = line.find(':');
    std::string key = lower_case(trimmed(line.substr(0, colon)));
    if (colon == std::string::npos || key.empty() || key.contains('='))
      refuse(format_text("expected 'key: value', got '{}'", line));
    std::ranges::replace(key, ' ', '_');
    entries_[key] = {number, unquoted(trimmed(line.substr(colon + 1)))};
  }
}

std::string ParameterFile::describe_location(const std::string& key) const {
  const auto entry = entries_.find(key);
  return name_ + (entry == entries_.end() ? "" : ", line " + std::to_string(entry->second.line)) + ": ";
}

void ParameterFile::fail(const std::string& key, const std::string& problem) const {
  throw std::runtime_error(describe_location(key) + key + ": " + problem);
}

void ParameterFile::blame(const std::string& key, const std::function<void()>& use) const {
  try {
    use();
  } catch (const InputError& error) {
    fail(key, error.what());
  }
}

bool ParameterFile::has(const std::string& key) {
  known_keys_.push_back(key);
  return entries_.contains(key);
}

std::optional<std::string> ParameterFile::text(const std::string& key) {
  if (!has(key) || entries_[key].value.empty()) return std::nullopt;
  return entries_[key].value;
}

std::string ParameterFile::choice(const std::string& key, const std::vector<std::string>& choices) {
  std::string word = has(key) ? lower_case(entries_[key].value) : choices[0];
  if (std::ranges::contains(choices, word)) return word;
  fail(key, "'" + entries_[key].value + "' is not one of " + join_names(choices));
}

std::optional<bool> ParameterFile::peek_flag(const std::string& key) const {
  const std::string word = lower_case(entries_.at(key).value);
  if (std::ranges::contains(std::array{"true", "t", "yes", "y", "on", "1"}, word)) return true;
  if (std::ranges::contains(std::array{"false", "f", "no", "n", "off", "0"}, word)) return false;
  return std::nullopt;
}

bool ParameterFile::flag(const std::string& key, bool otherwise) {
  if (!has(key)) return otherwise;
  if (const std::optional<bool> value = peek_flag(key)) return *value;
  fail(key, "'" + entries_[key].value + "' is neither true nor false");
}

std::optional<double> ParameterFile::number(const std::string& key) {
  if (!has(key)) return std::nullopt;
  const std::string& given = entries_[key].value;
  std::string text = replace_unicode_minus(given);
  if (const size_t comma = text.find(','); comma != std::string::npos) {
    if (could_separate_thousands(text, comma))
      fail(key,
           format_text(
               "the comma in '{}' could set off decimals or thousands; write a decimal point, or no mark",
               given));
    text[comma] = '.';
    has_decimal_comma_ = true;
  }
  if (const auto parsed = to_number(text)) return parsed;
  fail(key, format_text("'{}' is not a number", given));
}

std::optional<size_t> ParameterFile::whole_number(const std::string& key) {
  const std::optional<double> value = number(key);
  if (!value) return std::nullopt;
  if (*value < 0 || *value > 1e9 || *value != std::floor(*value))
    fail(key, "'" + entries_[key].value + "' is not a whole number from 0 to 10^9");
  return static_cast<size_t>(*value);
}

std::vector<std::string> ParameterFile::split_value(const std::string& key, char separator) {
  std::vector<std::string> items;
  for (const auto part : std::views::split(lower_case(entries_[key].value), separator)) {
    if (const std::string item = trimmed(std::string_view(part)); !item.empty())
      items.push_back(unquoted(item));
  }
  return items;
}

std::vector<std::string> ParameterFile::list(const std::string& key) {
  if (!has(key)) return {};
  return split_value(key, entries_[key].value.contains(';') ? ';' : ',');
}

std::vector<std::string> ParameterFile::list_numbers(const std::string& key,
                                                     const std::vector<std::string>& otherwise) {
  if (!has(key)) return otherwise;
  const std::string& value = entries_[key].value;
  std::vector<std::string> numbers = list(key);
  const bool has_unspaced_comma = std::ranges::any_of(std::views::pairwise(value), [](const auto& pair) {
    return std::get<0>(pair) == ',' && std::get<1>(pair) != ' ';
  });
  const bool is_ascending = std::ranges::is_sorted(numbers, {}, to_number);
  // As in 7,5 or in 2,5, 7,5.
  const bool may_have_decimal_comma = has_decimal_comma_ || value.contains(", ") ||
                                      (numbers.size() == 2 && !is_ascending && numbers[1].size() == 1);
  if (has_unspaced_comma && may_have_decimal_comma && !value.contains(';') && !value.contains('.')) {
    fail(key, format_text("a comma in '{}' could be a decimal mark; write decimal points, or separate the "
                          "numbers with semicolons",
                          value));
  }
  for (std::string& number : numbers) std::ranges::replace(number, ',', '.');
  return numbers;
}

std::vector<std::string> ParameterFile::unread_keys() const {
  std::vector<std::string> keys;
  for (const auto& [key, entry] : entries_) {
    if (!std::ranges::contains(known_keys_, key)) keys.push_back(key);
  }
  return keys;
}

}  // namespace tacheo::cli
