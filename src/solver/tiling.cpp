#include "solver/tiling.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>

#include "core/threads.hpp"

namespace cairn {
namespace {

constexpr int min_cell_contacts = 4096;

/// Enough for 16 threads. Smaller cells would break up the arrays that are in the contacts' order.
constexpr int max_cuts = 4;

/// The cuts halve a sample of the contacts.
constexpr int samples_per_cell = 256;

struct SplitPlane {
  int axis = 0;
  double place = 0;
};

/// Through the median, across the longest side of the points' box. The lower half comes first.
SplitPlane halve(std::span<Vec3> points) {
  Vec3 lower = points[0];
  Vec3 upper = points[0];
  for (const Vec3& point : points) {
    lower = componentwise_min(lower, point);
    upper = componentwise_max(upper, point);
  }
  const auto sides = (upper - lower).components;
  const auto axis = static_cast<int>(std::ranges::max_element(sides) - sides.begin());
  const auto middle = points.begin() + std::ssize(points) / 2;
  std::ranges::nth_element(points, middle, {}, [&](const Vec3& point) { return point[axis]; });
  return {axis, (*middle)[axis]};
}

/// A binary tree from index 1 on, in which the halves of i are 2 i and 2 i + 1.
std::vector<SplitPlane> cut_tree(int depth, std::span<const BodyIndexPair> contacts,
                                 const std::function<Vec3(int)>& centre_of) {
  std::vector<Vec3> samples(samples_per_cell << depth);
  for_each_index(std::ssize(samples), 2, [&](int s) {
    const BodyIndexPair& ends = contacts[s * contacts.size() / samples.size()];
    samples[s] = centre_of(s % 2 == 0 ? ends.first : ends.second);
  });
  std::vector<SplitPlane> tree(1 << depth);
  for (int level = 0; level < depth; ++level) {
    const std::size_t size = samples.size() >> level;
    for_each_index(1 << level, 2, [&](int i) {
      tree[(1 << level) + i] = halve(std::span(samples).subspan(i * size, size));
    });
  }
  return tree;
}

}  // namespace

int Tiling::part_of(BodyIndexPair ends) const {
  if (cuts_ == 0) return 0;
  const int cell = cells_[ends.first];
  return parts() - (cell >> std::bit_width(static_cast<unsigned>(cell ^ cells_[ends.second])));
}

void Tiling::assign(std::span<const BodyIndexPair> contacts, int bodies,
                    const std::function<Vec3(int)>& centre_of) {
  const auto count = static_cast<int>(contacts.size());
  cuts_ = 0;
  while (cuts_ < max_cuts && count >= min_cell_contacts * (2 << cuts_)) ++cuts_;
  order_.resize(count);
  if (cuts_ == 0) {
    std::iota(order_.begin(), order_.end(), 0);
    starts_ = {0, count};
    return;
  }

  const std::vector<SplitPlane> tree = cut_tree(cuts_, contacts, centre_of);
  cells_.resize(bodies);
  for_each_index(bodies, 2, [&](int body) {
    const Vec3 centre = centre_of(body);
    int node = 1;
    for (int level = 0; level < cuts_; ++level) {
      node = 2 * node + (centre[tree[node].axis] < tree[node].place ? 0 : 1);
    }
    cells_[body] = static_cast<std::uint8_t>(node);
  });
  std::vector<std::uint8_t> homes(count);
  for_each_index(count, 2,
                 [&](int c) { homes[c] = static_cast<std::uint8_t>(part_of(contacts[c])); });

  starts_.assign(parts() + 2, 0);
  for (const int part : homes) ++starts_[part + 2];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (int c = 0; c < count; ++c) order_[starts_[homes[c] + 1]++] = c;
  starts_.pop_back();
}

}  // namespace cairn
