#include "base/threads.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace steward {

void share_out(std::size_t count, std::size_t threads, const std::function<void(std::size_t task)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto take_tasks = [&] {
    try {
      for (std::size_t task = next++; task < count; task = next++) work(task);
    } catch (...) {
      next = count;
      throw;
    }
  };
  const std::size_t workers = std::min({count, threads, std::size_t{std::thread::hardware_concurrency()}});
  std::vector<std::future<void>> helpers;  // Each waits for its thread as it is destroyed.
  while (helpers.size() + 1 < workers) helpers.push_back(std::async(std::launch::async, take_tasks));
  take_tasks();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace steward
