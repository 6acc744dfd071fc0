// Finds the header of a CSV file, and its geometry columns.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "vector/csv_records.hpp"

namespace tacheo::cli {

inline constexpr const char* kColumnOptionsHint = "name the columns with --xy X,Y or --wkt COLUMN";

struct CsvHeader {
  // Skips the records above the first that has geometry columns. `requested` names x and y, or the text
  // column; if the file lacks them, they are meant for the other input. Throws if there is no header, or it
  // is ambiguous.
  static CsvHeader read(CsvRecords& records, const std::vector<std::string>& requested);

  std::vector<std::string> names;
  size_t cell_count = 0;           // with the blank cells after the last name
  std::vector<size_t> xy_columns;  // none, or x and y
  std::optional<size_t>
      text_column;  // WKT or hexadecimal WKB; beside xy_columns, for rows without coordinates
  bool is_lonlat = false;
  bool has_requested_columns = false;
};

}  // namespace tacheo::cli
