#include "setup/grading.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace cairn {

std::vector<double> graded_sizes(const Grading& grading, int count) {
  const std::vector<double>& sizes = grading.sizes;
  const std::size_t steps = sizes.size() - 1;
  const bool by_mass = grading.measure == Grading::Measure::mass;
  // Mass that is spread evenly over the sizes s has its count spread as s⁻³, or evenly over s⁻².
  std::vector<double> counted{0};
  for (std::size_t i = 0; i < steps; ++i) {
    const double share = grading.passing.empty() ? 1 : grading.passing[i + 1] - grading.passing[i];
    const double mean_cube = 2 * std::pow(sizes[i] * sizes[i + 1], 2) / (sizes[i] + sizes[i + 1]);
    counted.push_back(counted.back() + (by_mass ? share / mean_cube : share));
  }

  // The first few multiples of the golden ratio, less their whole parts, always lie evenly.
  std::vector<int> by_size(count);
  std::iota(by_size.begin(), by_size.end(), 0);
  std::ranges::sort(by_size, {}, [](int k) { return std::fmod(0.5 + k * std::numbers::phi, 1); });
  std::vector<double> graded(count);
  for (int rank = 0; rank < count; ++rank) {
    const int k = by_size[rank];
    const double wanted = (rank + 0.5) / count * counted.back();
    const auto i = std::ranges::upper_bound(counted, wanted) - counted.begin() - 1;
    const double along = (wanted - counted[i]) / (counted[i + 1] - counted[i]);
    graded[k] =
        by_mass
            ? 1 / std::sqrt(std::lerp(std::pow(sizes[i], -2), std::pow(sizes[i + 1], -2), along))
            : std::lerp(sizes[i], sizes[i + 1], along);
  }
  return graded;
}

}  // namespace cairn
