#pragma once

#include "exact/box.hpp"
#include "tacheo/source.hpp"

namespace tacheo {

inline std::optional<Box> get_stored_box(const RowSource& source, size_t row) {
  return source.get_stored_bounds(row).transform(
      [](const Bounds& bounds) { return Box::of(bounds.min, bounds.max); });
}

// The rows of `source`, except that a row is missing, and is never read, if is_skipped(row).
template <class IsSkipped>
class FilteredSource final : public RowSource {
 public:
  FilteredSource(const RowSource& source, IsSkipped is_skipped)
      : RowSource(source.argument(), source.size()), source_(source), is_skipped_(is_skipped) {}

  void read(size_t first, size_t last, RowWriter& writer) const override {
    for (size_t row = first; row < last; ++row) {
      if (!is_skipped_(row)) continue;
      if (first < row) source_.read(first, row, writer);
      writer.missing();
      first = row + 1;
    }
    if (first < last) source_.read(first, last, writer);
  }
  const void* identity(size_t row) const override { return source_.identity(row); }

 private:
  const RowSource& source_;
  IsSkipped is_skipped_;
};

}  // namespace tacheo
