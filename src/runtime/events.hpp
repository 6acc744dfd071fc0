#pragma once

#include <string>

#include "tacheo/runtime.hpp"

namespace tacheo {

void record(Event event);

// Throws BackendError unless a call that asked for `requested` may run elsewhere.
void require_fallback_allowed(const std::string& operation, Backend requested, const std::string& reason);

}  // namespace tacheo
