// Highway's vectorised sort, behind a light header.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

namespace tacheo {

void sort_keys(std::span<uint64_t> keys);
void sort_keys(std::span<int32_t> keys);
void sort_keys(std::span<double> keys);

// A 32-bit sort key above the 32-bit index that it carries along.
inline uint64_t keyed(uint32_t key, size_t index) { return uint64_t{key} << 32 | index; }
inline uint32_t key_of(uint64_t keyed_index) { return static_cast<uint32_t>(keyed_index >> 32); }
inline uint32_t index_of(uint64_t keyed_index) { return static_cast<uint32_t>(keyed_index); }

// Integers in the order of the doubles that they stand for; -0 comes just before 0.
inline uint64_t ordered_bits(double value) {
  const auto bits = std::bit_cast<uint64_t>(value);
  return bits >> 63 ? ~bits : bits | uint64_t{1} << 63;
}

}  // namespace tacheo
