#include <fmt/format.h>

#include <ranges>

#include "base/json.h"
#include "base/text.h"
#include "models/tasks/measures.h"
#include "models/tasks/models.h"

namespace steward {
namespace {

constexpr double kMebibyte = 1 << 20;
constexpr double kGoodPartitionBytes = 128 * kMebibyte;
constexpr double kGoodTaskSeconds = 30;
constexpr double kMemoryHeadroom = 1.5;
constexpr double kGoodCoreUse = 0.7;

struct Problem {
  std::string_view name;
  std::string summary;
  Json evidence;
  std::map<std::string, std::string> settings;
  std::string advice;  // What settings cannot say.
  Cost cost;
};

std::string heap_size(double mebibytes) {
  return fmt::format("{:.0f}g", std::max(1.0, std::ceil(mebibytes / 1024)));
}

std::string size_text(double bytes) {
  return format_bytes(static_cast<std::uint64_t>(bytes));
}

std::string count_text(double count) {
  return fmt::format("{:.0f}", std::max(1.0, std::ceil(count)));
}

// Some senders write 0 for what they did not measure.
double unless_zero(double figure) {
  return figure > 0 ? figure : kUnknown;
}

double bytes_of(const Stage& stage) {
  return known_or(stage.shuffle_read_bytes, 0) + known_or(stage.input_bytes, 0);
}

double work_of(const Stage& stage) {
  return known_or(stage.total_seconds, stage.tasks * stage.median_seconds);
}

// A scan is cut by the size of its pieces, and a shuffle by their number.
std::map<std::string, std::string> partitioning(const Stage& stage, double tasks) {
  if (stage.input_bytes > known_or(stage.shuffle_read_bytes, 0)) {
    const double mebibytes = std::clamp(stage.input_bytes / tasks / kMebibyte, 16.0, 1024.0);
    return {{"spark.sql.files.maxPartitionBytes", count_text(mebibytes) + "m"}};
  }
  return {{"spark.sql.shuffle.partitions", count_text(tasks)}};
}

class Inspector {
 public:
  Inspector(const Platform& platform, const Task& task)
      : platform_(platform),
        settings_(platform.settings()),
        task_(task),
        recent_(last_measured(task, settings_.recent_runs)) {}

  std::vector<Problem> problems() const {
    std::vector<Problem> found;
    for (const auto check :
         {&Inspector::failures, &Inspector::spill, &Inspector::few_partitions, &Inspector::many_partitions,
          &Inspector::tiny_files, &Inspector::idle_executors, &Inspector::unused_memory}) {
      if (std::optional<Problem> problem = (this->*check)()) found.push_back(std::move(*problem));
    }
    return found;
  }

 private:
  std::span<const Run> costed() const { return costed_runs(platform_, task_); }

  std::optional<bool> spills(const RunMetrics& metrics) const {
    if (!is_known(metrics.spill_bytes)) return std::nullopt;
    return metrics.spill_bytes > 0 && metrics.spill_bytes >= static_cast<double>(settings_.min_spill_bytes);
  }

  std::optional<Problem> unused_memory() const {
    const auto is_wasteful = [&](const RunMetrics& metrics, double peak) {
      const double requested = metrics.memory_requested_mb;
      return peak < settings_.min_memory_use * requested &&
             (requested - peak) * kMebibyte >= static_cast<double>(settings_.min_unused_memory);
    };
    const auto measured = std::find_if(recent_.rbegin(), recent_.rend(),
                                       [](const Measured& each) { return each.metrics.memory_peak_mb > 0; });
    if (measured == recent_.rend() || !is_wasteful(measured->metrics, measured->metrics.memory_peak_mb))
      return std::nullopt;
    // Memory is for the worst night, such as a month's end, so every run on record counts.
    const double requested = measured->metrics.memory_requested_mb;
    double peak = 0;
    for (const Run& run : task_.runs) {
      const RunMetrics metrics = run.metrics();
      const bool was_short = metrics.out_of_memory || spills(metrics).value_or(false);
      peak = std::max({peak, known_or(metrics.memory_peak_mb, 0),
                       was_short ? known_or(metrics.memory_requested_mb, requested) : 0});
    }
    if (!is_wasteful(measured->metrics, peak)) return std::nullopt;
    const double enough = std::max(1024.0, kMemoryHeadroom * peak);
    return Problem{"unused_memory",
                   fmt::format("asks for {} and has never used more than {}", size_text(requested * kMebibyte),
                               size_text(peak * kMebibyte)),
                   {{"memory_requested_mb", requested}, {"memory_peak_mb", peak}},
                   {{"spark.executor.memory", heap_size(enough)}},
                   "",
                   {.memory_gib_hours = cost_of(costed()).memory_gib_hours * std::max(0.0, 1 - enough / requested)}};
  }

  static double busy_seconds(const RunMetrics& metrics) {
    return known_or(unless_zero(metrics.task_seconds), unless_zero(metrics.cpu_seconds));
  }

  std::optional<Problem> idle_executors() const {
    const Measured* latest = lasting(recent_, [&](const RunMetrics& metrics) -> std::optional<bool> {
      if (!is_known(metrics.core_seconds) || !is_known(busy_seconds(metrics))) return std::nullopt;
      // Executors that wait for one skewed task are that finding's cost, and a single one cannot be cut.
      return busy_seconds(metrics) < settings_.min_core_use * metrics.core_seconds &&
             metrics.core_seconds - busy_seconds(metrics) >= in_seconds(settings_.min_idle_core_time) &&
             known_or(metrics.executors_peak, 2) > 1 && !worst_skew(metrics, settings_);
    });
    if (latest == nullptr || !task_.is_batch) return std::nullopt;
    const RunMetrics& metrics = latest->metrics;
    const double use = busy_seconds(metrics) / metrics.core_seconds;
    Problem problem{"idle_executors",
                    fmt::format("its executors are busy for {:.0f}% of their lifetime", 100 * use),
                    {{"core_seconds", metrics.core_seconds}, {"busy_seconds", busy_seconds(metrics)}},
                    {{"spark.dynamicAllocation.enabled", "true"}, {"spark.dynamicAllocation.minExecutors", "1"}}};
    const double executors = known_or(metrics.executor_seconds / seconds_of(*latest->run), metrics.executors_peak);
    if (std::isfinite(executors)) {
      problem.settings["spark.executor.instances"] = count_text(executors * use / kGoodCoreUse);
      problem.settings["spark.dynamicAllocation.maxExecutors"] = count_text(2 * executors * use / kGoodCoreUse);
    }
    problem.cost.add(cost_of(costed()), std::max(0.0, 1 - use / kGoodCoreUse));
    return problem;
  }

  std::optional<Problem> spill() const {
    const Measured* latest = lasting(recent_, [&](const RunMetrics& metrics) { return spills(metrics); });
    if (latest == nullptr) return std::nullopt;
    const RunMetrics& metrics = latest->metrics;
    Problem problem{"spill",
                    fmt::format("spills {} to disk", size_text(metrics.spill_bytes)),
                    {{"spill_bytes", std::llround(metrics.spill_bytes)}}};
    const auto stage =
        std::ranges::max_element(metrics.stages, {}, [](const Stage& each) { return known_or(each.spill_bytes, 0); });
    const double unpacked = known_or(metrics.memory_spill_bytes, 4 * metrics.spill_bytes);
    if (stage != metrics.stages.end() && stage->spill_bytes > 0 && stage->tasks > 0) {
      problem.evidence["spill_stage"] = std::llround(stage->id);
      problem.settings =
          partitioning(*stage, std::max(2 * stage->tasks, (unpacked + bytes_of(*stage)) / kGoodPartitionBytes));
    } else {
      problem.settings["spark.sql.shuffle.partitions"] =
          count_text(std::max(400.0, 2 * unpacked / kGoodPartitionBytes));
    }
    if (metrics.memory_peak_mb > 0.7 * metrics.memory_requested_mb) {
      problem.settings["spark.executor.memory"] = heap_size(kMemoryHeadroom * metrics.memory_requested_mb);
    }
    // What is spilled is written and read again, which is taken to go at 50 MB a second in all.
    constexpr double kSpillBytesAnHour = 50e6 * 3600;
    for (const Run& run : costed())
      problem.cost.cpu_hours += known_or(run.metrics().spill_bytes, 0) / kSpillBytesAnHour;
    return problem;
  }

  // The stage that lastingly passes the test, in the latest run in which one does.
  template <class Test>
  const Stage* lasting_stage(const Test& test) const {
    const Measured* latest = lasting(recent_, [&](const RunMetrics& metrics) {
      return metrics.has_stages ? std::optional(std::ranges::any_of(metrics.stages, test)) : std::nullopt;
    });
    return latest == nullptr ? nullptr : &*std::ranges::find_if(latest->metrics.stages, test);
  }

  static Json stage_json(const Stage& stage) {
    return {{"stage", std::llround(stage.id)},
            {"tasks", std::llround(stage.tasks)},
            {"median_seconds", stage.median_seconds}};
  }

  std::optional<Problem> many_partitions() const {
    constexpr double kFewRecords = 1000;
    const Stage* stage = lasting_stage([&](const Stage& each) {
      const bool is_brief = each.median_seconds < 1 && work_of(each) / each.tasks < 2;
      const bool is_nearly_empty = each.median_seconds < 5 && each.max_records < kFewRecords;
      return each.tasks >= static_cast<double>(settings_.many_partitions) && (is_brief || is_nearly_empty) &&
             bytes_of(each) / each.tasks < kGoodPartitionBytes / 8;
    });
    if (stage == nullptr) return std::nullopt;
    const double enough = std::max({work_of(*stage) / kGoodTaskSeconds, bytes_of(*stage) / kGoodPartitionBytes, 8.0});
    Problem problem{
        "too_many_partitions",
        fmt::format("stage {:.0f} has {:.0f} tasks of {:g} s", stage->id, stage->tasks, stage->median_seconds),
        {{"fine_stage", stage_json(*stage)}},
        partitioning(*stage, enough)};
    problem.settings["spark.sql.adaptive.enabled"] = "true";
    problem.settings["spark.sql.adaptive.coalescePartitions.enabled"] = "true";
    const double overhead = std::min(0.1, stage->median_seconds);  // What starting a task is taken to cost.
    problem.cost.cpu_hours = static_cast<double>(costed().size()) * (stage->tasks - enough) * overhead / 3600;
    return problem;
  }

  std::optional<Problem> few_partitions() const {
    constexpr double kLongTaskSeconds = 300;
    constexpr double kManyRecords = 5e7;
    const Stage* stage = lasting_stage([&](const Stage& each) {
      const bool is_large = bytes_of(each) > 0
                                ? bytes_of(each) / each.tasks >= static_cast<double>(settings_.large_partition_bytes)
                                : each.tasks >= 2 && each.median_records >= kManyRecords;
      // Bytes show it more surely than records do.
      const double long_seconds =
          bytes_of(each) > 0 ? static_cast<double>(settings_.min_task_seconds) : kLongTaskSeconds;
      return is_large && each.tasks >= 1 && each.median_seconds >= long_seconds;
    });
    if (stage == nullptr) return std::nullopt;
    const double enough =
        bytes_of(*stage) > 0 ? bytes_of(*stage) / kGoodPartitionBytes : work_of(*stage) / kGoodTaskSeconds;
    return Problem{"too_few_partitions",
                   fmt::format("stage {:.0f} has only {:.0f} tasks, of {} each", stage->id, stage->tasks,
                               format_seconds(stage->median_seconds)),
                   {{"coarse_stage", stage_json(*stage)}},
                   partitioning(*stage, enough),
                   "",
                   {.delay_minutes = static_cast<double>(costed().size()) * stage->median_seconds / 2 / 60}};
  }

  std::optional<Problem> tiny_files() const {
    const Measured* latest = lasting(recent_, [&](const RunMetrics& metrics) -> std::optional<bool> {
      if (!is_known(metrics.files_written) || !is_known(unless_zero(metrics.bytes_written))) return std::nullopt;
      return metrics.files_written >= static_cast<double>(settings_.min_tiny_files) &&
             metrics.bytes_written / metrics.files_written < static_cast<double>(settings_.tiny_file_bytes);
    });
    if (latest == nullptr) return std::nullopt;
    const RunMetrics& metrics = latest->metrics;
    Problem problem{
        "tiny_files",
        fmt::format("writes {:.0f} files of {}", metrics.files_written,
                    size_text(metrics.bytes_written / metrics.files_written)),
        {{"files_written", std::llround(metrics.files_written)},
         {"bytes_written", std::llround(metrics.bytes_written)}},
        {{"spark.sql.adaptive.enabled", "true"}, {"spark.sql.adaptive.coalescePartitions.parallelismFirst", "false"}},
        fmt::format("write with /*+ REBALANCE */ or coalesce({})",
                    count_text(metrics.bytes_written / kGoodPartitionBytes))};
    for (const Run& run : costed()) problem.cost.files += known_or(run.metrics().files_written, 0);
    return problem;
  }

  // Whether each of its last occasions had a failure, the latest first. The tries of one night are one occasion.
  std::vector<bool> failed_occasions() const {
    constexpr std::size_t kOccasions = 10;
    std::vector<bool> failed;
    const Run* later = nullptr;
    for (const Run& run : std::views::reverse(task_.runs)) {
      if (run.state != RunState::success && run.state != RunState::failed) continue;
      if (later == nullptr || !is_same_occasion(run, *later)) {
        if (failed.size() == kOccasions) break;
        failed.push_back(false);
      }
      if (run.state == RunState::failed) failed.back() = true;
      later = &run;
    }
    return failed;
  }

  std::optional<Problem> failures() const {
    const std::vector<bool> failed = failed_occasions();
    const std::int64_t count = std::ranges::count(failed, true);
    const auto last_three = failed.begin() + std::min<std::ptrdiff_t>(3, std::ssize(failed));
    if (count < settings_.repeated_failures || std::find(failed.begin(), last_three, true) == last_three)
      return std::nullopt;
    Problem problem{"repeated_failures",
                    fmt::format("failed on {} of its last {} occasions", count, failed.size()),
                    {{"failed", count}, {"of", failed.size()}},
                    {},
                    "mend the cause of the failures, which 'steward list run --json' gives as 'error'"};
    for (const Run& run : costed()) {
      if (run.state != RunState::failed) continue;
      const RunMetrics metrics = run.metrics();
      problem.cost.add(cost_of(run, metrics));
      problem.cost.delay_minutes += known_or(seconds_of(run), 0) / 60;
      if (!metrics.out_of_memory) continue;
      problem.evidence["out_of_memory"] = true;
      problem.advice =
          is_known(metrics.memory_requested_mb) ? "" : "it runs out of memory, so raise spark.executor.memory";
      if (problem.advice.empty())
        problem.settings["spark.executor.memory"] = heap_size(kMemoryHeadroom * metrics.memory_requested_mb);
    }
    return problem;
  }

  const Platform& platform_;
  const ModelSettings& settings_;
  const Task& task_;
  const std::vector<Measured> recent_;
};

// Problems come with the most harmful first, whose settings stand where two disagree.
Finding combine(NodeId task, const std::vector<Problem>& problems) {
  Finding finding{.kind = kMisconfiguredTask, .subject = task};
  Json evidence = Json::object();
  std::map<std::string, std::string> settings;
  std::vector<std::string> summaries;
  std::vector<std::string> remedies;
  for (const Problem& problem : problems) {
    evidence.update(problem.evidence);
    evidence["problems"].push_back(problem.name);
    settings.insert(problem.settings.begin(), problem.settings.end());
    summaries.push_back(problem.summary);
    if (!problem.advice.empty()) remedies.push_back(problem.advice);
    // Fewer executors and smaller ones save much of the same memory.
    const double memory = std::max(finding.cost.memory_gib_hours, problem.cost.memory_gib_hours);
    finding.cost.add(problem.cost);
    finding.cost.memory_gib_hours = memory;
  }
  std::string assignments;
  for (const auto& [key, value] : settings) assignments += fmt::format(" {}={}", key, value);
  if (!assignments.empty()) remedies.push_back("set" + assignments);
  evidence["settings"] = settings;
  finding.summary = fmt::format("{}", fmt::join(summaries, "; "));
  finding.remedy = fmt::format("{}", fmt::join(remedies, "; "));
  finding.evidence = to_json_text(evidence);
  return finding;
}

}  // namespace

std::vector<Finding> find_misconfigured_tasks(const Platform& platform) {
  std::vector<Finding> findings;
  for (const Task& task : platform.tasks()) {
    if (!task.is_current) continue;
    const std::vector<Problem> problems = Inspector(platform, task).problems();
    if (!problems.empty()) findings.push_back(combine(task.id, problems));
  }
  return findings;
}

}  // namespace steward
