// Preloaded into steward, it sets the wall clock ahead by the seconds in the file CLOCK_AHEAD, a 64-bit number that may
// change. That is as if the machine had slept, or with CLOCK_JUMPS as if its clock had been set.
// It allocates nothing, since the allocator asks for the time as it starts.

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <ctime>

namespace {

const volatile std::int64_t* map_offset() {
  const char* path = ::secure_getenv("CLOCK_AHEAD");
  if (path == nullptr) std::abort();
  const int file = ::open(path, O_RDONLY | O_CLOEXEC);
  return static_cast<const std::int64_t*>(::mmap(nullptr, sizeof(std::int64_t), PROT_READ, MAP_SHARED, file, 0));
}

}  // namespace

extern "C" int clock_gettime(clockid_t clock_id, timespec* tp) noexcept {
  const auto result = static_cast<int>(::syscall(SYS_clock_gettime, clock_id, tp));
  const bool sleeps = clock_id == CLOCK_BOOTTIME && ::secure_getenv("CLOCK_JUMPS") == nullptr;
  if (clock_id != CLOCK_REALTIME && !sleeps) return result;
  static const volatile std::int64_t* const ahead = map_offset();
  tp->tv_sec += *ahead;
  return result;
}
