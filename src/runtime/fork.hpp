#pragma once

#include <mutex>

namespace tacheo {

// Guards brief updates of process-wide state. It is held across fork(), so no child inherits it locked.
std::mutex& process_mutex();

// How many forks lie between this process and the one that loaded Tacheo.
int fork_generation();

}  // namespace tacheo
