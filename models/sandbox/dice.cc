#include "models/sandbox/dice.h"

#include <numbers>

namespace steward {
namespace {

constexpr unsigned kQuantileBits = 10;
using Quantiles = std::array<double, std::size_t{1} << kQuantileBits>;

Quantiles normal_quantiles() {
  Quantiles quantiles{};
  for (std::size_t i = 0; i < quantiles.size(); ++i) {
    const double share = (static_cast<double>(i) + 0.5) / static_cast<double>(quantiles.size());
    for (double step = 2; step > 1e-6; step /= 2) {
      quantiles[i] += std::erfc(-quantiles[i] / std::numbers::sqrt2) / 2 < share ? step : -step;
    }
  }
  return quantiles;
}

}  // namespace

Dice::Dice(std::uint64_t seed, const std::vector<std::vector<Echo>>& echoes) : seed_(seed) {
  if (echoes.empty()) return;
  const auto nights = static_cast<double>(echoes.size());
  echoes_ = echoes[seed % echoes.size()];
  echo_weight_ = std::sqrt(nights / (nights + 1));
  own_weight_ = std::sqrt(1 / (nights + 1));
}

// SplitMix64's finaliser.
std::uint64_t Dice::bits(JobIndex job, std::uint32_t purpose) const {
  std::uint64_t mixed = seed_ * 0xD1342543DE82EF95 + ((std::uint64_t{job} << 16U) + purpose) * 0x9E3779B97F4A7C15;
  mixed = (mixed ^ (mixed >> 30U)) * 0xBF58476D1CE4E5B9;
  mixed = (mixed ^ (mixed >> 27U)) * 0x94D049BB133111EB;
  return mixed ^ (mixed >> 31U);
}

double Dice::draw(const Varying& length, JobIndex job, Purpose purpose) const {
  static const Quantiles quantiles = normal_quantiles();
  if (seed_ == 0 || length.seconds == 0) return length.seconds;
  const double deviation =
      length.spread * quantiles[bits(job, static_cast<std::uint32_t>(purpose)) >> (64 - kQuantileBits)];
  const Echo echo = job < echoes_.size() ? echoes_[job] : Echo();
  double multiple = kUnknown;
  if (purpose == Purpose::lag) multiple = echo.lag;
  if (purpose == Purpose::duration) multiple = echo.duration;
  if (!is_known(multiple)) return length.seconds * std::exp(deviation);
  return length.seconds * (1 + echo_weight_ * (multiple - 1)) * std::exp(own_weight_ * deviation);
}

bool Dice::fails(double chance, JobIndex job, std::uint32_t attempt) const {
  if (seed_ == 0) return std::pow(chance, attempt + 1) > 0.5;
  return std::ldexp(static_cast<double>(bits(job, static_cast<std::uint32_t>(Purpose::failure) + attempt)), -64) <
         chance;
}

}  // namespace steward
