#pragma once

#include <mutex>
#include <string>
#include <thread>

namespace steward {

// While it lives, and once a second has passed, a line on stderr shows how long the work has taken and how far it has
// come. Nothing is shown unless that is a terminal, with this process in its foreground. One at a time.
class ProgressLine {
 public:
  explicit ProgressLine(std::string title);
  ~ProgressLine();

 private:
  std::jthread painter_;
};

// Any thread may call these, with or without a ProgressLine.
void tell_progress(std::string text);
// Erases the line, and keeps it away for as long as the lock is held.
[[nodiscard]] std::unique_lock<std::mutex> pause_progress();
// Erases it for good.
void end_progress();

}  // namespace steward
