#include "common/input_file.hpp"

#include <stdexcept>
#include <utility>

#include "common/gdal.hpp"
#include "common/text.hpp"

namespace tacheo::cli {

InputFile::InputFile(std::string path, const std::string& encoding)
    : path_(std::move(path)), encoding_(encoding), file_(VSIFOpenL(path_.c_str(), "rb"), VSIFCloseL) {
  std::error_code error;
  if (!file_ || fs::is_directory(path_, error)) throw std::runtime_error("cannot open " + path_);
  if (const uintmax_t size = fs::file_size(path_, error); !error) size_ = size;
  if (lower_case(encoding) != "utf-8") decoder_.emplace(encoding);
}

InputFile::int_type InputFile::underflow() {
  constexpr size_t kChunkBytes = size_t{1} << 16;
  const GdalErrors errors(format_text("cannot read {}, which may be truncated or damaged", path_));
  std::string chunk(kChunkBytes, '\0');
  chunk.resize(VSIFReadL(chunk.data(), 1, chunk.size(), file_.get()));
  errors.check();
  const bool is_first = std::exchange(bytes_read_, bytes_read_ + chunk.size()) == 0;
  if (is_first && chunk.starts_with(kByteOrderMark)) {
    decoder_.reset();
    encoding_ = "UTF-8";
  }
  text_ = decoder_ ? decoder_->decode(pending_ += chunk, chunk.size() < kChunkBytes) : std::move(chunk);
  if (is_first && text_.starts_with(kByteOrderMark)) text_.erase(0, kByteOrderMark.size());
  setg(text_.data(), text_.data(), text_.data() + text_.size());
  return text_.empty() ? traits_type::eof() : traits_type::to_int_type(text_[0]);
}

}  // namespace tacheo::cli
