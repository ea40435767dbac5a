// The part of Constraints that is for overlaps at the start: interference fits, and those that are
// ignored.

#include <algorithm>

#include "constraint/common_points.hpp"
#include "constraint/constraints.hpp"
#include "solver/friction_law.hpp"

namespace cairn {
namespace {

/// The mean error of the normals of a fit's meshes is well below this angle.
constexpr double fit_stiction = 1e-3;

}  // namespace

void Constraints::pose_start(std::span<const double> gaps) {
  find_last_velocities();
  free_velocity_.resize(contacts_.size());
  frictions_.resize(contacts_.size());
  compliances_.resize(contacts_.size());
  add_extra_rows();
  drop_laws();
  for (int c = 0; c < rows_.size(); ++c) free_velocity_[c][2] = gaps[c] / time_step_;
  compliances_.resize(free_velocity_.size());
  rigid_delassus_.update(contacts_);
}

ContactProblem Constraints::starting_problem(std::span<const double> softness) {
  for (int c = 0; c < rows_.size(); ++c) {
    compliances_[c] = {0, 0, softness[c] * rigid_delassus_.diagonal()[c][2][2]};
  }
  if (joints_.any()) {
    ContactProblem posed = problem_with(rigid_delassus_);
    posed.bonds.reset();
    return posed;
  }
  compliant_delassus_.assign(rigid_delassus_, compliances_);
  return {compliant_delassus_, free_velocity_, frictions_};
}

void Constraints::share_points_of_fits() {
  lever_terms_.clear();
  if (!offsets_.any()) return;
  for_each_pair(contacts_, [&](int begin, int end) {
    const Contact& lead = contacts_[begin];
    const auto is_free = [&](int body) { return !bodies_.all()[body].prototype->is_supported(); };
    if (offsets_.has(begin) && !lead.on_obstacle() && is_free(lead.first_body) &&
        is_free(lead.second_body)) {
      share_points(std::span(contacts_).subspan(begin, end - begin), bodies_,
                   lever_terms_.emplace_back());
    }
  });
}

/// Without friction, the least error in a mesh's normals would squeeze a shaft out of its hub. So a
/// fit that is at rest sticks, up to a slight friction. One that slides gets none of that.
void Constraints::hold_resting_fits() {
  if (!offsets_.any() || !may_stick_) return;
  for_each_pair(contacts_, [&](int begin, int end) {
    const Contact& lead = contacts_[begin];
    const bool is_on_plane = lead.on_obstacle() && obstacles_[lead.obstacle()].shape() == nullptr;
    if (frictions_[begin] >= fit_stiction || is_on_plane || !offsets_.is_strained(begin, end))
      return;
    double impulse = 0;
    double slip = 0;
    for (int c = begin; c < end; ++c) {
      impulse += impulses_[c][2];
      slip += tangential_norm(last_velocities_[c]) / (end - begin);
    }
    double inverse_mass = 0;
    lead.for_each_side([&](int body, const SurfacePoint& /*point*/, double /*sign*/) {
      inverse_mass += 1 / bodies_.all()[body].prototype->inertia().mass;
    });
    if (slip > fit_stiction * impulse * inverse_mass) return;
    std::fill(frictions_.begin() + begin, frictions_.begin() + end, fit_stiction);
  });
}

}  // namespace cairn
