#include <fmt/format.h>

#include "models/sandbox/lessons.h"
#include "models/tasks/measures.h"

namespace steward {
namespace {

constexpr double kShortest = 0.0004;  // Has a logarithm, and rounds to no time.
constexpr double kAssumedSpread = 0.05;
constexpr double kSpreadOfGuess = 0.5;

// The logarithm of each job's duration on each night, or kUnknown.
class Record {
 public:
  Record(const Past& past, const Batch& batch) : past_(past), logs_(batch.jobs.size() * past.nights.size(), kUnknown) {
    const std::vector<JobIndex> job_of = jobs_by_node(batch, past.platform.snapshot().size());
    for (std::size_t night = 0; night < past.nights.size(); ++night) {
      for (const Turn& turn : past.nights[night]->turns) {
        const Task& task = past.platform.tasks()[turn.task];
        const bool went_well = turn.state == RunState::success || turn.state == RunState::unknown;
        if (job_of[task.id] == kNoJob || !went_well || !turn.has_ended() || task.sensor != Sensor::none) continue;
        logs_[job_of[task.id] * past.nights.size() + night] =
            std::log(std::max(kShortest, in_seconds(turn.ended - turn.last_started)));
      }
    }
    find_paces(static_cast<JobIndex>(batch.jobs.size()));
  }

  // How much slower than usual all jobs were on each night. It shows a stall or a trend far better than one job can.
  const std::vector<Sample>& paces() const { return paces_; }

  std::vector<Sample> without_pace(JobIndex job) const {
    std::vector<Sample> samples;
    samples.reserve(paces_.size());
    for (std::size_t night = 0; night < paces_.size(); ++night) {
      if (is_known(row(job)[night])) samples.push_back({paces_[night].when, row(job)[night] - paces_[night].value});
    }
    return samples;
  }

  void note_echoes(JobIndex job, double spread, Batch& batch) const {
    const std::size_t first = paces_.size() - batch.echoes.size();
    std::vector<double> recent(batch.echoes.size());
    for (std::size_t night = 0; night < recent.size(); ++night)
      recent[night] = row(job)[first + night] - paces_[first + night].value;
    std::vector<double> known;
    std::ranges::copy_if(recent, std::back_inserter(known), is_known);
    const double usual = summary_of(known, spread).value;
    for (std::size_t night = 0; night < recent.size(); ++night) {
      const double deviation = recent[night] - usual;
      if (std::abs(deviation) < std::max(0.5, 4 * spread))
        batch.echoes[night][job].duration = static_cast<float>(std::exp(deviation));
    }
  }

 private:
  std::span<const double> row(JobIndex job) const {
    return std::span(logs_).subspan(job * past_.nights.size(), past_.nights.size());
  }

  void find_paces(JobIndex jobs) {
    constexpr JobIndex kEnoughJobs = 1000;
    std::vector<std::vector<double>> deviations(past_.nights.size());
    for (JobIndex job = 0; job < jobs; job += 1 + jobs / kEnoughJobs) {
      std::vector<double> known;
      std::ranges::copy_if(row(job), std::back_inserter(known), is_known);
      const double usual = median(std::move(known));
      for (std::size_t night = 0; night < deviations.size() && usual > std::log(kShortest); ++night) {
        if (is_known(row(job)[night])) deviations[night].push_back(row(job)[night] - usual);
      }
    }
    for (std::size_t night = 0; night < deviations.size(); ++night) {
      paces_.push_back({past_.occurrences[night], known_or(median(std::move(deviations[night])), 0)});
    }
  }

  const Past& past_;
  std::vector<double> logs_;
  std::vector<Sample> paces_;
};

std::string_view family_of(const Job& job) {
  return std::string_view(job.name).substr(0, job.name.find_first_of("._"));
}

// By its own word, its runs in other batches, or else the tasks whose names begin as its own does.
void guess_durations(const Past& past, const std::vector<Job*>& unknown, Batch& batch) {
  std::map<std::string_view, std::vector<double>> by_family;
  for (const Job& job : batch.jobs) {
    if (job.duration.seconds == 0) continue;
    by_family[family_of(job)].push_back(job.duration.seconds);
    by_family[""].push_back(job.duration.seconds);
  }
  std::map<std::string_view, double> usual{{"", 0}};
  for (auto& [family, lengths] : by_family) usual[family] = median(std::move(lengths));
  for (Job* job : unknown) {
    const std::optional<Duration> said =
        parse_duration(past.platform.snapshot().attributes(job->task).text("expected_duration").value_or(""));
    std::vector<double> own;
    for (const Run& run : past.platform.tasks()[past.platform.index_of(job->task)].runs) {
      if (run.is_timed() && run.ended <= past.start && run.state == RunState::success) own.push_back(seconds_of(run));
    }
    const double alike = usual.at(usual.contains(family_of(*job)) ? family_of(*job) : "");
    job->duration = {said ? in_seconds(*said) : known_or(median(own), alike), said ? kAssumedSpread : kSpreadOfGuess};
  }
  const std::string others = unknown.size() > 1 ? fmt::format(" and {} more", unknown.size() - 1) : "";
  batch.notes.push_back(
      fmt::format("no history in this batch, so the duration is a guess: {}{}", unknown.front()->name, others));
}

Retries retries_of(std::span<const Run> runs, std::optional<double> allowed) {
  std::vector<double> failed;
  std::vector<double> pauses;
  std::vector<std::uint32_t> failures_before(runs.size());  // On the same occasion.
  for (std::size_t i = 0; i + 1 < runs.size(); ++i) {
    if (runs[i].state != RunState::failed || !runs[i].is_timed() || !is_same_occasion(runs[i], runs[i + 1])) continue;
    failed.push_back(seconds_of(runs[i]));
    pauses.push_back(std::max(0.0, in_seconds(runs[i + 1].began() - runs[i].ended)));
    failures_before[i + 1] = failures_before[i] + 1;
  }
  if (failed.empty()) return {};
  // A task that always fails once, and never twice, does so every night and not on half of its tries.
  const std::uint32_t most = std::ranges::max(failures_before);
  const auto risky = std::ranges::count_if(failures_before, [&](std::uint32_t count) { return count < most; });
  return {static_cast<double>(failed.size()) / static_cast<double>(risky), median(failed), median(pauses),
          std::min(most, static_cast<std::uint32_t>(std::clamp(allowed.value_or(most), 1.0, 100.0)))};
}

}  // namespace

void learn_durations(const Past& past, Batch& batch) {
  const Record record(past, batch);
  const Estimate pace = estimate(record.paces(), past.target);
  batch.shared_spread = known_or(pace.spread, 0);
  std::vector<double> spreads;
  std::vector<Job*> unknown;
  for (JobIndex index = 0; index < batch.jobs.size(); ++index) {
    Job& job = batch.jobs[index];
    if (!job.runs || past.platform.tasks()[past.platform.index_of(job.task)].sensor != Sensor::none) continue;
    const std::vector<Sample> samples = record.without_pace(index);
    if (samples.empty()) {
      unknown.push_back(&job);
      continue;
    }
    const Estimate own = estimate(samples, past.target);
    job.duration = {rounded(std::exp(own.value + pace.value)), std::min(own.spread, 1.0)};
    if (!is_known(own.spread)) continue;
    record.note_echoes(index, job.duration.spread, batch);
    spreads.push_back(own.spread);
  }
  const double usual_spread = known_or(median(std::move(spreads)), kAssumedSpread);
  for (Job& job : batch.jobs) job.duration.spread = known_or(job.duration.spread, usual_spread);
  if (!unknown.empty()) guess_durations(past, unknown, batch);
}

void learn_retries_and_costs(const Past& past, Batch& batch) {
  constexpr std::size_t kRecentRuns = 40;
  constexpr std::size_t kCostedRuns = 5;
  for (Job& job : batch.jobs) {
    if (!job.runs) continue;
    const std::span<const Run> all = past.platform.tasks()[past.platform.index_of(job.task)].runs;
    const std::span<const Run> earlier(all.begin(), std::ranges::lower_bound(all, past.start, {}, &Run::began));
    job.retries = retries_of(earlier.last(std::min(earlier.size(), kRecentRuns)),
                             past.platform.snapshot().attributes(job.task).number("retries"));
    std::vector<double> cpu;
    std::vector<double> memory;
    for (const Run& run : earlier.last(std::min(earlier.size(), kCostedRuns))) {
      if (!run.has_metrics() || run.state == RunState::failed || !(seconds_of(run) > 0)) continue;
      const Cost cost = cost_of(run, run.metrics());
      cpu.push_back(cost.cpu_hours / seconds_of(run));
      memory.push_back(cost.memory_gib_hours / seconds_of(run));
    }
    job.cpu_hours = known_or(median(std::move(cpu)), 0) * job.duration.seconds;
    job.memory_gib_hours = known_or(median(std::move(memory)), 0) * job.duration.seconds;
  }
}

}  // namespace steward
