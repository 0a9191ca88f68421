#include "daemon/night_json.h"

#include "base/json.h"

namespace steward {
namespace {

Json lateness_json(const Lateness& lateness) {
  return {{"clock", rounded(lateness.clock)},
          {"upstream", rounded(lateness.upstream)},
          {"slot", rounded(lateness.slot)},
          {"running", rounded(lateness.running)}};
}

Json congestion_json(const Platform& platform, const Night& night, const Congestion& congestion) {
  Json periods = Json::array();
  for (const Span& period : congestion.periods) {
    periods.push_back({{"from", format_time(period.first)},
                       {"to", format_time(period.last)},
                       {"clock", clock_at(platform, night.start, night.offset(period.first)) + "–" +
                                     clock_at(platform, night.start, night.offset(period.last))}});
  }
  return {{"pool", congestion.resource->pool},
          {"resource", congestion.resource->name},
          {"capacity", congestion.resource->capacity},
          {"tasks", congestion.tasks},
          {"waited_seconds", rounded(congestion.waited_seconds)},
          {"critical_seconds", rounded(congestion.critical_seconds)},
          {"periods", periods}};
}

// When each percent of the tasks had ended. Of a night in progress, only as far as it has come.
std::vector<double> curve_of(const Night& night) {
  std::vector<double> ends = ends_in(night);
  std::ranges::sort(ends);
  std::vector<double> curve;
  for (std::size_t percent = 1; percent <= 100; ++percent) {
    const std::size_t count = (night.turns.size() * percent + 99) / 100;
    if (count <= ends.size()) curve.push_back(rounded(ends[count - 1]));
  }
  return curve;
}

Marks marks_on(const std::vector<double>& curve) {
  Marks marks{};
  std::ranges::transform(kMarks, marks.begin(),
                         [&](std::size_t percent) { return percent <= curve.size() ? curve[percent - 1] : kUnknown; });
  return marks;
}

}  // namespace

Json marks_json(const Marks& marks) {
  Json json;
  for (std::size_t mark = 0; mark < kMarks.size(); ++mark)
    json[std::to_string(kMarks.at(mark))] = rounded(marks.at(mark));
  return json;
}

std::string clock_at(const Platform& platform, Time start, double seconds) {
  const Duration time_of_day = platform.settings().zone.time_of_day(start + from_seconds(seconds));
  return format_time_of_day(std::chrono::floor<std::chrono::minutes>(time_of_day));
}

Json night_summary_json(const Platform& platform, const Night& night) {
  return {{"batch", night.label},
          {"start", format_time(night.start)},
          {"start_clock", clock_at(platform, night.start, 0)},
          {"task_count", night.turns.size()},
          {"running", night.turns.size() - std::ranges::count_if(night.turns, &Turn::has_ended)},
          {"failed", std::ranges::count(night.turns, RunState::failed, &Turn::state)},
          {"marks", marks_json(marks_on(curve_of(night)))}};
}

Json turn_json(const Platform& platform, const Night& night, const TurnReview& turn) {
  return {{"task", platform.name(platform.tasks()[turn.turn->task])},
          {"started", rounded(night.offset(turn.turn->started))},
          {"ended", turn.turn->has_ended() ? Json(rounded(night.offset(turn.turn->ended))) : Json()},
          {"slack", rounded(turn.slack)},
          {"lateness", lateness_json(turn.lateness)}};
}

Json night_review_json(const Platform& platform, const Night& night, bool with_tasks) {
  const NightReview review = review_night(platform, night);
  Json json = night_summary_json(platform, night);
  json["curve"] = curve_of(night);
  json["lateness"] = lateness_json(review.lateness);
  for (const char* list : {"critical_path", "bottlenecks", "levers"}) json[list] = Json::array();
  for (const std::size_t turn : review.critical_path)
    json["critical_path"].push_back(turn_json(platform, night, review.turns[turn]));
  for (const Congestion& each : review.congestion)
    json["bottlenecks"].push_back(congestion_json(platform, night, each));
  for (const Lever& lever : review.levers) {
    json["levers"].push_back(
        {{"task", platform.name(platform.tasks()[lever.task])}, {"gain_seconds", lever.gain_seconds}});
  }
  if (!with_tasks) return json;
  for (const TurnReview& turn : review.turns) json["tasks"].push_back(turn_json(platform, night, turn));
  return json;
}

const Night* latest_night(const Platform& platform) {
  const Series series = main_series(platform);
  if (series.in_progress != nullptr) return series.in_progress;
  return series.finished.empty() ? nullptr : series.finished.back();
}

}  // namespace steward
