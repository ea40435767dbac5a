#pragma once

#include <numbers>

#include "dynamics/scenes.hpp"
#include "support/staged_scene.hpp"

namespace cairn {

inline constexpr double ball_radius = 0.05;
inline constexpr double ball_mass =
    1000 * 4 * std::numbers::pi / 3 * ball_radius * ball_radius * ball_radius;

/// Balls that stand well apart, each with its own gap to a floor, and fall at `speed`. h is 1 ms.
inline Model balls_over_floor(const std::vector<double>& gaps, double speed = 0) {
  Model model = empty_world();
  model.time.step = 1e-3;
  model.groups = {plane("floor")};
  for (int b = 0; b < std::ssize(gaps); ++b) {
    model.groups.push_back(ball("ball " + std::to_string(b), {1.0 * b, 0, ball_radius + gaps[b]}));
    model.groups.back().velocity = {0, 0, -speed};
  }
  return model;
}

/// The number of the ball that has this contact.
inline int ball_of(const ContactSet& set, int contact) {
  return static_cast<int>(set[contact].pair.first);
}

inline long long count_contacts(const Scene& scene) {
  return scene.ranks.count(scene.contacts.size());
}

}  // namespace cairn
