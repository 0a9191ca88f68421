#include "daemon/daily_check.h"

#include <fmt/format.h>

#include "base/error.h"
#include "models/sandbox/backtest.h"

namespace steward {

void DailyCheck::update(const Platform& platform, Metrics& metrics) {
  const Learner learner(platform);
  const std::vector<const Night*>& nights = learner.series().finished;
  if (nights.size() < 2) return;
  const std::pair last(nights.back()->label, nights.back()->turns.size());
  if (std::exchange(checked_, last) == last) return;
  try {
    for (const NightCheck& check : backtest(learner, 1)) {
      std::vector<std::string> errors;
      for (std::size_t mark = 0; mark < kMarks.size(); ++mark) {
        const double error = error_of(check.predicted.at(mark).median, check.actual.at(mark));
        metrics.show_night(kMarks.at(mark), check.actual.at(mark), error,
                           error_of(check.naive.at(mark), check.actual.at(mark)));
        errors.push_back(fmt::format("{:+.1f}% at {}%", 100 * error, kMarks.at(mark)));
      }
      log(LogLevel::info, "a night was checked against its prediction",
          {{"batch", last.first}, {"errors", fmt::format("{}", fmt::join(errors, ", "))}});
    }
  } catch (const Error& error) {
    log(LogLevel::warning, "a night could not be checked against its prediction",
        {{"batch", last.first}, {"cause", error.what()}});
  }
}

}  // namespace steward
