#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace steward {

// A figure that nobody reported. Every comparison with it is false, so a rule that needs it does not fire.
inline constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

inline bool is_known(double figure) {
  return !std::isnan(figure);
}

inline double known_or(double figure, double fallback) {
  return is_known(figure) ? figure : fallback;
}

// Interpolated between neighbours; unknown if there are no values.
inline double quantile(std::vector<double> values, double share) {
  if (values.empty()) return kUnknown;
  const double position = share * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(position);
  std::nth_element(values.begin(), below, values.end());
  const double fraction = position - std::floor(position);
  if (fraction == 0) return *below;
  return *below + fraction * (*std::min_element(below + 1, values.end()) - *below);
}

inline double median(std::vector<double> values) {
  return quantile(std::move(values), 0.5);
}

// The standard deviation as the median absolute deviation estimates it, which outliers do not move.
inline double robust_spread(std::vector<double> values) {
  const double middle = median(values);
  for (double& value : values) value = std::abs(value - middle);
  return 1.4826 * median(std::move(values));
}

inline double rounded(double figure, int decimals = 3) {
  const double scale = std::pow(10.0, decimals);
  return std::round(figure * scale) / scale + 0.0;  // The sum turns -0 into 0.
}

}  // namespace steward
