// The part of Constraints that depends on the velocities before the step: rebounds, rocking, and
// keeping the laws from doing positive work.

#include <algorithm>
#include <array>
#include <cmath>

#include "constraint/constraints.hpp"
#include "constraint/impacts/rebound.hpp"
#include "constraint/impacts/rocking.hpp"
#include "core/chunks.hpp"

namespace cairn {
namespace {

/// Pairs may gain this share of what the others lose, as each does when its slip turns round.
constexpr double tolerated_share_of_loss = 0.05;
/// And this share of Σ |R · B|, which is ten times what the default tolerance leaves in doubt.
constexpr double tolerated_share_of_scale = 1e-3;

template <class Array>
auto run_of(const Array& all, int begin, int end) {
  return std::span(all).subspan(begin, end - begin);
}

}  // namespace

bool Constraints::may_gain() const {
  return bodies_.kinds().deform() || laws_.greatest().restitution > 0;
}

void Constraints::find_last_velocities() {
  const bool has_facets = bodies_.kinds().has_facets;
  last_velocities_.clear();
  arcs_.resize(has_facets ? contacts_.size() : 0);
  if (has_facets) delassus_.relative_velocities(bodies_.arcs(), arcs_);
  if (!may_gain() && !has_facets && laws_.greatest().stiffness == 0) return;
  last_velocities_.resize(contacts_.size());
  delassus_.relative_velocities(bodies_.velocities(), last_velocities_);
  for (int c = 0; c < rows_.size() && contacts_[c].on_obstacle(); ++c) {
    const Obstacle& obstacle = obstacles_[contacts_[c].obstacle()];
    if (!obstacle.moves()) continue;
    // With the velocity that B takes for the end of the step, this has the obstacle's true mean.
    const Vec3& x = contacts_[c].geometry.point;
    last_velocities_[c] -=
        rows_.frame(c) * (2 * obstacle.mean_velocity_at(x) - obstacle.velocity_at(x));
  }
}

double Constraints::approach_speed(int contact) const {
  if (!penalties_.empty()) return -penalties_[contact].velocity;
  // Without them the bodies are rigid, and their free velocity is all but the same.
  return last_velocities_.empty() ? allowances_[contact] / time_step_ - free_velocity_[contact][2]
                                  : -last_velocities_[contact][2];
}

/// An impact may stop the spin, and the corner would then sink in by the arc that it was to follow.
/// One that pivots starts the step at the speed of its arc, and needs all of it to stay in place.
double Constraints::doubtful_arc(int contact) const {
  const double arc = arc_of(contact);
  const Locus locus = contacts_[contact].geometry.locus;
  if (locus == Locus::tangency) return arc;
  const bool is_slight = time_step_ * arc <= 1e-6 * contacts_[contact].geometry.size;
  if (locus == Locus::on_curve || is_slight) return 0;
  return std::max(0.0, arc - std::max(0.0, last_velocities_[contact][2]) -
                           flush_tolerance_of(contacts_[contact]) / (2 * time_step_));
}

std::vector<Rocking::Past> Constraints::rocking_pasts() const {
  std::vector<Rocking::Past> pasts(bodies_.kinds().has_facets ? contacts_.size() : 0);
  for_each_index(std::ssize(pasts), min_threaded_contacts, [&](int c) {
    const auto& [last, before, oldest] = histories_[c].impulses;
    const Vec3 load = last == Vec3{} && before == Vec3{}
                          ? Vec3{}
                          : 0.5 * (impulses_[c] + rows_.frame(c) * before);
    pasts[c] = {load, dot(last - oldest, contacts_[c].geometry.normal), elastic_gap(c),
                last_velocities_[c][2]};
  });
  return pasts;
}

std::vector<std::pair<int, Rocking>> Constraints::find_rockings(
    std::span<const Rocking::Past> pasts) const {
  std::vector<std::pair<int, Rocking>> rockings;
  if (pasts.empty()) return rockings;
  for_each_pair(contacts_, [&](int begin, int end) {
    const ContactLaw& law = law_of(contacts_[begin]);
    if (end - begin < 2 || law.indents() ||
        std::ranges::count(run_of(bonded_, begin, end), 1) > 0 ||
        bodies_.all()[contacts_[begin].first_body].collision_shape().is_round())
      return;
    if (const auto rocking = Rocking::of(run_of(contacts_, begin, end), run_of(pasts, begin, end),
                                         bodies_, law.friction, time_step_)) {
      rockings.emplace_back(begin, *rocking);
    }
  });
  return rockings;
}

void Constraints::add_impacts(double gravity) {
  const std::vector<Rocking::Past> pasts = rocking_pasts();
  std::vector<std::pair<int, Rocking>> rockings = find_rockings(pasts);
  const bool may_rock = bodies_.kinds().has_facets && delassus_.ranks().any(!rockings.empty());
  const bool may_rebound = laws_.greatest().restitution > 0;
  has_preloads_ = false;
  preloads_.clear();
  if (!may_rock && !may_rebound) return;

  // Last step's impulses tell a partner that is held up from one that falls too.
  std::vector<Vec3> held(contacts_.size());
  delassus_.multiply(impulses_, held);
  const auto gain = [&](int c) {
    return free_velocity_[c][2] - arc_of(c) + held[c][2] - last_velocities_[c][2];
  };
  auto confirmed = rockings.begin();
  for (auto& [begin, rocking] : rockings) {
    if (rocking.confirm(gain(begin + rocking.landing()))) *confirmed++ = {begin, rocking};
  }
  rockings.erase(confirmed, rockings.end());
  has_preloads_ = may_rock && delassus_.ranks().any(!rockings.empty());
  preloads_.resize(has_preloads_ ? contacts_.size() : 0);
  auto rocking = rockings.begin();
  for_each_pair(contacts_, [&](int begin, int end) {
    const double restitution = law_of(contacts_[begin]).restitution;
    if (rocking != rockings.end() && rocking->first == begin) {
      for (int c = begin; c < end; ++c)
        preloads_[c] = rocking->second.preload(pasts[c], restitution);
      ++rocking;
    } else if (restitution > 0) {
      const bool rests =
          !pasts.empty() && std::ranges::any_of(run_of(histories_, begin, end), [](auto& past) {
            return past.impulses[0] != Vec3{} && past.impulses[1] != Vec3{};
          });
      for (int c = begin; c < end; ++c) add_rebound(c, gain(c), gravity, rests);
    }
  });
}

/// `gain` is the change of its velocity in the step, if nothing strikes it.
void Constraints::add_rebound(int contact, double gain, double gravity, bool rests) {
  const double h = time_step_;
  const Contact& own = contacts_[contact];
  // The second step of a rocking impact finishes what the first began.
  if (bonded_[contact] != 0 || (rests && impulses_[contact][2] > 0)) return;
  const double gap = counted_gap(contact);
  const double parting =
      rests ? last_velocities_[contact][2] + gain + arc_of(contact) : free_velocity_[contact][2];
  if (std::max(allowances_[contact], 0.0) + h * parting >= 0) {
    // Another impact may still close it. To stop it at its gap would lose the rebound, and with it
    // most of the energy of a gas of grains. So a round body may overlap another, or a plane, for
    // one step, and rebound in the next.
    const auto is_round = [&](int body) {
      return bodies_.all()[body].collision_shape().is_round();
    };
    if (gap > flush_tolerance_of(own) && is_round(own.first_body) &&
        (own.on_obstacle() ? obstacles_[own.obstacle()].shape() == nullptr
                           : is_round(own.second_body))) {
      allowances_[contact] += own.geometry.size;
    }
    return;
  }
  const Approach approach{gap, last_velocities_[contact][2], std::clamp(gain / h, -gravity, 0.0)};
  // A slower rebound would be over within two steps, so the body stays and comes to rest.
  if (const auto velocity = rebound_velocity(approach, law_of(own).restitution, h, h * gravity)) {
    // B holds the mean velocities along the arcs, where Newton's law takes the tangents.
    allowances_[contact] = -h * (*velocity + arc_of(contact));
  }
}

Vec3 Constraints::lag_of(int contact) const {
  Vec3 lag = last_velocities_[contact] - (arcs_.empty() ? Vec3{} : arcs_[contact]);
  lag[2] -= allowances_[contact] / time_step_;
  if (law_of(contacts_[contact]).shear_stiffness > 0 && has_forecast_) {
    // The spring gives back what it stored, so only the slip counts.
    const auto& [last, before, oldest] = histories_[contact].impulses;
    const Vec3 change = rows_.frame(contact) * (last - before);
    for (int i = 0; i < 2; ++i) lag[i] += compliances_[contact][i] * change[i];
  }
  if (acts_on_mean_[contact] != 0) lag[0] = lag[1] = 0;
  return lag;
}

std::array<double, 2> Constraints::works_of(int contact, std::span<const Vec3> velocities) const {
  const Vec3& impulse = impulses_[contact];
  if (impulse == Vec3{}) return {};
  const Vec3 sum = velocities[contact] + lag_of(contact);
  double friction = impulse[0] * sum[0] + impulse[1] * sum[1];
  if (const int row = couple_row(contact); row >= 0 && acts_on_mean_[contact] == 0) {
    friction += dot(impulses_[row], velocities[row] + last_velocities_[row]);
  }
  if (may_push(contact)) return {friction, 0};
  // The gentle push on an overlap, in this step and the last, is no gain.
  const double normal = impulse[2] * sum[2];
  const double push = 2 * std::abs(impulse[2] * creep_of(contact)) / time_step_;
  return {friction, std::min(normal, std::max(0.0, normal - push))};
}

/// A spring gives back what it stored, and an interference is a load.
bool Constraints::may_push(int contact) const {
  return law_of(contacts_[contact]).stiffness > 0 || offsets_.mean_take_up(contact) > 0;
}

void Constraints::act_on_mean(int contact, std::span<const Vec3> velocities, bool is_last) {
  const auto [friction, normal] = works_of(contact, velocities);
  const Vec3 lag = lag_of(contact);
  if ((friction > 0 || is_last) && acts_on_mean_[contact] == 0) {
    acts_on_mean_[contact] = 1;
    free_velocity_[contact] += {lag[0], lag[1], 0};
    if (const int row = couple_row(contact); row >= 0) free_velocity_[row] += last_velocities_[row];
  }
  if (normal > 0 || (is_last && lag[2] > 0 && !may_push(contact))) {
    free_velocity_[contact][2] += lag[2];
    allowances_[contact] += time_step_ * lag[2];
  }
}

/// A step changes the energy by R · (U⁻ + U⁺) / 2, but the laws bind R to U⁺ alone, which is what
/// lets a contact come to rest. Where a stiff mode rings, U⁻ may be the greater and point the other
/// way. A law on the mean (Acary, "Energy conservation and dissipation properties of
/// time-integration methods for nonsmooth elastodynamics with contact") only dissipates, but would
/// keep every stuck contact trembling. So it is taken where it is needed, and nowhere else.
bool Constraints::forbid_gains(std::span<const Vec3> velocities, bool is_last) {
  if (!may_gain()) return false;
  const auto is_rocking = [&](int begin, int end) {
    return has_preloads_ && std::any_of(&preloads_[begin], &preloads_[begin] + (end - begin),
                                        [](const Vec3& preload) { return preload != Vec3{}; });
  };

  std::vector<std::pair<int, int>> gainers;
  std::array<double, 2> sums{};  // the gains, and what is tolerated
  for_each_pair(contacts_, [&](int begin, int end) {
    double work = 0;
    double scale = 0;
    for (int c = begin; c < end; ++c) {
      const auto [friction, normal] = works_of(c, velocities);
      work += friction + (law_of(contacts_[c]).has_springs() ? std::max(normal, 0.0) : normal);
      scale += std::abs(dot(impulses_[c], free_velocity_[c]));
    }
    sums[1] += tolerated_share_of_scale * scale + tolerated_share_of_loss * std::max(0.0, -work);
    if (work <= tolerated_share_of_scale * scale || is_rocking(begin, end)) return;
    sums[0] += work;
    gainers.emplace_back(begin, end);
  });
  delassus_.ranks().sum_each(sums);
  if (sums[0] <= sums[1]) return false;

  for (const auto& [begin, end] : gainers) {
    for (int c = begin; c < end; ++c) act_on_mean(c, velocities, is_last);
  }
  return true;
}

}  // namespace cairn
