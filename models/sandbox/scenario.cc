#include "models/sandbox/scenario.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "models/batch/resources.h"
#include "models/sandbox/data_rules.h"
#include "models/sandbox/pools.h"
#include "models/sandbox/remedies.h"

namespace steward {
namespace {

constexpr double kSmallestFactor = 0.001;
constexpr double kLargestFactor = 1000;
constexpr double kLargestAmount = 1e15;
constexpr std::size_t kMostScenarios = 100;

using Amounts = std::map<std::string, double>;

Grade read_grade(const Yaml& value) {
  return static_cast<Grade>(value.choice("grade", {"P0", "P1", "P2", "P3"}));
}

void read_amounts(const Yaml& resources, Amounts& amounts) {
  for (const auto& [name, amount] : resources.entries()) amounts[name] = amount.number(0, kLargestAmount);
}

class Editor {
 public:
  Editor(const Platform& platform, Batch& batch, const PolicyFindings& policy_findings)
      : platform_(platform), batch_(batch), policy_findings_(policy_findings) {}

  void apply(const Yaml& change) {
    std::optional<Yaml> tasks;
    std::optional<Yaml> pool;
    Amounts capacities;
    std::vector<std::function<void()>> edits;
    bool edits_tasks = false;
    const auto on_tasks = [&](void (Editor::*edit)(const Yaml&, const std::vector<JobIndex>&)) {
      return [&, edit](const Yaml& value) {
        edits_tasks = true;
        edits.emplace_back([&, edit, value] { (this->*edit)(value, tasks ? matching(*tasks) : all_jobs()); });
      };
    };
    const auto on_batch = [&](void (Editor::*edit)(const Yaml&)) {
      return [&, edit](const Yaml& value) { edits.emplace_back([this, edit, value] { (this->*edit)(value); }); };
    };
    change.read({
        {"tasks", [&](const Yaml& value) { tasks = value; }},
        {"scale_duration", on_tasks(&Editor::scale_duration)},
        {"scale_volume", on_tasks(&Editor::scale_volume)},
        {"start", on_tasks(&Editor::set_start)},
        {"shift_start", on_tasks(&Editor::shift_start)},
        {"priority", on_tasks(&Editor::set_priority)},
        {"pause", on_tasks(&Editor::pause)},
        {"move_to_pool", on_tasks(&Editor::move_to_pool)},
        {"add_dependency", on_tasks(&Editor::add_dependency)},
        {"remove_dependency", on_tasks(&Editor::remove_dependency)},
        {"add_task", on_batch(&Editor::add_task)},
        {"degrade", on_batch(&Editor::degrade)},
        {"fix", on_batch(&Editor::fix)},
        {"policy", on_batch(&Editor::follow_policy)},
        {"pool", [&](const Yaml& value) { pool = value; }},
        {"slots", [&](const Yaml& value) { capacities["slots"] = value.number(0, kLargestAmount); }},
        {"resources", [&](const Yaml& value) { read_amounts(value, capacities); }},
    });
    if (pool.has_value() == capacities.empty()) change.fail("'pool' goes together with 'slots' or 'resources'");
    if (tasks && !edits_tasks) tasks->fail("'tasks' needs a change to make to them, such as 'scale_duration'");
    if (edits.empty() && !pool) change.fail("this change changes nothing");
    for (const auto& [name, capacity] : capacities) batch_.resources[resource_at(*pool, name)].capacity = capacity;
    for (const auto& edit : edits) edit();
  }

 private:
  std::vector<JobIndex> all_jobs() const {
    std::vector<JobIndex> jobs;
    for (JobIndex job = 0; job < batch_.jobs.size(); ++job) {
      if (batch_.jobs[job].runs) jobs.push_back(job);
    }
    return jobs;
  }

  std::vector<JobIndex> matching(const Yaml& globs) const {
    std::set<JobIndex> jobs;
    for (const Yaml& item : globs.items()) {
      const std::string glob = item.text();
      std::vector<JobIndex> found = all_jobs();
      std::erase_if(found, [&](JobIndex job) {
        return batch_.jobs[job].name != glob && !glob_matches(glob, batch_.jobs[job].name);
      });
      if (found.empty()) item.fail(fmt::format("'{}' matches no task of the night", printable(glob, 80)));
      jobs.insert(found.begin(), found.end());
    }
    if (jobs.empty()) globs.fail("give a task's name or a glob");
    return {jobs.begin(), jobs.end()};
  }

  std::uint32_t resource_at(const Yaml& pool, const std::string& name) {
    const std::string pool_name = pool.text();
    try {
      return resource_in(platform_, batch_, pool_name, name);
    } catch (const Error& error) {
      pool.fail(error.what());
    }
  }

  void scale_duration(const Yaml& value, const std::vector<JobIndex>& jobs) {
    const double factor = value.number(kSmallestFactor, kLargestFactor);
    for (const JobIndex job : jobs) batch_.jobs[job].scale(factor);
  }

  void scale_volume(const Yaml& value, const std::vector<JobIndex>& jobs) {
    const double factor = value.number(kSmallestFactor, kLargestFactor);
    for (const JobIndex job : jobs)
      batch_.jobs[job].scale(std::pow(factor, elasticity_of(platform_, batch_.jobs[job])));
  }

  void fix_start(Job& job, double seconds) {
    job.fixed_start = seconds;
    batch_.elapsed = std::min(batch_.elapsed, seconds);
  }

  double read_start(const Yaml& value) const {
    constexpr Duration kEarliest = std::chrono::hours{6};
    const std::optional<DeadlineRule> rule = DeadlineRule::parse(value.text());
    if (!rule)
      value.fail(
          "a start is when_ready, a time of day such as \"02:30\", or a time from the night's start such as 90m");
    return rule->seconds_after(batch_.start, platform_.settings().zone, kEarliest);
  }

  void set_start(const Yaml& value, const std::vector<JobIndex>& jobs) {
    if (value.text() != "when_ready") {
      for (const JobIndex job : jobs) fix_start(batch_.jobs[job], read_start(value));
      return;
    }
    const DataRules rules = data_rules_of(platform_, batch_);
    std::size_t added = 0;
    for (const JobIndex index : jobs) {
      Job& job = batch_.jobs[index];
      if (!job.waits_for_outside) job.fixed_start = rules.stated_arrival[index];
      for (const JobIndex writer : rules.hidden_waits[index]) added += add_wait(job, writer) ? 1 : 0;
    }
    if (added > 0) batch_.notes.push_back(fmt::format("dependencies added, which only lineage showed: {}", added));
  }

  void shift_start(const Yaml& value, const std::vector<JobIndex>& jobs) {
    const std::string text = value.text();
    const std::optional<Duration> shift =
        parse_duration(text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0));
    if (!shift) value.fail("a shift is a length of time such as 1h, or -30m for earlier");
    const double seconds = in_seconds(text.starts_with('-') ? -*shift : *shift);
    for (const JobIndex job : jobs) {
      if (!batch_.jobs[job].waits_for_outside) fix_start(batch_.jobs[job], batch_.jobs[job].fixed_start + seconds);
    }
  }

  void set_priority(const Yaml& value, const std::vector<JobIndex>& jobs) {
    for (const JobIndex job : jobs) batch_.jobs[job].priority = value.number(-kLargestAmount, kLargestAmount);
  }

  void pause(const Yaml& value, const std::vector<JobIndex>& jobs) {
    if (!value.flag()) return;
    for (const JobIndex job : jobs) batch_.jobs[job].leave_out();
  }

  void move_to_pool(const Yaml& pool, const std::vector<JobIndex>& jobs) {
    resource_at(pool, "slots");
    for (const JobIndex index : jobs) {
      Job& job = batch_.jobs[index];
      const Amounts amounts =
          job.task == kNoNode ? Amounts{{"slots", 1}} : amounts_of(platform_.snapshot().attributes(job.task));
      std::erase_if(job.needs,
                    [&](const Need& need) { return batch_.resources[need.resource].name != "max_active_tasks"; });
      std::ranges::copy(needs_in(batch_, pool.text(), amounts), std::back_inserter(job.needs));
    }
  }

  void add_dependency(const Yaml& value, const std::vector<JobIndex>& jobs) {
    for (const JobIndex awaited : matching(value)) {
      for (const JobIndex job : jobs) {
        if (job != awaited) add_wait(batch_.jobs[job], awaited);
      }
    }
  }

  void remove_dependency(const Yaml& value, const std::vector<JobIndex>& jobs) {
    const std::vector<JobIndex> awaited = matching(value);
    std::size_t removed = 0;
    for (const JobIndex job : jobs) {
      removed += std::erase_if(batch_.jobs[job].awaited,
                               [&](JobIndex each) { return std::ranges::binary_search(awaited, each); });
    }
    if (removed == 0) value.fail("none of the tasks waits for that");
  }

  void add_task(const Yaml& task) {
    Job job{.priority = 1, .rank = static_cast<std::uint32_t>(batch_.jobs.size()), .dispatch = batch_.usual_dispatch};
    std::optional<Yaml> pool;
    Amounts amounts{{"slots", 1}};
    std::vector<JobIndex> waiters;
    task.read({
        {"name", [&](const Yaml& value) { job.name = value.text(); }},
        {"duration", [&](const Yaml& value) { job.duration.seconds = in_seconds(value.duration()); }},
        {"start", [&](const Yaml& value) { fix_start(job, value.text() == "when_ready" ? 0 : read_start(value)); }},
        {"depends_on", [&](const Yaml& value) { job.awaited = value.items().empty() ? job.awaited : matching(value); }},
        {"before", [&](const Yaml& value) { waiters = matching(value); }},
        {"priority", [&](const Yaml& value) { job.priority = value.number(-kLargestAmount, kLargestAmount); }},
        {"grade", [&](const Yaml& value) { job.grade = read_grade(value); }},
        {"pool", [&](const Yaml& value) { pool = value; }},
        {"slots", [&](const Yaml& value) { amounts["slots"] = value.number(0, kLargestAmount); }},
        {"resources", [&](const Yaml& value) { read_amounts(value, amounts); }},
    });
    if (job.name.empty() || job.duration.seconds == 0) task.fail("a new task needs a 'name' and a 'duration'");
    if (std::ranges::count(batch_.jobs, job.name, &Job::name) > 0)
      task.fail("the night already has a task of that name");
    if (pool) resource_at(*pool, "slots");
    job.needs = needs_in(batch_, pool ? pool->text() : "default", amounts);
    for (const JobIndex waiter : waiters) add_wait(batch_.jobs[waiter], static_cast<JobIndex>(batch_.jobs.size()));
    batch_.jobs.push_back(std::move(job));
  }

  void degrade(const Yaml& value) {
    const Grade grade = read_grade(value);
    if (grade == Grade::p0) value.fail("P0 is never deferred; give the highest grade that may be");
    batch_.notes.push_back(
        fmt::format("tasks deferred until the higher grades have ended: {}", defer_from(grade, platform_, batch_)));
  }

  const std::vector<Finding>& findings() {
    if (!findings_) findings_ = run_models(platform_);
    return *findings_;
  }

  void remedy(const Yaml& cause, std::vector<const Finding*> chosen) {
    std::erase_if(chosen, [](const Finding* finding) { return !finding->blocked.empty(); });
    const std::size_t applied = apply_remedies(platform_, chosen, batch_);
    batch_.notes.push_back(
        fmt::format("findings of '{}' taken as fixed: {} of {}", cause.text(), applied, chosen.size()));
  }

  void fix(const Yaml& kinds) {
    for (const Yaml& item : kinds.items()) {
      const std::string_view kind = finding_kinds()[item.choice("finding", finding_kinds())];
      std::vector<const Finding*> chosen;
      for (const Finding& finding : findings()) {
        if (finding.kind == kind) chosen.push_back(&finding);
      }
      remedy(item, std::move(chosen));
    }
  }

  void follow_policy(const Yaml& name) { remedy(name, policy_findings_(name, findings())); }

  const Platform& platform_;
  Batch& batch_;
  const PolicyFindings& policy_findings_;
  std::optional<std::vector<Finding>> findings_;
};

Scenario read_scenario(const Yaml& item) {
  Scenario scenario;
  item.read({
      {"name", [&](const Yaml& value) { scenario.name = value.text(); }},
      {"changes", [&](const Yaml& value) { scenario.changes = value.items(); }},
  });
  if (scenario.name.empty()) item.fail("a scenario needs a 'name'");
  return scenario;
}

}  // namespace

std::vector<Scenario> read_scenarios(const Yaml& file) {
  std::optional<Yaml> list;
  file.read({{"scenarios", [&](const Yaml& value) { list = value; }}});
  if (!list) file.fail("expected a list of 'scenarios'");
  std::vector<Scenario> scenarios;
  for (const Yaml& item : list->items()) {
    if (scenarios.size() == kMostScenarios) item.fail(fmt::format("a file may hold {} scenarios", kMostScenarios));
    Scenario scenario = read_scenario(item);
    if (std::ranges::count(scenarios, scenario.name, &Scenario::name) > 0)
      item.fail("an earlier scenario has this name");
    scenarios.push_back(std::move(scenario));
  }
  return scenarios;
}

Batch rehearse(const Platform& platform, const Batch& baseline, const Scenario& scenario,
               const PolicyFindings& policy_findings) {
  Batch batch = baseline;
  batch.notes.clear();
  Editor editor(platform, batch, policy_findings);
  for (const Yaml& change : scenario.changes) editor.apply(change);
  std::string flaw = std::ranges::any_of(batch.jobs, &Job::runs) ? flaw_of(batch) : "every task is paused";
  if (!flaw.empty()) throw Error(fmt::format("in the scenario '{}', {}", printable(scenario.name, 80), flaw));
  batch.allow_for_starts_freed_since(baseline);
  return batch;
}

}  // namespace steward
