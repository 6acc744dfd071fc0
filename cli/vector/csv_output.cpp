// GDAL's CSV writer rounds numbers to 15 digits, and lets text become a spreadsheet formula.
#include <algorithm>

#include "common/console.hpp"
#include "common/text.hpp"
#include "vector/output.hpp"

namespace tacheo::cli {
namespace {

// A sign before nothing but a number is no formula.
bool would_run_as_formula(std::string_view text) {
  if (text.empty() || !std::string_view("=+-@\t\r").contains(text[0])) return false;
  std::string number(text);
  std::ranges::replace(number, ',', '.');
  return text != "-" && !to_number(number);
}

class CsvOutput final : public TextOutput {
 public:
  CsvOutput(const fs::path& path, const Fields& fields, bool with_wkt, bool verbatim)
      : TextOutput(path, fields), with_wkt_(with_wkt), verbatim_(verbatim) {
    for (const OGRFieldDefn& field : fields) add_text(field.GetNameRef());
    if (with_wkt) add_text(definition().GetFieldIndex("WKT") < 0 ? "WKT" : "geometry");
    end_line();
  }

  void write(OGRFeature& feature) override {
    for (int i = 0; i < feature.GetFieldCount(); ++i) {
      const std::string value = feature.IsFieldSetAndNotNull(i) ? format_field(feature, i) : "";
      feature.GetFieldDefnRef(i)->GetType() == OFTString ? add_text(value) : add(value);
    }
    if (with_wkt_) add(feature.GetGeometryRef() ? format_wkt(*feature.GetGeometryRef()) : "");
    end_line();
  }

  void finish() override {
    close_file();
    if (guarded_ == 0) return;
    warn(
        format_text("{} cells begin like a formula, and were given a leading ' to keep them text; --verbatim "
                    "leaves them as they are",
                    guarded_));
  }

 private:
  void add(std::string_view cell) {
    if (cell.find_first_of(",;\"\r\n\t") == std::string_view::npos) {
      line_ += cell;
    } else {
      line_ += '"';
      for (const char letter : cell) line_.append(letter == '"' ? 2 : 1, letter);
      line_ += '"';
    }
    line_ += ',';
  }

  void add_text(std::string_view text) {
    const bool needs_guard = !verbatim_ && would_run_as_formula(text);
    guarded_ += needs_guard;
    needs_guard ? add("'" + std::string(text)) : add(text);
  }

  void end_line() {
    line_.back() = '\n';
    write_text(line_);
    line_.clear();
  }

  bool with_wkt_;
  bool verbatim_;
  std::string line_;
  size_t guarded_ = 0;
};

}  // namespace

std::unique_ptr<VectorOutput> create_csv(const fs::path& path, const Fields& fields, bool with_wkt,
                                         bool verbatim) {
  return std::make_unique<CsvOutput>(path, fields, with_wkt, verbatim);
}

}  // namespace tacheo::cli
