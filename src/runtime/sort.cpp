#include "runtime/sort.hpp"

#include <hwy/contrib/sort/vqsort.h>

namespace tacheo {
namespace {

const hwy::Sorter& sorter() {
  thread_local const hwy::Sorter instance;
  return instance;
}

}  // namespace

void sort_keys(std::span<uint64_t> keys) { sorter()(keys.data(), keys.size(), hwy::SortAscending()); }
void sort_keys(std::span<int32_t> keys) { sorter()(keys.data(), keys.size(), hwy::SortAscending()); }
void sort_keys(std::span<double> keys) { sorter()(keys.data(), keys.size(), hwy::SortAscending()); }

}  // namespace tacheo
