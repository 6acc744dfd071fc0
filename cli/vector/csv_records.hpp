// The records of a CSV file. GDAL's reader drops surplus cells and runs past an unclosed quote without a
// word, and knows no line numbers; here each of those is an error that names its line.
#pragma once

#include <string>
#include <vector>

#include "common/input_file.hpp"

namespace tacheo::cli {

class CsvRecords {
 public:
  // The separator is Excel's "sep=" line, or else the commonest of , ; tab and | in each record
  // until fix_separator().
  CsvRecords(const std::string& path, const std::string& encoding);

  // Skips records whose cells are all blank. False at the end.
  bool next(std::vector<std::string>& cells);
  // Keeps the separator of the last record for all that follow.
  void fix_separator() { is_separator_fixed_ = true; }
  char separator() const { return separator_; }
  size_t line() const { return record_line_; }
  double fraction_read() const { return file_.get_fraction_read(); }
  [[noreturn]] void fail(const std::string& problem) const { fail(problem, record_line_); }
  [[noreturn]] void fail(const std::string& problem, size_t line) const;

 private:
  bool next_line();
  void choose_separator();
  size_t read_quoted(size_t at, std::string& cell);

  std::string path_;
  InputFile file_;
  std::string text_;
  char separator_ = 0;
  bool is_separator_fixed_ = false;
  size_t line_ = 0;
  size_t record_line_ = 0;
};

}  // namespace tacheo::cli
