#pragma once

#include <exception>
#include <string>

namespace tacheo {

// No exception may cross the module's C interface. Returns null, or the message.
template <class Body>
const char* guarded(Body body) noexcept {
  thread_local std::string message;
  try {
    body();
    return nullptr;
  } catch (const std::exception& error) {
    message = error.what();
    return message.c_str();
  }
}

}  // namespace tacheo
