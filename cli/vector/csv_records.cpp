#include "vector/csv_records.hpp"

#include <stdexcept>

#include "common/text.hpp"

namespace tacheo::cli {

CsvRecords::CsvRecords(const std::string& path, const std::string& encoding)
    : path_(path), file_(path, encoding) {}

void CsvRecords::fail(const std::string& problem, size_t line) const {
  throw std::runtime_error(format_text("{}, line {}: {}", path_, line, problem));
}

// A line ends at LF, CRLF or CR.
bool CsvRecords::next_line() {
  constexpr int kEnd = std::char_traits<char>::eof();
  text_.clear();
  int byte = file_.sbumpc();
  if (byte == kEnd) return false;
  for (; byte != kEnd && byte != '\n' && byte != '\r'; byte = file_.sbumpc())
    text_ += static_cast<char>(byte);
  if (byte == '\r' && file_.sgetc() == '\n') file_.sbumpc();
  ++line_;
  if (!is_valid_text(text_)) fail(describe_invalid_text(file_.encoding()), line_);
  return true;
}

void CsvRecords::choose_separator() {
  if (text_.size() == 5 && lower_case(text_).starts_with("sep=")) {
    separator_ = text_[4];
    fix_separator();
    text_.clear();
    return;
  }
  // With one column, a comma is part of a cell, as in WKT.
  size_t most = 0;
  separator_ = '\t';
  for (const char candidate : {';', '\t', ',', '|'}) {
    size_t count = 0;
    bool is_quoted = false;
    for (const char letter : text_) count += !(is_quoted ^= letter == '"') && letter == candidate;
    if (count <= most) continue;
    // Names in a .tsv file may contain any number of commas.
    most = candidate == '\t' && get_extension(path_) == ".tsv" ? text_.size() : count;
    separator_ = candidate;
  }
}

// Reads from just after an opening quote, over as many lines as it takes. Returns where the cell ends.
size_t CsvRecords::read_quoted(size_t at, std::string& cell) {
  for (;;) {
    const size_t quote = text_.find('"', at);
    cell.append(text_, at, quote - at);
    if (quote == std::string::npos) {
      if (!next_line()) fail("a quote opens here and never closes");
      cell += '\n';
      at = 0;
    } else if (text_[quote + 1] == '"') {
      cell += '"';
      at = quote + 2;
    } else {
      const size_t end = std::min(text_.find_first_not_of(' ', quote + 1), text_.size());
      if (end < text_.size() && text_[end] != separator_)
        fail("text follows a closing quote; is a quote missing or not doubled?");
      return end;
    }
  }
}

bool CsvRecords::next(std::vector<std::string>& cells) {
  while (next_line()) {
    record_line_ = line_;
    if (trimmed(text_).empty()) continue;
    if (!is_separator_fixed_) choose_separator();
    cells.clear();
    for (size_t at = 0; at <= text_.size(); ++at) {
      const size_t start = text_.find_first_not_of(' ', at);
      if (start != std::string::npos && text_[start] == '"') {
        at = read_quoted(start + 1, cells.emplace_back());
      } else {
        const size_t end = std::min(text_.find(separator_, at), text_.size());
        cells.emplace_back(text_, at, end - at);
        at = end;
      }
    }
    if (!std::ranges::all_of(cells, [](const std::string& cell) { return trimmed(cell).empty(); }))
      return true;
  }
  return false;
}

}  // namespace tacheo::cli
