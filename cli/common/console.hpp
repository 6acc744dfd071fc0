// Signals, warnings and the progress bar.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "tacheo/runtime.hpp"

namespace tacheo::cli {

// From here on Ctrl-C and its kin only ask to stop, so that unfinished outputs can be removed.
void catch_signals();
// The signal that asked to stop, or 0.
int stop_signal();
void throw_if_stopped();

void print_line(const std::string& line);
void warn(const std::string& message);
// Warns once if a call has fallen back to the CPU.
void report_fallbacks();

struct RunArguments {
  std::optional<std::string> backend;
  int threads = 0;

  Options options() const;
};

// Draws on standard error, if that is a terminal and the work takes more than a moment.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label) : label_(std::move(label)) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(double fraction);

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point drawn_ = started_;
};

}  // namespace tacheo::cli
