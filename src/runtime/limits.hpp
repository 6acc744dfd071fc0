#pragma once

#include <cstdint>
#include <optional>

#include "tacheo/matches.hpp"
#include "tacheo/runtime.hpp"

namespace tacheo {

inline constexpr uint64_t kMinDistanceTileBytes = 40;  // two points and one distance
inline constexpr uint64_t kMinSearchTileBytes = 49;

void require_tile_bytes(const Options& options, uint64_t minimum);

// The most bytes that a result may take.
class OutputLimit {
 public:
  // With no max_output_bytes, the limit is the memory available.
  explicit OutputLimit(std::optional<uint64_t> max_output_bytes, uint64_t bytes_per_match = sizeof(int32_t))
      : bytes_(max_output_bytes), bytes_per_match_(bytes_per_match) {}

  void require_matrix(uint64_t rows, uint64_t columns, uint64_t bytes_each) const;
  // `matches` may be a lower bound, from a count that is still running.
  void require_matches(uint64_t rows, uint64_t matches) const;

 private:
  void require(uint64_t needed, bool is_lower_bound) const;

  std::optional<uint64_t> bytes_;
  uint64_t bytes_per_match_;
};

// Turns the row sizes held in offsets[1..] into offsets, and makes room for the indices.
void allocate_rows(Matches& matches);

}  // namespace tacheo
