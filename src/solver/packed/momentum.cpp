#include "solver/packed/momentum.hpp"

#include <algorithm>
#include <limits>

#include "core/chunks.hpp"

namespace cairn {
namespace {

/// Nesterov's β tends to 1, but then contacts that stick and slip in turn never settle.
constexpr double greatest_weight = 0.9;

/// A change above this multiple of the least so far cuts the age to this share.
constexpr double tolerated_growth = 1.3;
constexpr double remembered_share = 0.7;

/// That alone leaves β at about a half. Above this multiple the age stops growing, so β fades.
constexpr double runaway_growth = 4;

}  // namespace

void Momentum::begin(std::span<const Floats> point) {
  assign_chunks(point, last_);
  age_ = 0;
  least_change_ = std::numeric_limits<double>::infinity();
  note(least_change_);
}

void Momentum::carry(std::span<Floats> point, int first) {
  for_each_chunk(std::ssize(point) - first, least_chunk_bytes / sizeof(Floats),
                 [&](int begin, int end) {
                   for (int i = first + begin; i < first + end; ++i) point[i] = past(i, point[i]);
                 });
}

void Momentum::note(double change) {
  if (change > tolerated_growth * least_change_) age_ *= remembered_share;
  if (change <= runaway_growth * least_change_) ++age_;
  least_change_ = std::min(least_change_, change);
  weight_ = static_cast<float>(std::min(greatest_weight, age_ / (age_ + 3)));
}

}  // namespace cairn
