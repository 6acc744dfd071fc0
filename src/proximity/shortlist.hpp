#pragma once

#include <algorithm>
#include <bit>

#include "runtime/sort.hpp"
#include "tacheo/array.hpp"

namespace tacheo {

struct Neighbour {
  double distance;
  uint32_t row;

  bool operator<(const Neighbour& other) const {
    return (distance < other.distance) | ((distance == other.distance) & (row < other.row));
  }
};

// The k nearest of the neighbours that it is offered. It gathers up to twice k, and only then sorts.
class Shortlist {
 public:
  // Only those before `limit` are taken. At most `most_together` are offered between calls to
  // settle_if_full().
  void start(size_t k, const Neighbour& limit, size_t most_together) {
    k_ = k;
    count_ = 0;
    worst_ = limit;
    items_.clear();
    items_.resize(2 * k + most_together);
  }

  bool could_take(const Neighbour& neighbour) const { return neighbour < worst_; }

  void offer(const Neighbour& neighbour, bool is_eligible) {
    items_[count_] = neighbour;
    count_ += could_take(neighbour) & is_eligible;
  }

  void settle_if_full() {
    if (count_ >= 2 * k_) settle();
  }

  void settle() {
    if (!std::is_sorted(items_.data(), items_.data() + count_)) sort();
    count_ = std::min(count_, k_);
    if (count_ == k_) worst_ = items_[k_ - 1];
  }

  // In order, after settle().
  std::span<const Neighbour> settled() const { return {items_.data(), count_}; }

 private:
  // An item's place stands in for its distance's last bits, so that plain integers can be sorted.
  void sort() {
    const uint64_t places = std::bit_ceil(count_) - 1;
    keys_.resize(count_);
    for (size_t i = 0; i < count_; ++i)
      keys_[i] = (std::bit_cast<uint64_t>(items_[i].distance) & ~places) | i;
    sort_keys(keys_);
    sorted_.resize(items_.size());
    for (size_t first = 0, last = 0; first < std::min(count_, k_); first = last) {
      for (; last < count_ && (keys_[last] ^ keys_[first]) <= places; ++last)
        sorted_[last] = items_[keys_[last] & places];
      if (last - first > 1) std::sort(&sorted_[first], &sorted_[first] + (last - first));
    }
    std::swap(items_, sorted_);
  }

  size_t k_ = 0;
  size_t count_ = 0;
  Neighbour worst_{};
  Array<Neighbour> items_;
  Array<Neighbour> sorted_;
  Array<uint64_t> keys_;
};

}  // namespace tacheo
