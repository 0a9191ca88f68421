#include "base/sorted.h"
#include "models/sandbox/lessons.h"

namespace steward {
namespace {

// Its own, or else that of the grade that it is marked with.
double deadline_of(const Platform& platform, NodeId subject, Time start) {
  const Attributes attributes = platform.snapshot().attributes(subject);
  std::optional<DeadlineRule> rule = DeadlineRule::parse(attributes.text("deadline").value_or(""));
  if (!rule && attributes.find("grade") != nullptr) {
    rule = platform.settings().deadlines.at(static_cast<std::size_t>(platform.grading().grade(subject)));
  }
  if (!rule) return kUnknown;
  const std::optional<std::string> zone = attributes.text("timezone");
  return rule->seconds_after(start, (zone ? Zone::named(*zone) : std::nullopt).value_or(platform.settings().zone));
}

std::vector<NodeId> tasks_behind(const Platform& platform, NodeId service) {
  std::vector<NodeId> tasks;
  for (const Edge& edge : platform.snapshot().edges(service, Direction::upstream)) {
    if (platform.index_of(edge.from) != kNoTask) tasks.push_back(edge.from);
    for (const TaskIndex writer : platform.writers(edge.from)) tasks.push_back(platform.tasks()[writer].id);
  }
  sort_unique(tasks);
  return tasks;
}

}  // namespace

std::vector<Goal> goals_of(const Platform& platform, const Batch& batch) {
  const std::vector<JobIndex> job_of = jobs_by_node(batch, platform.snapshot().size());
  std::vector<Goal> goals;
  const auto add = [&](NodeId subject, double deadline, const std::vector<NodeId>& tasks) {
    Goal goal{subject, platform.name(subject), platform.grading().grade(subject), deadline};
    for (const NodeId task : tasks) {
      if (job_of[task] != kNoJob && batch.jobs[job_of[task]].runs) goal.jobs.push_back(job_of[task]);
    }
    if (!goal.jobs.empty()) goals.push_back(std::move(goal));
  };
  for (const NodeId service : platform.snapshot().all(EntityType::service)) {
    add(service, deadline_of(platform, service, batch.start), tasks_behind(platform, service));
  }
  for (const Job& job : batch.jobs) {
    const double deadline = deadline_of(platform, job.task, batch.start);
    if (is_known(deadline)) add(job.task, deadline, {job.task});
  }
  return goals;
}

}  // namespace steward
