#include "tests/bench/support.h"

#include <sys/resource.h>

#include <array>
#include <future>

#include "base/error.h"

namespace steward::bench {

std::size_t sized(std::size_t whole) {
  const char* shrink = ::secure_getenv("BENCH_SHRINK");
  return shrink == nullptr ? whole : whole / std::stoul(shrink);
}

Path bench_file(const std::string& name) {
  const char* folder = ::secure_getenv("STEWARD_BENCH_DIR");
  if (folder == nullptr) throw Error("set STEWARD_BENCH_DIR, or run scripts/test-full bench");
  make_folders(folder);
  return Path(folder) / name;
}

Path fresh_file(const std::string& name) {
  for (const char* suffix : {"", "-wal", "-shm"}) std::filesystem::remove(bench_file(name + suffix));
  return bench_file(name);
}

Database open_peer(const Path& file, const std::string& schema) {
  const std::array<std::function<void(Database&)>, 1> create{[&](Database& database) { database.execute(schema); }};
  Database database = Database::open(file, {1, create});
  database.execute("PRAGMA cache_size = -131072; PRAGMA wal_autocheckpoint = 16384");
  return database;
}

Time bench_time(Duration after_start) {
  return parse_time("2024-01-01").value() + after_start;
}

std::vector<Delivery> deliveries_of(std::size_t commands, std::size_t in_each,
                                    const std::function<Command(std::size_t)>& make) {
  std::vector<Delivery> deliveries((commands + in_each - 1) / in_each);
  for (std::size_t i = 0; i < commands; ++i)
    deliveries[i / in_each].messages.push_back({"bench", to_json_line(make(i))});
  return deliveries;
}

void apply_all(LineageStore& store, std::span<const Delivery> deliveries) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < deliveries.size(); i = next++) {
      const Receipt receipt = store.apply(deliveries[i]);
      if (!receipt.refusals.empty()) throw Error(receipt.refusals.front().cause);
    }
  };
  std::array<std::future<void>, 4> senders;
  for (auto& sender : senders) sender = std::async(std::launch::async, work);
  for (auto& sender : senders) sender.get();
}

void once(benchmark::internal::Benchmark* run) {
  run->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond);
}

double seconds_of(const std::function<void()>& work) {
  const auto began = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

void report_latencies(benchmark::State& state, std::vector<double> seconds) {
  std::ranges::sort(seconds);
  state.counters["p50_ms"] = 1000 * seconds[seconds.size() / 2];
  state.counters["p99_ms"] = 1000 * seconds[seconds.size() * 99 / 100];
}

void report_memory(benchmark::State& state) {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  state.counters["peak_MB"] = static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

}  // namespace steward::bench
