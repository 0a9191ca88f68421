#include "models/sandbox/estimate.h"

#include <numbers>

namespace steward {
namespace {

constexpr std::size_t kLevelNights = 21;
constexpr std::size_t kTrendNights = 42;
constexpr std::size_t kFewestForTrend = 9;
constexpr std::size_t kStepNights = 3;
constexpr double kSmallestNoise = 0.002;
// How much less sure a median is than a mean.
constexpr double kMedianError = 1.25;

using Samples = std::span<const Sample>;

Samples latest(Samples samples, std::size_t count) {
  return samples.last(std::min(samples.size(), count));
}

std::vector<double> values_of(Samples samples) {
  std::vector<double> values(samples.size());
  std::ranges::transform(samples, values.begin(), &Sample::value);
  return values;
}

// From the steps between nights, which neither a trend nor a lasting change inflates.
double noise_of(Samples samples) {
  std::vector<double> steps(samples.size() - 1);
  for (std::size_t i = 0; i < steps.size(); ++i) steps[i] = samples[i + 1].value - samples[i].value;
  return std::min(robust_spread(std::move(steps)) / std::numbers::sqrt2, robust_spread(values_of(samples)));
}

// How the nights of one kind differ from those around them; 0 if not beyond doubt.
template <class IsAlike>
double effect_of(Samples samples, double noise, bool one_is_enough, const IsAlike& is_alike) {
  constexpr std::size_t kReach = 3;
  std::vector<double> effects;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (!is_alike(samples[i].when)) continue;
    std::vector<double> around = values_of(latest(samples.first(i), kReach));
    for (std::size_t j = i + 1; j < std::min(samples.size(), i + kReach + 1); ++j) around.push_back(samples[j].value);
    effects.push_back(samples[i].value - median(std::move(around)));
  }
  const auto count = static_cast<double>(effects.size());
  if (count < (one_is_enough ? 1 : 2)) return 0;
  // Of two, one may be an accident.
  const double weaker = std::ranges::min(effects, {}, [](double effect) { return std::abs(effect); });
  const double effect = count == 2 ? (effects[0] * effects[1] > 0 ? weaker : 0) : median(effects);
  return std::abs(effect) > 3.5 * kMedianError * noise / std::sqrt(count) ? effect : 0;
}

// The last nights, if they all lie far to one side of those before.
std::optional<double> level_after_step(Samples samples, double noise) {
  if (samples.size() < 2 * kStepNights + 1) return std::nullopt;
  const double before = median(values_of(samples.first(samples.size() - kStepNights)));
  const double side = samples.back().value > before ? 1 : -1;
  const auto is_near = [&](const Sample& sample) { return side * (sample.value - before) < 3 * noise; };
  const auto streak =
      static_cast<std::size_t>(std::find_if(samples.rbegin(), samples.rend(), is_near) - samples.rbegin());
  if (streak < kStepNights) return std::nullopt;
  return median(values_of(samples.last(streak)));
}

// The growth a night, if the series grew through each of its thirds; a single step is no trend.
double slope_of(Samples samples, double noise) {
  if (samples.size() < kFewestForTrend) return 0;
  const std::size_t third = samples.size() / 3;
  const double early = median(values_of(samples.first(third)));
  const double middle = median(values_of(samples.subspan(third, samples.size() - 2 * third)));
  const double rise = median(values_of(samples.last(third))) - early;
  if (std::abs(rise) < 3 * kMedianError * noise * std::sqrt(2.0 / static_cast<double>(third))) return 0;
  if (std::abs((middle - early) / rise - 0.5) > 0.3) return 0;
  // Whole weeks apart, so that weekdays cancel.
  const std::size_t apart = samples.size() >= 14 ? samples.size() / 14 * 7 : samples.size() / 2;
  std::vector<double> slopes(samples.size() - apart);
  for (std::size_t i = 0; i < slopes.size(); ++i) {
    const double nights = samples[i + apart].when.position - samples[i].when.position;
    slopes[i] = (samples[i + apart].value - samples[i].value) / std::max(1.0, nights);
  }
  return median(std::move(slopes));
}

}  // namespace

Occurrence Occurrence::on(Day day) {
  const auto is_first = [](Day each) {
    return std::chrono::year_month_day(std::chrono::sys_days(Days{each})).day() == std::chrono::day(1);
  };
  const auto weekday = static_cast<int>(std::chrono::weekday(std::chrono::sys_days(Days{day})).c_encoding());
  return {static_cast<double>(day), weekday, static_cast<int>(is_first(day)) - static_cast<int>(is_first(day + 1))};
}

Estimate summary_of(const std::vector<double>& values, double noise) {
  const double middle = median(values);
  const double reach = 4 * std::max(noise, robust_spread(values));
  double count = 0;
  double sum = 0;
  double squares = 0;
  for (const double value : values) {
    if (std::abs(value - middle) > reach) continue;
    ++count;
    sum += value - middle;
    squares += (value - middle) * (value - middle);
  }
  return {middle + sum / count, std::sqrt(std::max(0.0, squares - sum * sum / count) / std::max(1.0, count - 1))};
}

double usual_length(std::vector<double> lengths) {
  if (lengths.size() == 2 && std::ranges::max(lengths) > 2 * std::ranges::min(lengths))
    return std::ranges::min(lengths);
  return median(std::move(lengths));
}

Estimate estimate(Samples samples, const Occurrence& night) {
  if (samples.size() < 3) {
    return {std::log(usual_length({std::exp(samples.front().value), std::exp(samples.back().value)}))};
  }
  const double noise = std::max(kSmallestNoise, noise_of(latest(samples, kTrendNights)));
  const auto is_same_edge = [&](const Occurrence& when) { return when.month_edge == night.month_edge; };
  const auto is_same_weekday = [&](const Occurrence& when) { return when.weekday == night.weekday; };
  const double edge = night.month_edge != 0 ? effect_of(samples, noise, true, is_same_edge) : 0;
  const double weekday = night.weekday >= 0 && edge == 0 ? effect_of(samples, noise, false, is_same_weekday) : 0;

  const Samples lately = latest(samples, kTrendNights);
  std::vector<Sample> plain(lately.begin(), lately.end());
  const double slope = slope_of(plain, noise);
  const double horizon = std::min(night.position, plain.back().when.position + static_cast<double>(plain.size()));
  for (Sample& sample : plain) {
    sample.value += slope * (horizon - sample.when.position) - (is_same_weekday(sample.when) ? weekday : 0);
  }
  const Samples recent = latest(plain, kLevelNights);
  Estimate result = summary_of(values_of(recent), noise);
  if (const std::optional<double> level = level_after_step(recent, noise)) result = {*level, noise};
  result.value += edge + weekday;
  return result;
}

}  // namespace steward
