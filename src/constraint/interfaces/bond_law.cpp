#include "constraint/interfaces/bond_law.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "solver/friction_law.hpp"

namespace cairn {
namespace {

/// A cone that is much flatter or steeper than its slope of 1 is hard to solve for.
constexpr double min_slope = 0.05;
/// A converged solve may end this share of a limit short of it.
constexpr double limit_share = 1e-3;

struct Strength {
  double tension = 0;
  double cohesion = 0;
  double friction = 0;

  Strength(const ContactLaw& pair, double damage) {
    const InterfaceSettings& given = pair.interface;
    const double whole =
        given.shear_strength.value_or(pair.peak_friction * given.tensile_strength.value_or(0));
    tension = (1 - damage) * std::max(given.tensile_strength.value_or(0), min_slope * whole);
    cohesion = (1 - damage) * whole;
    friction = std::lerp(pair.peak_friction, pair.friction, damage);
  }

  [[nodiscard]] double shear_at(double pressure) const {
    if (pressure >= 0) return cohesion + friction * pressure;
    return tension > 0 ? cohesion * std::max(0.0, 1 + pressure / tension) : 0;
  }
};

/// ‖τ‖ ≤ slope (σ + apex)
struct Cone {
  double slope = 0;
  double apex = 0;

  Cone(const Strength& strength, double pressure)
      : slope(strength.friction), apex(strength.tension) {
    if (apex == 0) return;
    if (pressure > 0 && slope >= min_slope && strength.cohesion >= slope * apex) {
      apex = strength.cohesion / slope;
    } else {
      slope = strength.shear_at(std::max(pressure, 0.0)) / (apex + std::max(pressure, 0.0));
    }
  }

  [[nodiscard]] bool is_torn(const Vec3& stress) const {
    return stress[2] <= -(1 - limit_share) * apex;
  }
  [[nodiscard]] bool slips(const Vec3& stress) const {
    return tangential_norm(stress) >=
           slope * ((1 - limit_share) * (stress[2] + apex) - limit_share * apex);
  }
};

bool is_pulled_open(const BondState& state) {
  return state.crack > 0 && state.pressure < 0 && state.damage < 1;
}

}  // namespace

ContactLaw law_of_bond(const ContactLaw& pair, double area, const BondState& state) {
  if (pair.is_tied) return {.friction = 1, .is_tied = true};
  const InterfaceSettings& given = pair.interface;
  const Strength strength(pair, state.damage);
  const Cone cone(strength, state.pressure);
  const double compliance =
      (given.normal_stiffness ? 1 / *given.normal_stiffness : 0) +
      (is_pulled_open(state) && strength.tension > 0 ? state.crack / strength.tension : 0);
  return {.friction = cone.slope,
          .cohesion = area * cone.apex,
          .stiffness = compliance > 0 ? area / compliance : 0,
          .shear_stiffness = area * given.shear_stiffness.value_or(0),
          .crushing_force = area * given.compressive_strength.value_or(0)};
}

double misfit_of_bond(const ContactLaw& pair, const BondState& state, const Vec3& stress) {
  const Strength strength(pair, state.damage);
  if (strength.tension == 0) return 0;
  const double pressure = stress[2];
  const double excess = tangential_norm(stress) - strength.shear_at(pressure);
  const bool slips = Cone(strength, state.pressure).slips(stress);
  const bool has_turned = state.crack > 0 && (pressure < 0) != (state.pressure < 0);
  const Strength whole(pair, 0);
  return std::max({slips ? std::abs(excess) : excess, -pressure - strength.tension,
                   has_turned ? std::abs(pressure) : 0}) /
         (whole.tension + whole.shear_at(std::max(pressure, 0.0)));
}

BondState softened(const ContactLaw& pair, BondState state, const Vec3& stress, const Vec3& yield,
                   double noise) {
  const Cone cone(Strength(pair, state.damage), state.pressure);
  const Strength whole(pair, 0);
  const double peak = whole.cohesion + std::max(0.0, (whole.friction - pair.friction) * stress[2]);
  const double reached =
      (is_pulled_open(state) ? state.crack : 0) + (cone.is_torn(stress) ? yield[2] : 0);
  const double opening = whole.tension > 0 ? std::max(0.0, reached - state.crack) : 0;
  const double slip = peak > 0 && cone.slips(stress) ? tangential_norm(yield) : 0;
  state.pressure = stress[2];
  const double motion = std::hypot(opening, slip);
  if (state.damage >= 1 || motion == 0) return state;

  // The stress falls in a straight line, over a length that gives the energy. Mixed modes mix
  // those.
  const auto length_of = [&](double part, const std::optional<double>& energy, double strength) {
    return part > 0 ? std::pow(part / motion, 2) * 2 * energy.value_or(0) / strength : 0;
  };
  const double length = length_of(opening, pair.interface.mode_i_energy, whole.tension) +
                        length_of(slip, pair.interface.mode_ii_energy, peak);
  if (length < noise && motion < noise) return state;
  state.damage = motion >= (1 - state.damage) * length ? 1 : state.damage + motion / length;
  state.crack += opening;
  return state;
}

bool has_strength(const ContactLaw& pair) { return pair.is_tied || Strength(pair, 0).tension > 0; }

double widest_opening(const ContactLaw& pair) {
  const double tension = Strength(pair, 0).tension;
  if (tension == 0) return 0;
  const InterfaceSettings& given = pair.interface;
  return std::max(2 * given.mode_i_energy.value_or(0) / tension,
                  given.normal_stiffness ? tension / *given.normal_stiffness : 0);
}

ContactLaw features_of_bonds(const ContactLaw& pair) {
  constexpr double slight = std::numeric_limits<double>::min();
  const InterfaceSettings& given = pair.interface;
  const bool stretches = given.normal_stiffness || given.mode_i_energy || given.mode_ii_energy;
  return {.cohesion = has_strength(pair) ? slight : 0,
          .stiffness = stretches ? std::sqrt(slight) : 0,
          .shear_stiffness = given.shear_stiffness ? slight : 0,
          .crushing_force = given.compressive_strength ? slight : 0};
}

}  // namespace cairn
