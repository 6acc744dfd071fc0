// Threads, cancellation and progress for one call.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <memory>
#include <vector>

#include "runtime/function_ref.hpp"
#include "tacheo/runtime.hpp"

namespace tacheo {

struct Block {
  size_t first;
  size_t last;
  size_t index;
  size_t worker;  // below Workers::size(); no two running blocks share one

  size_t size() const { return last - first; }
};

class Workers {
 public:
  // Progress is reported out of `progress_total`; 0 reports none.
  explicit Workers(const Options& options, uint64_t progress_total = 0);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  size_t size() const { return threads_; }

  // Runs `body` over [0, count) in blocks of `grain`, begun in ascending order. If some throw, the
  // exception of the lowest is rethrown, so an error names the first bad row. Not re-entrant.
  void for_blocks(size_t count, size_t grain, FunctionRef<void(Block)> body);

  // The next for_blocks(), or the next calls to advance(), take the progress to `fraction`.
  void next_stage(double fraction);
  void advance(double fraction_of_stage);
  void report_done();

  // Long loops call this to notice Ctrl-C or a failure on another thread, and to call in the other threads.
  static void checkpoint();

 private:
  struct Loop;
  using Clock = std::chrono::steady_clock;

  void share_out(size_t count, size_t grain, FunctionRef<void(Block)> body);
  void poll();
  void poll_if_due(Clock::time_point now);
  void recruit_if_long(Clock::time_point now);

  const Options& options_;
  size_t threads_;
  uint64_t progress_total_;
  uint64_t reported_ = 0;
  Workers* outer_;
  std::shared_ptr<Loop> solo_loop_;  // the running loop, until it has helpers
  Clock::time_point started_ = Clock::now();
  Clock::time_point last_poll_ = started_;
  double stage_start_ = 0;
  double stage_end_ = 0;
  double stage_done_ = 0;
};

// A grain that makes a few hundred blocks: enough to balance rows of very unequal cost.
inline size_t balanced_grain(size_t count, size_t largest) {
  return std::clamp<size_t>(count / 256, 1, largest);
}

constexpr size_t block_count(size_t count, size_t grain) { return (count + grain - 1) / grain; }

// Scratch for each worker, on its own cache lines.
template <class T>
class PerWorker {
 public:
  explicit PerWorker(const Workers& workers) : slots_(workers.size()) {}

  T& operator[](const Block& block) { return slots_[block.worker].value; }
  template <class Visit>
  void for_each(Visit visit) {
    for (Slot& slot : slots_) visit(slot.value);
  }

 private:
  struct alignas(128) Slot {
    T value{};
  };
  std::vector<Slot> slots_;
};

}  // namespace tacheo
