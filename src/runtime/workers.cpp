#include "runtime/workers.hpp"

#include <exception>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

#include "runtime/pool.hpp"
#include "tacheo/errors.hpp"

namespace tacheo {
namespace {

using namespace std::chrono_literals;

constexpr auto kPollInterval = 50ms;
// Waking a thread costs about this much, so a shorter call runs alone.
constexpr auto kSoloTime = 30us;
constexpr auto kSpinTime = 2ms;

// Unwinds a block whose result is no longer wanted.
struct Abandoned {};

thread_local Workers* polled_here = nullptr;
thread_local const std::atomic<size_t>* failed_rank = nullptr;
thread_local size_t own_rank = 0;

}  // namespace

// Shared with the pool's tasks, which may start after the loop is over and then find no block to take.
struct Workers::Loop {
  Loop(size_t count, size_t grain, FunctionRef<void(Block)> body)
      : count(count), grain(grain), blocks(block_count(count, grain)), body(body) {}

  // Block i has rank i + 1. An interrupt has rank 0, so it outranks every block's error.
  void fail(size_t rank) {
    const std::lock_guard lock(error_mutex);
    if (rank >= failed) return;
    failed = rank;
    error = std::current_exception();
  }

  bool run_next(size_t worker) {
    const size_t index = next.fetch_add(1, std::memory_order_relaxed);
    if (index >= blocks) return false;
    const auto* outer_failed = std::exchange(failed_rank, &failed);
    const size_t outer_rank = std::exchange(own_rank, index + 1);
    try {
      if (own_rank < failed) body({index * grain, std::min(count, (index + 1) * grain), index, worker});
    } catch (const Abandoned&) {
      // Expected: an earlier block has failed.
    } catch (const Interrupted&) {
      fail(0);
    } catch (...) {
      fail(own_rank);
    }
    failed_rank = outer_failed;
    own_rank = outer_rank;
    finished.fetch_add(1, std::memory_order_release);
    return true;
  }

  const size_t count;
  const size_t grain;
  const size_t blocks;
  const FunctionRef<void(Block)> body;
  std::atomic<size_t> next{0};
  std::atomic<size_t> finished{0};
  std::atomic<size_t> failed{static_cast<size_t>(-1)};
  std::mutex error_mutex;
  std::exception_ptr error;
};

Workers::Workers(const Options& options, uint64_t progress_total)
    : options_(options),
      threads_(static_cast<size_t>(usable_threads(options.threads))),
      progress_total_(progress_total),
      outer_(std::exchange(polled_here, this)) {}

Workers::~Workers() { polled_here = outer_; }

void Workers::recruit_if_long(Clock::time_point now) {
  if (!solo_loop_ || now - started_ <= kSoloTime) return;
  const std::shared_ptr<Loop> loop = std::exchange(solo_loop_, nullptr);
  for (size_t worker = 1; worker < std::min(threads_, loop->blocks); ++worker) {
    run_in_pool([loop, worker] {
      while (loop->run_next(worker)) {
      }
    });
  }
}

void Workers::for_blocks(size_t count, size_t grain, FunctionRef<void(Block)> body) {
  if (count > grain) {
    share_out(count, grain, body);
  } else if (count > 0) {
    body({0, count, 0, 0});
    advance(1);
  }
  stage_start_ = stage_end_;
}

void Workers::share_out(size_t count, size_t grain, FunctionRef<void(Block)> body) {
  const auto loop = std::make_shared<Loop>(count, grain, body);
  const auto finished = [&] { return loop->finished.load(std::memory_order_acquire); };
  solo_loop_ = loop;
  // The caller works too, and keeps polling while it waits for the others' last blocks.
  for (Clock::time_point busy_at = Clock::now(); finished() < loop->blocks;) {
    try {
      recruit_if_long(busy_at);
      const bool has_worked = loop->run_next(0);
      const Clock::time_point now = Clock::now();
      if (has_worked) {
        busy_at = now;
      } else if (now - busy_at > kSpinTime) {
        std::this_thread::sleep_for(200us);
      } else {
        std::this_thread::yield();
      }
      stage_done_ = static_cast<double>(finished()) / static_cast<double>(loop->blocks);
      if (loop->failed > loop->blocks) poll_if_due(now);
    } catch (...) {
      loop->fail(0);
    }
  }
  solo_loop_ = nullptr;
  if (loop->error) std::rethrow_exception(std::exchange(loop->error, nullptr));
}

void Workers::next_stage(double fraction) {
  stage_start_ = stage_end_;
  stage_end_ = std::max(stage_end_, fraction);
  stage_done_ = 0;
}

void Workers::advance(double fraction_of_stage) {
  stage_done_ = fraction_of_stage;
  poll();
}

void Workers::poll() {
  const Clock::time_point now = Clock::now();
  recruit_if_long(now);
  poll_if_due(now);
}

void Workers::poll_if_due(Clock::time_point now) {
  if (now - last_poll_ < kPollInterval) return;
  last_poll_ = now;
  if (options_.interrupted && options_.interrupted()) throw Interrupted();
  if (!options_.progress || progress_total_ == 0) return;
  const double fraction = stage_start_ + (stage_end_ - stage_start_) * stage_done_;
  const auto done = static_cast<uint64_t>(fraction * static_cast<double>(progress_total_));
  reported_ = std::clamp(done, reported_, progress_total_ - 1);
  options_.progress(reported_, progress_total_);
}

void Workers::report_done() {
  if (options_.progress) options_.progress(progress_total_, progress_total_);
}

void Workers::checkpoint() {
  if (failed_rank && *failed_rank < own_rank) throw Abandoned();
  if (polled_here) polled_here->poll();
}

}  // namespace tacheo
