#include "common/text_decoder.hpp"

#include <cpl_string.h>

#include <cerrno>
#include <stdexcept>

#include "common/text.hpp"
#include "tacheo/format.hpp"

namespace tacheo::cli {
namespace {

iconv_t open_converter(const std::string& encoding) {
  // Python's spellings, which iconv lacks.
  const std::string name = lower_case(encoding);
  iconv_t converter = iconv_open("UTF-8", name == "latin-1"     ? "latin1"
                                          : name == "utf-8-sig" ? "UTF-8"
                                                                : name.c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1 || encoding.empty() || encoding.contains('/'))
    throw std::runtime_error(format_text("'{}' is not a known encoding; `iconv -l` lists them", encoding));
  return converter;
}

}  // namespace

TextDecoder::TextDecoder(const std::string& encoding) : converter_(open_converter(encoding), iconv_close) {}

std::string TextDecoder::decode(std::string& pending, bool is_last) {
  constexpr size_t kMaxExpansion = 12;
  std::string text(kMaxExpansion * (pending.size() + 1), '\0');
  char* input = pending.data();
  char* output = text.data();
  size_t input_size = pending.size();
  size_t output_size = text.size();
  while (iconv(converter_.get(), &input, &input_size, &output, &output_size) == static_cast<size_t>(-1)) {
    if (errno == EINVAL && !is_last) break;
    *output++ = '\xFF';
    --output_size;
    ++input;
    --input_size;
  }
  if (is_last) iconv(converter_.get(), nullptr, nullptr, &output, &output_size);
  pending.erase(0, pending.size() - input_size);
  text.resize(text.size() - output_size);
  return text;
}

bool is_valid_text(std::string_view text) {
  // CPLIsUTF8() takes a length, so it needs no terminator.
  return !text.contains('\0') && CPLIsUTF8(text.data(), static_cast<int>(text.size()));
}

std::string describe_invalid_text(const std::string& encoding, std::string_view option) {
  return format_text(
      "the text is not {}; save it as UTF-8, or name its encoding, as in {} windows-1252 or UTF-16", encoding,
      option);
}

}  // namespace tacheo::cli
