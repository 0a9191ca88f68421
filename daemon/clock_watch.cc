#include "daemon/clock_watch.h"

#include <fmt/format.h>

#include <mutex>

#include "base/log.h"
#include "daemon/governor.h"

namespace steward {
namespace {

constexpr Duration kJump = std::chrono::hours{1};

Time booted_by_the_clock() {
  timespec uptime{};
  ::clock_gettime(CLOCK_BOOTTIME, &uptime);  // It goes on while the machine sleeps.
  return system_now() - std::chrono::seconds{uptime.tv_sec};
}

struct Watch {
  std::mutex mutex;
  Time booted = booted_by_the_clock();
  bool has_halted = false;

  // Small corrections are taken at once, and so do not add up to a jump.
  Duration jump() {
    const Duration moved = booted_by_the_clock() - booted;
    if (std::chrono::abs(moved) >= kJump) return moved;
    booted += moved;
    has_halted = false;
    return {};
  }
};

Watch& watch() {
  static Watch only;
  return only;
}

}  // namespace

Time trusted_now() {
  const std::lock_guard lock(watch().mutex);
  return system_now() - watch().jump();
}

void watch_clock(const Path& state) {
  const std::lock_guard lock(watch().mutex);
  const Duration jump = watch().jump();
  if (jump == Duration::zero()) return;
  // Ending a halt that had another cause says nothing of the clock.
  if (std::filesystem::exists(halt_file(state))) return;
  if (watch().has_halted) {
    watch().booted += jump;
    watch().has_halted = false;
  } else {
    const std::string reason =
        fmt::format("the clock jumped {} by {}; see that it is right", jump > Duration::zero() ? "ahead" : "back",
                    format_duration(std::chrono::round<std::chrono::minutes>(std::chrono::abs(jump))));
    write_file(halt_file(state), reason + '\n');
    watch().has_halted = true;
    log(LogLevel::error, "steward is halted", {{"cause", reason}});
  }
}

}  // namespace steward
