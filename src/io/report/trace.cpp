#include "io/report/trace.hpp"

#include <cmath>

namespace cairn {
namespace {

/// About one for each pixel of a wide chart.
constexpr std::size_t max_runs = 800;

}  // namespace

void Trace::Extremes::include(const Extremes& later) {
  if (later.least.value < least.value) least = later.least;
  if (later.greatest.value > greatest.value) greatest = later.greatest;
}

void Trace::add(double time, double value) {
  if (!std::isfinite(time) || !std::isfinite(value)) return;
  last_ = {time, value};
  const Extremes one{last_, last_};
  if (empty()) {
    first_ = last_;
    all_ = one;
  }
  all_.include(one);
  sum_ += value;
  if (count_++ % run_length_ != 0) return runs_.back().include(one);
  if (runs_.size() == max_runs) {
    for (std::size_t r = 0; r < max_runs / 2; ++r) {
      runs_[r] = runs_[2 * r];
      runs_[r].include(runs_[2 * r + 1]);
    }
    runs_.resize(max_runs / 2);
    run_length_ *= 2;
  }
  runs_.push_back(one);
}

const Sample& Trace::peak() const {
  return -least().value > greatest().value ? least() : greatest();
}

std::vector<Sample> Trace::outline() const {
  if (empty()) return {};
  std::vector<Sample> samples{first_};
  const auto append = [&](const Sample& next) {
    if (next.time != samples.back().time || next.value != samples.back().value) {
      samples.push_back(next);
    }
  };
  for (const auto& [low, high] : runs_) {
    append(low.time <= high.time ? low : high);
    append(low.time <= high.time ? high : low);
  }
  append(last_);
  return samples;
}

}  // namespace cairn
