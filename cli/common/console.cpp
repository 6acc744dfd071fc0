#include "common/console.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <print>
#include <utility>

#include "tacheo/errors.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace tacheo::cli {
namespace {

std::atomic<int> received_signal{0};

constexpr const char* kClearLine = "\r\033[K";

bool is_terminal() { return isatty(fileno(stderr)) != 0; }

}  // namespace

void catch_signals() {
  const auto catch_unless_ignored = [](int number) {
    if (std::signal(number, [](int received) { received_signal = received; }) == SIG_IGN &&
        number != SIGINT) {
      std::signal(number, SIG_IGN);  // as under nohup
    }
  };
  catch_unless_ignored(SIGINT);
  catch_unless_ignored(SIGTERM);
#ifndef _WIN32
  catch_unless_ignored(SIGHUP);
  std::signal(SIGXFSZ, SIG_IGN);  // a file size limit then fails the write, as a full disk does
#endif
}

int stop_signal() { return received_signal; }

void throw_if_stopped() {
  if (stop_signal() != 0) throw Interrupted();
}

void print_line(const std::string& line) { std::println("{}", line); }

void warn(const std::string& message) {
  std::println(stderr, "{}tacheo: warning: {}", is_terminal() ? kClearLine : "", message);
}

void report_fallbacks() {
  static bool reported = false;
  for (const Event& event : events(true)) {
    if (event.fallback && !std::exchange(reported, true)) warn("running on the CPU: " + event.reason);
  }
}

Options RunArguments::options() const {
  Options options{.threads = threads, .interrupted = [] { return stop_signal() != 0; }};
  options.backend = backend ? parse_backend(*backend) : preferred_backend();
  return options;
}

ProgressBar::~ProgressBar() {
  if (drawn_ != started_) std::fputs(kClearLine, stderr);
}

void ProgressBar::show(double fraction) {
  constexpr int kWidth = 30;
  const Clock::time_point now = Clock::now();
  if (now - drawn_ < std::chrono::milliseconds(100) || fraction <= 0 || !is_terminal()) return;
  drawn_ = now;
  fraction = std::min(fraction, 1.0);
  const double seconds_left =
      std::chrono::duration<double>(now - started_).count() * (1 - fraction) / fraction;
  const std::string filled(static_cast<size_t>(fraction * kWidth), '#');
  std::print(stderr, "{}{} [{:{}}] {:3.0f}%  {:.0f} s left", kClearLine, label_, filled, kWidth,
             100 * fraction, seconds_left);
}

}  // namespace tacheo::cli
