#include "models/sandbox/data_rules.h"

#include "models/sandbox/simulator.h"
#include "models/tasks/reach.h"

namespace steward {
namespace {

class Arrivals {
 public:
  Arrivals(const Platform& platform, const Batch& batch, const std::vector<JobIndex>& job_of)
      : platform_(platform), batch_(batch), job_of_(job_of) {}

  // The tables that it reads and that nothing in the batch writes.
  std::vector<NodeId> sources_of(const Job& job) const {
    if (job.task == kNoNode || !job.runs) return {};
    std::vector<NodeId> sources = platform_.with_bases(platform_.tasks()[platform_.index_of(job.task)].inputs);
    std::erase_if(sources, [&](NodeId table) {
      return std::ranges::any_of(platform_.writers(table), [&](TaskIndex writer) {
        const JobIndex index = job_of_[platform_.tasks()[writer].id];
        return index != kNoJob && batch_.jobs[index].runs;
      });
    });
    return sources;
  }

  // A time of day shortly before the night means that it has already come.
  double stated(NodeId table) const {
    constexpr Duration kEarliest = std::chrono::hours{8};
    const auto rule = DeadlineRule::parse(platform_.snapshot().attributes(table).text("arrives").value_or(""));
    return rule ? rule->seconds_after(batch_.start, platform_.settings().zone, kEarliest) : kUnknown;
  }

 private:
  const Platform& platform_;
  const Batch& batch_;
  const std::vector<JobIndex>& job_of_;
};

void find_arrivals(const Arrivals& arrivals, const Batch& batch, DataRules& rules) {
  const Timeline today = flaw_of(batch).empty() ? Simulator(batch).run(0) : Timeline(batch.jobs.size());
  std::vector<std::vector<NodeId>> sources(batch.jobs.size());
  std::map<NodeId, double> first_read;
  for (JobIndex job = 0; job < batch.jobs.size(); ++job) {
    sources[job] = arrivals.sources_of(batch.jobs[job]);
    const double ready =
        std::max(batch.jobs[job].fixed_start, in_seconds(today[job].ready) - batch.jobs[job].lag.seconds);
    for (const NodeId table : sources[job])
      first_read[table] = std::min(ready, first_read.try_emplace(table, ready).first->second);
  }
  for (JobIndex index = 0; index < batch.jobs.size(); ++index) {
    const Job& job = batch.jobs[index];
    // A job that waits for nothing and reads nothing known takes its data from outside.
    const bool is_intake = sources[index].empty() && job.awaited.empty() && rules.hidden_waits[index].empty();
    double& certain = rules.certain_arrival[index] = is_intake || job.waits_for_outside ? job.fixed_start : 0;
    for (const NodeId table : sources[index]) {
      const double stated = arrivals.stated(table);
      rules.stated_arrival[index] = std::max(rules.stated_arrival[index], known_or(stated, 0));
      certain = std::max(certain, known_or(stated, std::min(first_read[table], job.fixed_start)));
    }
  }
}

}  // namespace

DataRules data_rules_of(const Platform& platform, const Batch& batch) {
  const std::size_t jobs = batch.jobs.size();
  const std::vector<JobIndex> job_of = jobs_by_node(batch, platform.snapshot().size());
  DataRules rules{std::vector<std::vector<JobIndex>>(jobs), std::vector<double>(jobs), std::vector<double>(jobs)};
  for (const Unawaited& pair : unawaited_writers(platform, Waits::assume_none)) {
    const JobIndex reader = job_of[platform.tasks()[pair.reader].id];
    const JobIndex writer = job_of[platform.tasks()[pair.writer].id];
    if (reader != kNoJob && writer != kNoJob) rules.hidden_waits[reader].push_back(writer);
  }
  find_arrivals(Arrivals(platform, batch, job_of), batch, rules);
  return rules;
}

bool add_wait(Job& job, JobIndex awaited) {
  if (std::ranges::find(job.awaited, awaited) != job.awaited.end()) return false;
  job.awaited.push_back(awaited);
  return true;
}

}  // namespace steward
