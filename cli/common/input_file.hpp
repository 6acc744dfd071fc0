#pragma once

#include <cpl_vsi.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <streambuf>
#include <string>

#include "common/text_decoder.hpp"

namespace tacheo::cli {

// A file, or a member of an archive, as a stream of UTF-8 without a byte-order mark. It does not validate the
// text.
class InputFile final : public std::streambuf {
 public:
  // A UTF-8 byte-order mark overrides `encoding`.
  explicit InputFile(std::string path, const std::string& encoding = "UTF-8");

  const std::string& encoding() const { return encoding_; }
  double get_fraction_read() const {
    return static_cast<double>(bytes_read_) / static_cast<double>(size_ + 1);
  }

 private:
  int_type underflow() override;

  std::string path_;
  std::string encoding_;
  std::unique_ptr<VSILFILE, decltype(&VSIFCloseL)> file_;
  std::optional<TextDecoder> decoder_;
  uint64_t size_ = 0;
  uint64_t bytes_read_ = 0;
  std::string pending_;
  std::string text_;
};

}  // namespace tacheo::cli
