#include "runtime/call.hpp"

#include <utility>

#include "runtime/events.hpp"

namespace tacheo {

Call::Call(const char* operation, const Options& options, uint64_t rows)
    : Workers(options, rows),
      options_(options),
      requested_(options.backend ? *options.backend : preferred_backend()),
      event_{operation, name_of(requested_), name_of(Backend::kCpu), false, "", rows} {}

void Call::fall_back(const std::string& reason) {
  require_fallback_allowed(event_.operation, requested_, reason);
  event_.fallback = true;
  event_.reason = reason;
  candidates_ = settled_on_device_ = 0;
}

void Call::finish() {
  report_done();
  event_.candidates = candidates_;
  event_.settled_on_device = settled_on_device_;
  event_.settled_on_host = event_.candidates - event_.settled_on_device;
  record(std::move(event_));
}

}  // namespace tacheo
