// Preloaded into steward, it brings a fault just before the FAULT_STEP-th sync or rename, and then makes the file
// FAULT_MARK. FAULT is "kill", "full" for a disk that stays full, "broken" for syncs that fail from then on, "blip" for
// one that does, or else a shell command that stands for a writer. A lasting fault ends when FAULT_MARK is removed.

#include <dlfcn.h>
#include <sys/stat.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <string>

namespace {

std::string setting(const char* name) {
  const char* value = ::secure_getenv(name);
  return value == nullptr ? "" : value;
}

bool is_under(const char* fault) {
  struct stat mark{};
  return setting("FAULT") == fault && ::stat(setting("FAULT_MARK").c_str(), &mark) == 0;
}

// Gives whether the step is to fail.
bool take_step() {
  static std::atomic<int> left = std::stoi(setting("FAULT_STEP"));
  if (left-- != 0) return is_under("broken");
  std::ofstream(setting("FAULT_MARK")).close();
  const std::string fault = setting("FAULT");
  if (fault == "full" || fault == "broken" || fault == "blip") return fault != "full";
  ::unsetenv("LD_PRELOAD");                                                     // NOLINT(concurrency-mt-unsafe)
  if (fault == "kill" || std::system(fault.c_str()) != 0) std::raise(SIGKILL);  // NOLINT(concurrency-mt-unsafe)
  return false;
}

int fail_with(int code) {
  errno = code;
  return -1;
}

template <class Result = int, class... Arguments>
Result call_real(const char* name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(::dlsym(RTLD_NEXT, name))(arguments...);
}

template <class... Arguments>
ssize_t write_unless_full(const char* name, int descriptor, Arguments... arguments) {
  struct stat status{};
  if (!is_under("full") || ::fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
    return call_real<ssize_t>(name, descriptor, arguments...);
  }
  return fail_with(ENOSPC);
}

}  // namespace

extern "C" {

int fsync(int fd) {
  return take_step() ? fail_with(EIO) : call_real("fsync", fd);
}

int fdatasync(int fildes) {
  return take_step() ? fail_with(EIO) : call_real("fdatasync", fildes);
}

int renameat2(int oldfd, const char* old, int newfd, const char* _new, unsigned flags) noexcept {  // NOLINT
  return take_step() ? fail_with(EIO) : call_real("renameat2", oldfd, old, newfd, _new, flags);
}

ssize_t write(int fd, const void* buf, size_t n) {
  return write_unless_full("write", fd, buf, n);
}

ssize_t pwrite64(int fd, const void* buf, size_t n, off64_t offset) {
  return write_unless_full("pwrite64", fd, buf, n, offset);
}
}
