#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace tacheo {

// What a new result could take without swapping.
uint64_t available_memory();

// For memory that has not been touched yet.
void advise_huge_pages(void* block, size_t bytes);

// The empty statements keep GCC from deleting, as having no effect, a function that only prefetches.
inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
  __builtin_prefetch(address);
  asm volatile("");
#endif
}

// Into the second level of cache, for data that is wanted later than at once.
inline void prefetch_far([[maybe_unused]] uintptr_t address) {
#ifdef __GNUC__
  __builtin_prefetch(std::bit_cast<const void*>(address), 0, 2);
  asm volatile("");
#endif
}

}  // namespace tacheo
