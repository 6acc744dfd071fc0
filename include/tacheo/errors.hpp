// Every failure is one of these exceptions or std::bad_alloc. No call returns a partial result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "tacheo/format.hpp"

namespace tacheo {

// How an error message spells an option: z_factor="1" or --z-factor 1.
enum class OptionSyntax : uint8_t { kKeyword, kCommandLine };

// With an empty `value`, the name alone.
std::string spell_option(OptionSyntax syntax, std::string_view name, std::string_view value = {});

// Bad input or a refused size. The parts stay apart for front ends that count rows from one.
class InputError : public std::invalid_argument {
 public:
  explicit InputError(const std::string& message) : std::invalid_argument(message), problem_(message) {}
  InputError(const std::string& argument, size_t row, const std::string& problem)
      : std::invalid_argument(format_text("{}: row {} {}", argument, row, problem)),
        argument_(argument),
        row_(row),
        problem_(problem) {}

  const std::string& argument() const { return argument_; }
  std::optional<size_t> row() const { return row_; }
  const std::string& problem() const { return problem_; }

 private:
  std::string argument_;
  std::optional<size_t> row_;
  std::string problem_;
};

// The requested back end cannot run the call, or strict mode forbids the fallback.
class BackendError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Options::interrupted returned true.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

}  // namespace tacheo
