#include "runtime/fork.hpp"

#include <atomic>

#ifndef _WIN32
#include <pthread.h>
#endif

namespace tacheo {
namespace {

std::mutex mutex;
std::atomic<int> generation{0};

#ifndef _WIN32
// NOLINTNEXTLINE(bugprone-throwing-static-initialization): only the handlers can throw
[[maybe_unused]] const int kRegistered = pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); },
                                                        [] {
                                                          ++generation;
                                                          mutex.unlock();
                                                        });
#endif

}  // namespace

std::mutex& process_mutex() { return mutex; }

int fork_generation() { return generation; }

}  // namespace tacheo
