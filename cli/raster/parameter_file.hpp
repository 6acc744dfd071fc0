// The `key: value` files of LSDTopoTools. Every error names its line.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tacheo::cli {

class ParameterFile {
 public:
  // `name` is for messages. find_text_error(line) is empty if the line, without its comment, is valid text.
  ParameterFile(std::string name, std::string_view text,
                const std::function<std::string(std::string_view)>& find_text_error);

  bool has(const std::string& key);
  std::optional<std::string> text(const std::string& key);
  // In lower case, and one of `choices`; the first is the default.
  std::string choice(const std::string& key, const std::vector<std::string>& choices);
  bool flag(const std::string& key, bool otherwise = false);
  std::optional<double> number(const std::string& key);
  std::optional<size_t> whole_number(const std::string& key);
  // In lower case.
  std::vector<std::string> list(const std::string& key);

  // With decimal points. Decimal commas need semicolons between the numbers.
  std::vector<std::string> list_numbers(const std::string& key, const std::vector<std::string>& otherwise);

  // Runs `use`, and puts the key's line before any InputError that it throws.
  void blame(const std::string& key, const std::function<void()>& use) const;
  [[noreturn]] void fail(const std::string& key, const std::string& problem) const;

  // The keys that have been looked up.
  const std::vector<std::string>& known_keys() const { return known_keys_; }
  std::vector<std::string> unread_keys() const;
  // Unset unless the value spells true or false. This does not make the key known.
  std::optional<bool> peek_flag(const std::string& key) const;
  // The file and the key's line, as the start of a message.
  std::string describe_location(const std::string& key) const;

 private:
  struct Entry {
    size_t line;
    std::string value;
  };

  std::vector<std::string> split_value(const std::string& key, char separator);

  std::string name_;
  std::map<std::string, Entry> entries_;
  std::vector<std::string> known_keys_;
  bool has_decimal_comma_ = false;
};

}  // namespace tacheo::cli
