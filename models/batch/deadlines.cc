#include "models/batch/deadlines.h"

#include <fmt/format.h>

#include "base/json.h"
#include "models/sandbox/forecast.h"
#include "models/sandbox/prediction.h"

namespace steward {
namespace {

constexpr double kAlarmingChance = 0.5;

bool has_deadlines(const Platform& platform) {
  const auto& by_grade = platform.settings().deadlines;
  const auto has_own = [&](NodeId id) { return platform.snapshot().attributes(id).find("deadline") != nullptr; };
  return std::ranges::any_of(by_grade, [](const auto& rule) { return rule.has_value(); }) ||
         std::ranges::any_of(platform.snapshot().all(EntityType::service), has_own) ||
         std::ranges::any_of(platform.tasks(), has_own, &Task::id);
}

// The unfinished jobs that decide when the goal is met, first to last.
std::vector<JobIndex> path_to(const Goal& goal, const Batch& batch, const Timeline& timeline) {
  const auto end = [&](JobIndex job) { return timeline[job].ended; };
  std::vector<JobIndex> path;
  for (JobIndex job = std::ranges::max(goal.jobs, {}, end); !is_known(batch.jobs[job].ended);) {
    const Job& step = batch.jobs[job];
    if (step.runs) path.push_back(job);
    if (step.awaited.empty() || is_known(step.began)) break;
    job = std::ranges::max(step.awaited, {}, end);
    if (in_seconds(end(job)) < step.fixed_start) break;
  }
  std::ranges::reverse(path);
  return path;
}

std::string remedy_for(const std::vector<JobIndex>& path, const Batch& batch, const Timeline& timeline) {
  const auto queueing = [&](JobIndex job) { return timeline[job].dispatched - timeline[job].ready; };
  const Job& first = batch.jobs[path.front()];
  const JobIndex queued = std::ranges::max(path, {}, queueing);
  const double overdue = batch.elapsed - first.began - first.duration.seconds;
  if (overdue > first.duration.seconds / 2) {
    return fmt::format("see why {} has run {} longer than usual", first.name, format_seconds(overdue));
  }
  if (queueing(queued) > 0) {
    return fmt::format("raise the priority of {}, which would wait {} for a slot, or defer lower grades",
                       batch.jobs[queued].name, format_seconds(in_seconds(queueing(queued))));
  }
  if (first.fixed_start > batch.elapsed) return fmt::format("start {} before its fixed time", first.name);
  const JobIndex longest = std::ranges::max(path, {}, [&](JobIndex job) { return batch.jobs[job].duration.seconds; });
  return fmt::format("give {} more resources, or warn those who rely on it", batch.jobs[longest].name);
}

Finding describe(const Goal& goal, const GoalOutlook& outlook, const std::vector<JobIndex>& path, const Batch& batch) {
  constexpr std::size_t kMostNames = 20;
  const auto time = [&](double seconds) { return format_time(batch.start + from_seconds(std::round(seconds))); };
  const double late = std::max(0.0, outlook.ready.median - goal.deadline);
  Json names = Json::array();
  for (const JobIndex job : std::span(path).first(std::min(path.size(), kMostNames)))
    names.push_back(batch.jobs[job].name);
  const Json evidence{{"deadline", time(goal.deadline)},     {"expected", time(outlook.ready.median)},
                      {"earliest", time(outlook.ready.low)}, {"latest", time(outlook.ready.high)},
                      {"chance", outlook.miss_chance},       {"path", names}};
  return {.kind = kDeadlineAtRisk,
          .subject = goal.subject,
          .summary =
              fmt::format("will be ready about {} after its deadline, {}", format_seconds(late), time(goal.deadline)),
          .evidence = to_json_text(evidence),
          .cost = {.delay_minutes = late / 60}};
}

}  // namespace

std::vector<Finding> find_deadlines_at_risk(const Platform& platform) {
  if (!platform.input().doubt.empty() || !has_deadlines(platform)) return {};
  const Learner learner(platform);
  const bool has_begun = learner.series().in_progress != nullptr;
  if (learner.series().finished.empty() || (!has_begun && !is_overdue(learner))) return {};
  const Batch batch = night_so_far(learner);
  if (std::ranges::none_of(batch.jobs, &Job::runs) || !flaw_of(batch).empty()) return {};
  const Prediction prediction = predict(batch, {std::clamp<std::size_t>(100'000 / batch.jobs.size(), 11, 101)});
  const Timeline typical = Simulator(batch).run(0);
  std::vector<Finding> findings;
  for (std::size_t i = 0; i < batch.goals.size(); ++i) {
    if (prediction.goals[i].miss_chance < kAlarmingChance) continue;
    const std::vector<JobIndex> path = path_to(batch.goals[i], batch, typical);
    if (path.empty()) continue;
    findings.push_back(describe(batch.goals[i], prediction.goals[i], path, batch));
    findings.back().remedy = has_begun
                                 ? remedy_for(path, batch, typical)
                                 : "no run of this night is known; see whether the scheduler and its agent are up";
  }
  return findings;
}

}  // namespace steward
