#include "models/sandbox/backtest.h"

#include <fmt/format.h>

#include "base/error.h"
#include "models/sandbox/estimate.h"

namespace steward {

std::vector<NightCheck> backtest(const Learner& learner, std::size_t count) {
  const std::vector<const Night*>& nights = learner.series().finished;
  if (nights.size() < 2) {
    throw Error(fmt::format("there is too little history: a backtest needs two finished batches of runs, and has {}",
                            nights.size()));
  }
  std::array<std::vector<double>, kMarks.size()> earlier;
  std::vector<NightCheck> checks;
  for (std::size_t position = 0; position < nights.size(); ++position) {
    const Marks actual = marks_of(ends_in(*nights[position]));
    const bool is_wanted = position > 0 && nights.size() - position <= count;
    const Batch batch = is_wanted ? learner.past_night(position) : Batch();
    if (std::ranges::any_of(batch.jobs, &Job::runs)) {
      const Trials trials{std::clamp<std::size_t>(200'000 / batch.jobs.size(), 11, 501)};
      NightCheck& check = checks.emplace_back(NightCheck{nights[position], predict(batch, trials).marks, actual});
      std::ranges::transform(earlier, check.naive.begin(), [](const auto& marks) { return usual_length(marks); });
    }
    for (std::size_t mark = 0; mark < kMarks.size(); ++mark) {
      if (is_known(actual.at(mark))) earlier.at(mark).push_back(actual.at(mark));
    }
  }
  return checks;
}

}  // namespace steward
