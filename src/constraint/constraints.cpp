#include "constraint/constraints.hpp"

#include <algorithm>

namespace cairn {
namespace {

/// An overlap is pushed out at no more than this share of the speed at which the contact would
/// close. That stops the solver's errors from adding up, and is too slow to throw a body.
constexpr double push_share = 0.01;

/// A separation moves a contact by at most this share of an edge, so that H still holds.
constexpr double longest_separation = 0.05;

}  // namespace

Constraints::Constraints(Bodies& bodies, std::span<const Obstacle> obstacles, GhostExchange& ghosts,
                         const ContactSettings& settings, double time_step,
                         const Communicator& ranks)
    : bodies_(bodies),
      obstacles_(obstacles),
      ghosts_(ghosts),
      friction_(settings.friction),
      time_step_(time_step),
      search_(bodies, obstacles, ghosts, settings.flush_tolerance, ranks),
      delassus_(Response::elastic, rows_, bodies, ghosts, ranks),
      rigid_delassus_(Response::rigid, rows_, bodies, ghosts, ranks) {}

void Constraints::update(const Vec3& gravity) {
  for (int c = 0; c < rows_.size(); ++c) histories_[c].push(impulse_in_space(c));
  warm_start_.remember(contacts_, histories_);

  search_.find(gravity, time_step_, contacts_);
  rows_.assign(contacts_, bodies_);
  ghosts_.select_nodes(rows_.used_nodes(bodies_.node_count()));
  delassus_.update(contacts_);

  histories_.resize(contacts_.size());
  warm_start_.recall(contacts_, histories_);
  impulses_.resize(contacts_.size());
  forecast_.resize(contacts_.size());
  for (int c = 0; c < rows_.size(); ++c) {
    impulses_[c] = rows_.frame(c) * histories_[c].last();
    forecast_[c] = rows_.frame(c) * histories_[c].forecast();
  }
}

ContactProblem Constraints::problem() {
  frictions_.assign(contacts_.size(), friction_);
  free_velocity_.resize(contacts_.size());
  kept_overlap_.resize(contacts_.size());
  delassus_.relative_velocities(bodies_.free_velocities(), free_velocity_);
  for (int c = 0; c < rows_.size(); ++c) {
    const Contact& contact = contacts_[c];
    Vec3& free = free_velocity_[c];
    if (contact.on_obstacle()) {
      free -= rows_.frame(c) * obstacles_[contact.obstacle()].velocity_at(contact.touch.point);
    }
    const double longest_push = time_step_ * push_share * std::max(0.0, -free[2]);
    const double gap = std::max(contact.touch.gap, -longest_push);
    kept_overlap_[c] = gap - contact.touch.gap;
    free[2] += gap / time_step_;
  }
  return {delassus_, free_velocity_, frictions_};
}

bool Constraints::has_deep_overlap() const {
  return std::ranges::any_of(contacts_, [&](const Contact& contact) {
    const auto flush = [&](int body) {
      return bodies_.all()[body].prototype->surface().flush_tolerance;
    };
    const int other = contact.on_obstacle() ? contact.first_body : contact.second_body;
    return -contact.touch.gap > std::min(flush(contact.first_body), flush(other)) / 4;
  });
}

ContactProblem Constraints::separation_problem(std::span<const Vec3> velocities) {
  std::ranges::fill(frictions_, 0.0);
  for (int c = 0; c < rows_.size(); ++c) {
    const double next_gap = time_step_ * velocities[c][2] - kept_overlap_[c];
    const double deepest = -longest_separation * contacts_[c].touch.size;
    free_velocity_[c] = {0, 0, std::max(next_gap, deepest) / time_step_};
  }
  rigid_delassus_.update(contacts_);
  return {rigid_delassus_, free_velocity_, frictions_};
}

}  // namespace cairn
