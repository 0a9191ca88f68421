#include <ranges>

#include "models/sandbox/lessons.h"

namespace steward {
namespace {

// Whether it ran on most of the last `count` nights of a kind; nothing if there were too few of them.
template <class IsAlike>
std::optional<bool> mostly_ran(const Past& past, TaskIndex task, std::size_t count, const IsAlike& is_alike) {
  std::size_t seen = 0;
  std::size_t ran = 0;
  for (std::size_t night = past.nights.size(); night-- > 0 && seen < count;) {
    if (!is_alike(past.occurrences[night])) continue;
    ++seen;
    if (past.nights[night]->turn_of(task) != nullptr) ++ran;
  }
  return seen == count ? std::optional(2 * ran > seen) : std::nullopt;
}

bool runs_by_habit(const Past& past, const Task& task) {
  const TaskIndex index = past.platform.index_of(task);
  const Night& last = *past.nights.back();
  if (last.turn_of(index) != nullptr && task.runs.front().began() >= last.start) return true;
  const auto any_night = [](const Occurrence&) { return true; };
  const bool is_regular = mostly_ran(past, index, std::min<std::size_t>(past.nights.size(), 3), any_night).value();
  if (!past.is_daily()) return is_regular || (past.nights.size() == 2 && last.turn_of(index) != nullptr);
  const auto same_edge = [&](const Occurrence& when) { return when.month_edge == past.target.month_edge; };
  const auto same_weekday = [&](const Occurrence& when) { return when.weekday == past.target.weekday; };
  const bool is_monthly = task.period > Days{20} && past.target.month_edge != 0;
  if (is_monthly) return mostly_ran(past, index, 1, same_edge).value_or(false);
  // One that has stopped has missed a whole week; one that is new has no weekdays yet.
  const auto recent = past.nights.last(std::min<std::size_t>(past.nights.size(), 8));
  const auto has_it = [&](const Night* night) { return night->turn_of(index) != nullptr; };
  if (std::ranges::none_of(recent, has_it)) return false;
  if (std::ranges::all_of(recent, has_it) || past.start - task.runs.front().began() < Days{21}) return is_regular;
  return mostly_ran(past, index, 3, same_weekday).value_or(is_regular);
}

bool fires_that_night(const Past& past, const Schedule& schedule) {
  const Time from = past.start - std::chrono::hours{2};
  return schedule.cron->next(from, schedule.zone).value_or(kForever) < from + Days{1};
}

}  // namespace

std::vector<bool> members_of(const Past& past) {
  const Platform& platform = past.platform;
  const bool is_past = past.start <= platform.latest();
  std::vector<bool> members(platform.tasks().size());
  std::vector<TaskIndex> newcomers;
  for (const Task& task : platform.tasks()) {
    const TaskIndex index = platform.index_of(task);
    const bool has_run = !task.runs.empty() && task.runs.front().began() < past.start;
    const bool is_known_by_then = !is_past || has_run || platform.snapshot().first_seen(task.id) <= past.start;
    const bool was_running = is_past && !task.runs.empty() && task.runs.back().began() >= past.start;
    if (!task.is_batch || !is_known_by_then || (task.is_paused && !was_running)) continue;
    const bool has_calendar = past.is_daily() && task.schedule && task.schedule->cron;
    if (has_calendar && (!has_run || task.period > Days{1})) {
      members[index] = task.period >= std::chrono::hours{20} && fires_that_night(past, *task.schedule);
    } else if (has_run) {
      members[index] = runs_by_habit(past, task);
    } else {
      newcomers.push_back(index);
    }
  }
  // With neither runs nor a calendar, a task belongs to the batch if it is tied to it.
  const auto is_member = [&](TaskIndex index) -> bool { return members[index]; };
  for (const TaskIndex index : newcomers)
    members[index] = std::ranges::any_of(platform.tasks()[index].awaited, is_member);
  for (const TaskIndex index : std::views::reverse(newcomers)) {
    if (std::ranges::any_of(platform.tasks()[index].waiters, is_member)) members[index] = true;
  }
  return members;
}

}  // namespace steward
