#pragma once

#include <benchmark/benchmark.h>

#include <span>

#include "lineage/store.h"

namespace steward::bench {

// A benchmark's size, divided by BENCH_SHRINK.
std::size_t sized(std::size_t whole);

// A file in STEWARD_BENCH_DIR, which must be on a real disk for durability to cost what it does.
Path bench_file(const std::string& name);
// The same, with whatever an earlier run left removed.
Path fresh_file(const std::string& name);

// As a plain program would keep the same data: WAL, durable at each commit, with the store's cache and checkpoints.
Database open_peer(const Path& file, const std::string& schema);

Time bench_time(Duration after_start);

// Cuts commands into deliveries, as the transports do.
std::vector<Delivery> deliveries_of(std::size_t commands, std::size_t in_each,
                                    const std::function<Command(std::size_t)>& make);
// Four at a time, as `steward ingest` does. Throws Error if any message is refused.
void apply_all(LineageStore& store, std::span<const Delivery> deliveries);

// For work that takes seconds: one iteration, by the wall clock.
void once(benchmark::internal::Benchmark* run);

double seconds_of(const std::function<void()>& work);
// Sets the counters p50_ms and p99_ms.
void report_latencies(benchmark::State& state, std::vector<double> seconds);
// Sets peak_MB, the most that this process has held.
void report_memory(benchmark::State& state);

}  // namespace steward::bench
