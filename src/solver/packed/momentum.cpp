#include "solver/packed/momentum.hpp"

#include <algorithm>
#include <limits>

#include "core/chunks.hpp"

namespace cairn {
namespace {

constexpr int least_chunk_registers = least_chunk_bytes / sizeof(Floats);

/// Nesterov's β tends to 1, but then contacts that stick and slip in turn never settle.
constexpr double first_cap = 0.9;

/// A change above this multiple of the least so far cuts the age to this share.
constexpr double tolerated_growth = 1.3;
constexpr double remembered_share = 0.7;

/// That alone leaves β at about a half, where an overshoot may never die out. So the cap decays
/// meanwhile, and is cut on a runaway. It grows back with each new least.
constexpr double cap_decay = 0.98;
constexpr double runaway_growth = 4;
constexpr double cap_recovery = 0.02;

}  // namespace

void Momentum::begin(int unknowns, int followers) {
  leads_.resize(unknowns);
  last_followers_.resize(followers);
  fill_chunks(leads_, Floats{});
  fill_chunks(last_followers_, Floats{});
  cap_ = first_cap;
  age_ = 0;
  least_change_ = std::numeric_limits<double>::infinity();
  note(least_change_);
}

void Momentum::carry(std::span<Floats> followers) {
  for_each_chunk(std::ssize(followers), least_chunk_registers, [&](int begin, int end) {
    const float weight = weight_;
    for (int i = begin; i < end; ++i) {
      const Floats value = followers[i];
      followers[i] = value + weight * (value - last_followers_[i]);
      last_followers_[i] = value;
    }
  });
}

void Momentum::note(double change) {
  if (change > tolerated_growth * least_change_) {
    age_ *= remembered_share;
    cap_ *= cap_decay;
  }
  if (change > runaway_growth * least_change_) cap_ = remembered_share * weight_;
  if (change < least_change_) cap_ = std::min(first_cap, cap_ + cap_recovery);
  least_change_ = std::min(least_change_, change);
  ++age_;
  weight_ = static_cast<float>(std::min(cap_, age_ / (age_ + 3)));
}

void Momentum::end(std::span<Floats> unknowns) const {
  for_each_chunk(std::ssize(unknowns), least_chunk_registers, [&](int begin, int end) {
    for (int i = begin; i < end; ++i) unknowns[i] -= leads_[i];
  });
}

}  // namespace cairn
