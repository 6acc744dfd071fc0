#include "runtime/pool.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <string>

#include "runtime/fork.hpp"
#include "tacheo/errors.hpp"
#include "tacheo/runtime.hpp"

#ifdef TACHEO_TSAN
#include <sanitizer/tsan_interface.h>
#endif

namespace tacheo {
namespace {

constexpr int kNotStarted = -1;
std::atomic<int> pool_generation{kNotStarted};
std::atomic<int> chosen_threads{0};

int cores() {
  static const int count = tbb::info::default_concurrency();
  return count;
}

void require_thread_count(int threads) {
  if (threads < 0) throw InputError(format_text("threads must not be negative; got {}", threads));
}

}  // namespace

void set_threads(int threads) {
  require_thread_count(threads);
  chosen_threads = threads;
}

int default_threads() {
  if (const int chosen = chosen_threads; chosen > 0) return std::min(chosen, cores());
  for (const char* name : {"TACHEO_NUM_THREADS", "OMP_NUM_THREADS"}) {
    const char* text = std::getenv(name);
    const long limit = text ? std::strtol(text, nullptr, 10) : 0;
    if (limit > 0) return static_cast<int>(std::min<long>(limit, cores()));
  }
  return cores();
}

int usable_threads(int requested) {
  require_thread_count(requested);
  // The pool's threads do not survive fork(), and oneTBB can hang looking for them.
  const int started_in = pool_generation;
  if (started_in != kNotStarted && started_in != fork_generation()) return 1;
  return requested > 0 ? std::min(requested, cores()) : default_threads();
}

void run_in_pool(const std::function<void()>& task) {
  pool_generation = fork_generation();
  // Never destroyed: at exit its threads may be gone already.
  static auto* const arena = new tbb::task_arena(std::max(1, cores() - 1), 0);
#ifdef TACHEO_TSAN
  auto* const copy = new std::function(task);
  __tsan_release(copy);
  arena->enqueue([copy] {
    __tsan_acquire(copy);
    (*copy)();
    delete copy;
  });
#else
  arena->enqueue(task);
#endif
}

}  // namespace tacheo
