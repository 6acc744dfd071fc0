#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "runtime/workers.hpp"

namespace tacheo {

// A stable, parallel counting sort of [0, count): calls place(item, position) for each item, and returns
// where each bucket starts.
template <class BucketOf, class Place>
std::vector<uint32_t> partition(size_t count, size_t buckets, Workers& workers, BucketOf bucket_of,
                                Place place) {
  const size_t grain = std::max<size_t>(size_t{1} << 15, block_count(count, 4 * workers.size()));
  const size_t blocks = block_count(count, grain);
  std::vector<uint32_t> cursors(blocks * buckets);
  workers.for_blocks(count, grain, [&](Block block) {
    uint32_t* sizes = &cursors[block.index * buckets];
    for (size_t i = block.first; i < block.last; ++i) ++sizes[bucket_of(i)];
  });
  std::vector<uint32_t> starts(buckets + 1);
  for (uint32_t bucket = 0, next = 0; bucket < buckets; starts[++bucket] = next) {
    for (size_t block = 0; block < blocks; ++block)
      next += std::exchange(cursors[block * buckets + bucket], next);
  }
  workers.for_blocks(count, grain, [&](Block block) {
    uint32_t* next = &cursors[block.index * buckets];
    for (size_t i = block.first; i < block.last; ++i) place(i, next[bucket_of(i)]++);
  });
  return starts;
}

}  // namespace tacheo
