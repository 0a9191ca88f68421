#include "base/threads.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace steward {

void share_out(std::size_t count, std::size_t threads, const std::function<void(std::size_t task)>& work) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::exception_ptr> failures(count);
  const auto take_tasks = [&] {
    for (std::size_t task = next++; task < count; task = next++) {
      try {
        work(task);
      } catch (...) {
        failures[task] = std::current_exception();
        next = count;
      }
    }
  };
  const std::size_t workers = std::min({count, threads, std::size_t{std::thread::hardware_concurrency()}});
  std::vector<std::future<void>> helpers;  // Each waits for its thread as it is destroyed.
  while (helpers.size() + 1 < workers) helpers.push_back(std::async(std::launch::async, take_tasks));
  take_tasks();
  for (std::future<void>& helper : helpers) helper.get();
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace steward
