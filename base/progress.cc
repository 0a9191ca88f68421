#include "base/progress.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <condition_variable>
#include <csignal>

#include "base/text.h"

namespace steward {
namespace {

using namespace std::chrono_literals;

struct Line {
  std::mutex mutex;
  std::string text;
  bool is_shown = false;
  bool has_ended = false;

  void show(std::string_view whole) {
    const std::string bytes = fmt::format("\r\033[K{}", whole);
    std::fwrite(bytes.data(), 1, bytes.size(), stderr);
    is_shown = !whole.empty();
  }
};

Line& line() {
  static auto& only = *new Line;  // Never destroyed: a thread may still log at exit.
  return only;
}

// A line that wraps could not be erased. No letter is wider than its bytes are many.
std::string fitted(std::string text) {
  winsize size{};
  const std::size_t columns = ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
  const auto is_continuation = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; };
  while (text.size() >= columns) {
    while (is_continuation(text.back())) text.pop_back();
    text.pop_back();
  }
  return text;
}

void paint(const std::stop_token& stop, const std::string& title) {
  const auto began = std::chrono::steady_clock::now();
  std::condition_variable_any never;
  std::unique_lock lock(line().mutex);
  for (auto rest = 1000ms; !never.wait_for(lock, stop, rest, [&] { return stop.stop_requested(); }); rest = 250ms) {
    if (line().has_ended) return;
    if (::tcgetpgrp(STDERR_FILENO) != ::getpgrp()) continue;
    const auto seconds = (std::chrono::steady_clock::now() - began) / 1s;
    line().show(fitted(fmt::format("{}: {} s  {}", title, seconds, printable(line().text, 200))));
  }
}

}  // namespace

ProgressLine::ProgressLine(std::string title) {
  const char* terminal = ::secure_getenv("TERM");
  if (::isatty(STDERR_FILENO) == 0 || (terminal != nullptr && std::string_view(terminal) == "dumb")) return;
  // Signals are for the threads that wait for them.
  sigset_t all{};
  sigset_t before{};
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  painter_ = std::jthread(paint, std::move(title));
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

ProgressLine::~ProgressLine() {
  end_progress();
}

void tell_progress(std::string text) {
  const std::lock_guard lock(line().mutex);
  line().text = std::move(text);
}

std::unique_lock<std::mutex> pause_progress() {
  std::unique_lock lock(line().mutex);
  if (line().is_shown) line().show("");
  return lock;
}

void end_progress() {
  const std::unique_lock lock = pause_progress();
  line().has_ended = true;
}

}  // namespace steward
