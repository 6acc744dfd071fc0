#pragma once

#include <atomic>
#include <cstdint>

#include "runtime/workers.hpp"
#include "tacheo/runtime.hpp"

namespace tacheo {

// One public operation: its workers, its back-end choice and the event that it leaves.
class Call : public Workers {
 public:
  Call(const char* operation, const Options& options, uint64_t rows);

  const Options& options() const { return options_; }
  Backend requested() const { return requested_; }
  // The CPU takes over, and the counts start again. Throws BackendError where that is not allowed.
  void fall_back(const std::string& reason);
  void ran_on(const char* backend) { event_.ran_on = backend; }
  void add_candidates(uint64_t count, uint64_t settled_on_device = 0) {
    candidates_.fetch_add(count, std::memory_order_relaxed);
    if (settled_on_device > 0) settled_on_device_ += settled_on_device;
  }
  void finish();

 private:
  const Options& options_;
  Backend requested_;
  Event event_;
  std::atomic<uint64_t> candidates_{0};
  std::atomic<uint64_t> settled_on_device_{0};
};

}  // namespace tacheo
