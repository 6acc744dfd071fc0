#include "runtime/words.hpp"

namespace tacheo {

std::vector<std::string> split_words(std::string_view text) {
  const auto is_small = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  const auto is_capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  std::vector<std::string> words;
  char previous = ' ';
  for (const char letter : text) {
    if (is_small(letter) || is_capital(letter)) {
      if (is_small(previous) ? is_capital(letter) : !is_capital(previous)) words.emplace_back();
      words.back() += is_capital(letter) ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    previous = letter;
  }
  return words;
}

}  // namespace tacheo
