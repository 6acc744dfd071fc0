#pragma once

#include <iconv.h>

#include <memory>
#include <string>
#include <string_view>

namespace tacheo::cli {

// Converts text to UTF-8. An invalid sequence becomes the byte 0xFF, so that is_valid_text() finds it in
// context.
class TextDecoder {
 public:
  // Throws if iconv does not know `encoding`.
  explicit TextDecoder(const std::string& encoding);

  // Consumes `pending`. Unless `is_last`, it leaves an incomplete final sequence there.
  std::string decode(std::string& pending, bool is_last = true);

 private:
  std::unique_ptr<void, decltype(&iconv_close)> converter_;
};

// Whether `text` is UTF-8 with no NUL, which UTF-16 read as UTF-8 would have.
bool is_valid_text(std::string_view text);

// The error for text that fails is_valid_text(). `option` is the one that sets the encoding.
std::string describe_invalid_text(const std::string& encoding, std::string_view option = "--encoding");

}  // namespace tacheo::cli
