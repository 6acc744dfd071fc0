#pragma once

#include <functional>

namespace tacheo {

// The threads that a call may use, given its `threads` option.
int usable_threads(int requested);

// Runs `task` on a pool thread when one is free, which may be after the caller has stopped waiting.
void run_in_pool(const std::function<void()>& task);

}  // namespace tacheo
