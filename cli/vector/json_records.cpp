#include "vector/json_records.hpp"

#include <cpl_port.h>

namespace tacheo::cli {

namespace {

// The driver also takes its own name as a prefix, and a bare URL.
std::string file_path(std::string path) {
  if (STARTS_WITH_CI(path.c_str(), "GeoJSONSeq:")) path.erase(0, path.find(':') + 1);
  const bool is_url =
      path.starts_with("http://") || path.starts_with("https://") || path.starts_with("ftp://");
  return is_url ? "/vsicurl_streaming/" + path : path;
}

}  // namespace

JsonRecords::JsonRecords(const std::string& path) : file_(file_path(path)) {
  text_.exceptions(std::ios::badbit);
}

std::string JsonRecords::next() {
  constexpr char kRecordSeparator = '\x1e';
  const bool is_separated = (text_ >> std::ws).peek() == kRecordSeparator;
  if (is_separated) text_.ignore();
  std::string record;
  std::getline(text_, record, is_separated ? kRecordSeparator : '\n');
  if (is_separated && !text_.eof()) text_.unget();
  return record;
}

}  // namespace tacheo::cli
