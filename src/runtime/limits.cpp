#include "runtime/limits.hpp"

#include <limits>
#include <numeric>
#include <string>

#include "runtime/memory.hpp"
#include "tacheo/errors.hpp"

namespace tacheo {
namespace {

// Asking the system takes longer than a small call does.
constexpr uint64_t kSurelyAvailable = uint64_t{256} << 20;

}  // namespace

void require_tile_bytes(const Options& options, uint64_t minimum) {
  if (options.tile_bytes < minimum) {
    throw InputError(format_text("tile_bytes must be at least {}; got {}", minimum, options.tile_bytes));
  }
}

void OutputLimit::require(uint64_t needed, bool is_lower_bound) const {
  const auto refuse = [&](const std::string& why) {
    throw InputError(
        format_text("the result needs {}{} bytes, {}", is_lower_bound ? "at least " : "", needed, why));
  };
  if (bytes_ && needed > *bytes_) refuse(format_text("but max_output_bytes is {}; raise it", *bytes_));
  if (bytes_ || needed <= kSurelyAvailable) return;
  if (const uint64_t available = available_memory(); needed > available) {
    refuse(
        format_text("but only {} bytes of memory are available (the default max_output_bytes)", available));
  }
}

void OutputLimit::require_matrix(uint64_t rows, uint64_t columns, uint64_t bytes_each) const {
  constexpr uint64_t kMost = std::numeric_limits<uint64_t>::max();
  const bool overflows = rows > 0 && columns > kMost / bytes_each / rows;
  require(overflows ? kMost : rows * columns * bytes_each, overflows);
}

void OutputLimit::require_matches(uint64_t rows, uint64_t matches) const {
  require(sizeof(int64_t) * rows + bytes_per_match_ * matches, true);
}

void require_memory(size_t items, size_t bytes_each) {
  OutputLimit(std::nullopt).require_matrix(items, 1, bytes_each);
}

void allocate_rows(Matches& matches) {
  matches.offsets[0] = 0;
  std::partial_sum(matches.offsets.begin(), matches.offsets.end(), matches.offsets.begin());
  matches.indices.resize(static_cast<size_t>(matches.offsets.back()));
}

}  // namespace tacheo
