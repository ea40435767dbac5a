#include "solver/packed/anderson.hpp"

#include <algorithm>

#include "core/algebra/gauss_jordan.hpp"
#include "core/chunks.hpp"

namespace cairn {
namespace {

constexpr int min_chunk_floats = 1024;

}  // namespace

void Anderson::begin(int point_size, int change_size) {
  change_.resize(change_size);
  last_change_.resize(change_size);
  last_point_.resize(point_size);
  fill_chunks(last_change_, SimdFloat{});
  fill_chunks(last_point_, SimdFloat{});
  for (auto& differences : change_differences_) differences.resize(change_size);
  for (auto& differences : point_differences_) differences.resize(point_size);
  last_norm_ = -1;
}

double Anderson::take_change(const Communicator& ranks) {
  latest_ = (latest_ + 1) % depth;
  known_ = last_norm_ < 0 ? 0 : std::min(known_ + 1, depth);
  std::array<SimdFloat*, depth> older{};
  for (int age = 0; age < depth; ++age) older[age] = change_differences_[slot(age)].data();

  // Each difference times the latest, then each times f, and then f · f.
  auto sums = sum_chunks(std::ssize(change_), min_chunk_floats, [&](int begin, int end) {
    std::array<SimdFloat, 2 * depth + 1> lanes{};
    const SimdFloat* const changes = change_.data();
    const SimdFloat* const last_changes = last_change_.data();
    for (int i = begin; i < end; ++i) {
      const SimdFloat change = changes[i];
      const SimdFloat difference = older[0][i] = change - last_changes[i];
      for (int age = 0; age < depth; ++age) {
        lanes[age] += older[age][i] * difference;
        lanes[depth + age] += older[age][i] * change;
      }
      lanes.back() += change * change;
    }
    std::array<double, lanes.size()> totals{};
    for (std::size_t k = 0; k < lanes.size(); ++k) totals[k] = sum_of(lanes[k]);
    return totals;
  });
  ranks.sum_each(sums);
  std::swap(change_, last_change_);
  if (!(sums.back() <= last_norm_)) known_ = 0;
  last_norm_ = sums.back();

  std::array<std::array<double, depth>, depth> normal{};
  for (int a = 0; a < known_; ++a)
    products_[latest_][slot(a)] = products_[slot(a)][latest_] = sums[a];
  for (int a = 0; a < known_; ++a) {
    for (int b = 0; b < known_; ++b) normal[a][b] = products_[slot(a)][slot(b)];
    normal[a][a] *= 1 + 1e-5;  // for the round-off of the sums
  }
  if (!invert_definite(normal, known_)) known_ = 0;
  for (int a = 0; a < depth; ++a) {
    double weight = 0;
    for (int b = 0; b < known_ && a < known_; ++b) weight += normal[a][b] * sums[depth + b];
    weights_[a] = static_cast<float>(weight);
  }
  return last_norm_;
}

void Anderson::combine(std::span<SimdFloat> point) {
  std::array<SimdFloat*, depth> older{};
  for (int age = 0; age < depth; ++age) older[age] = point_differences_[slot(age)].data();
  for_each_chunk(std::ssize(point), min_chunk_floats, [&](int begin, int end) {
    const auto weights = weights_;
    SimdFloat* const last_point = last_point_.data();
    for (int i = begin; i < end; ++i) {
      SimdFloat next = point[i];
      older[0][i] = next - last_point[i];
      last_point[i] = next;
      for (int age = 0; age < depth; ++age) next -= weights[age] * older[age][i];
      point[i] = next;
    }
  });
}

}  // namespace cairn
