#include "setup/pour_places.hpp"

#include <algorithm>
#include <cmath>

#include "core/scramble.hpp"

namespace cairn {

long long PourPlaces::first_cell(long long place) const {
  // ⌊place · cells / count⌋, whose product alone would overflow
  const long long cells = cells_.lattice.size();
  return place * (cells / count_) + place * (cells % count_) / count_;
}

long long PourPlaces::place_of(const std::array<long long, 3>& cell) const {
  const auto& count = cells_.lattice.count;
  const long long index = cell[0] + count[0] * (cell[1] + count[1] * cell[2]);
  const double share = static_cast<double>(index) / static_cast<double>(cells_.lattice.size());
  auto place = static_cast<long long>(share * static_cast<double>(count_));
  while (first_cell(place) > index) --place;
  while (first_cell(place + 1) <= index) ++place;
  return place;
}

BoundingBox PourPlaces::operator[](long long place) const {
  const std::uint64_t key = scramble(key_, place);
  const long long first = first_cell(place);
  const auto within = static_cast<long long>(scramble(key, 3) % (first_cell(place + 1) - first));
  const Vec3 offset = cells_.lattice.offset(first + within);
  Vec3 lower = cells_.box.lower;
  for (int k = 0; k < 3; ++k) {
    const int axis = cells_.axes[k];
    const double play = cells_.lattice.spacing[k] - cells_.size[axis];
    lower[axis] += offset[k] + scrambled_share(key, k) * play;
  }
  return {lower, lower + cells_.size};
}

void PourPlaces::for_each_overlap(
    const BoundingBox& region,
    const std::function<void(long long, const BoundingBox&)>& visit) const {
  if (!region.overlaps(cells_.box)) return;
  const auto cell_at = [&](const Vec3& point, double rounding) {
    std::array<long long, 3> cell{};
    for (int k = 0; k < 3; ++k) {
      const double along = (point - cells_.box.lower)[cells_.axes[k]] / cells_.lattice.spacing[k];
      cell[k] =
          static_cast<long long>(std::clamp(along + rounding, 0.0, cells_.lattice.count[k] - 1.0));
    }
    return cell;
  };
  const auto low = cell_at(region.lower, -1e-6);
  const auto high = cell_at(region.upper, 1e-6);

  long long next = 0;
  const auto visit_between = [&](const auto& from, const auto& to) {
    const long long last = place_of(to);
    for (next = std::max(next, place_of(from)); next <= last; ++next) {
      if (const BoundingBox box = (*this)[next]; box.overlaps(region)) visit(next, box);
    }
  };
  const long long rows = (high[1] - low[1] + 1) * (high[2] - low[2] + 1);
  if (rows > place_of(high) - place_of(low)) return visit_between(low, high);
  for (long long k = low[2]; k <= high[2]; ++k) {
    for (long long j = low[1]; j <= high[1]; ++j) {
      visit_between(std::array{low[0], j, k}, std::array{high[0], j, k});
    }
  }
}

}  // namespace cairn
