#include "runtime/events.hpp"

#include <cstdlib>
#include <deque>
#include <string_view>
#include <utility>

#include "runtime/fork.hpp"
#include "tacheo/errors.hpp"

namespace tacheo {
namespace {

std::deque<Event>& event_log() {
  static auto* const log = new std::deque<Event>;  // outlives threads that still run at exit
  return *log;
}

bool is_strict() {
  const char* value = std::getenv("TACHEO_STRICT");
  return value && *value && std::string_view(value) != "0";
}

}  // namespace

void record(Event event) {
  const std::lock_guard lock(process_mutex());
  if (event_log().size() == kMaxEvents) event_log().pop_front();
  event_log().push_back(std::move(event));
}

std::vector<Event> events(bool clear) {
  const std::lock_guard lock(process_mutex());
  std::vector<Event> copy(event_log().begin(), event_log().end());
  if (clear) event_log().clear();
  return copy;
}

void require_fallback_allowed(const std::string& operation, Backend requested, const std::string& reason) {
  if (requested >= Backend::kCuda) {
    throw BackendError(operation + " cannot run on backend '" + name_of(requested) + "': " + reason);
  }
  if (is_strict()) throw BackendError(operation + " would fall back, which TACHEO_STRICT forbids: " + reason);
}

void record_fallback(const std::string& operation, Backend requested, const std::string& ran_on,
                     const std::string& reason) {
  require_fallback_allowed(operation, requested, reason);
  record({operation, name_of(requested), ran_on, true, reason});
}

}  // namespace tacheo
