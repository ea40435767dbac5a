#include "constraint/impacts/rocking.hpp"

#include <algorithm>
#include <cmath>

#include "body/affine/affine_field.hpp"
#include "core/rotation.hpp"

namespace cairn {
namespace {

/// A contact rests if it moves at under this share of the speed of the impact, and an approach is
/// resolved if its speed changes by less in a step.
constexpr double slow_share = 0.25;

/// A solve leaves small impulses on open contacts. They are under this share of the mean load.
constexpr double idle_share = 0.02;

/// Whether a wave takes over two steps to cross one of the bodies. The steps then follow an impact
/// as it spreads, and a point that lands does not have the whole body behind it.
bool resolves_waves(const Contact& contact, const Bodies& bodies, double time_step) {
  bool resolves = false;
  contact.for_each_side([&](int index, const SurfacePoint& /*point*/, double /*sign*/) {
    const Prototype& prototype = *bodies.all()[index].prototype;
    const BodyProperties& own = prototype.properties();
    if (own.kinematics == Kinematics::rigid || prototype.is_supported()) return;
    const double speed = std::sqrt(own.material.young_modulus / own.material.density);
    resolves = resolves || 2 * time_step * speed < prototype.collision_shape().thickness();
  });
  return resolves;
}

/// The pair's bodies, taken as rigid. One with supports counts as fixed.
class RigidPair {
 public:
  RigidPair(const Contact& contact, const Bodies& bodies) {
    contact.for_each_side([&](int index, const SurfacePoint& /*point*/, double /*sign*/) {
      const Body& body = bodies.all()[index];
      if (body.prototype->is_supported() || contact.is_one_body()) return;
      const auto nodal = body.surface_of(bodies.positions());
      RigidMap frame;
      if (body.prototype->is_affine()) {
        const AffineField placing = AffineField::read(nodal);
        frame = {placing.matrix, placing.vector};
      } else {
        frame.rotation = bodies.rotations()[index];
        frame.shift = nodal[0] - frame.rotation * body.collision_shape().mesh().nodes[0];
      }
      frame.shift += bodies.cell().periods_in(contact.geometry.point - frame.shift);
      const MassProperties& inertia = body.prototype->inertia();
      sides_[count_++] = {1 / inertia.mass, frame.shift,
                          congruence(frame.rotation, inertia.inverse_inertia)};
    });
  }

  [[nodiscard]] bool moves() const { return count_ > 0; }

  /// The change of the relative velocity at `at`, for an impulse at `from`.
  [[nodiscard]] Mat3 compliance(const Vec3& at, const Vec3& from) const {
    Mat3 sum;
    for (const auto& [inverse_mass, centre, inverse_inertia] : std::span(sides_).first(count_)) {
      sum += Mat3::diagonal(inverse_mass) -
             cross_matrix(at - centre) * inverse_inertia * cross_matrix(from - centre);
    }
    return sum;
  }

 private:
  struct Side {
    double inverse_mass = 0;
    Vec3 centre{};
    Mat3 inverse_inertia{};
  };
  std::array<Side, 2> sides_{};
  int count_ = 0;
};

}  // namespace

std::optional<Rocking> Rocking::of(std::span<const Contact> contacts, std::span<const Past> pasts,
                                   const Bodies& bodies, double friction, double time_step) {
  double total = 0;
  double growth = 0;
  for (const Past& past : pasts) {
    total += past.load[2];
    growth += past.growth;
  }
  // A load that has just jumped was the preload of this very impact.
  if (growth > 0.2 * total) return std::nullopt;
  Rocking rocking;
  rocking.min_load_ = idle_share * total / static_cast<double>(pasts.size());
  double unrest = 0;
  Vec3 rest;  // where the resting contacts bear
  for (int c = 0; c < std::ssize(pasts); ++c) {
    const Past& past = pasts[c];
    if (past.load[2] > rocking.min_load_) {
      rocking.load_ += past.load[2];
      rest += past.load[2] * contacts[c].geometry.point;
      unrest = std::max(unrest, std::abs(past.parting));
    } else if (past.gap < -(1 + slow_share) * time_step * past.parting &&
               -past.parting > rocking.speed_) {
      rocking.speed_ = -past.parting;
      rocking.landing_ = c;
    }
  }
  if (rocking.load_ == 0 || unrest >= slow_share * rocking.speed_) return std::nullopt;
  rest = rest / rocking.load_;

  // The middle of the edge that lands. The far end of one that is a little askew lands soon after.
  const Vec3& normal = contacts[rocking.landing_].geometry.normal;
  BoundingBox edge;
  for (int c = 0; c < std::ssize(pasts); ++c) {
    if (pasts[c].load[2] > rocking.min_load_ && dot(contacts[c].geometry.normal, normal) < 0.9)
      return std::nullopt;
    if (-pasts[c].parting > 0.9 * rocking.speed_ && pasts[c].gap < 2 * time_step * rocking.speed_) {
      edge.include(contacts[c].geometry.point);
    }
  }
  const Vec3 pivot = edge.centre();
  const RigidPair pair(contacts.front(), bodies);
  if (!pair.moves() || resolves_waves(contacts.front(), bodies, time_step)) return std::nullopt;

  // The inertia at the pivot, which sticks if friction can hold it.
  const Mat3 at_pivot = pair.compliance(pivot, pivot);
  Mat3 inertia = inverse(at_pivot);
  if (norm(cross(normal, inertia * normal)) > friction * dot(normal, inertia * normal)) {
    inertia = 1 / dot(normal, at_pivot * normal) * outer(normal, normal);
  }
  const Vec3 impulse = rocking.speed_ * (inertia * normal);
  const Vec3 coupling = pair.compliance(pivot, rest) * normal;
  rocking.lift_ = dot(coupling, impulse);
  if (rocking.lift_ <= 0) return std::nullopt;
  rocking.loss_ = rocking.speed_ * dot(normal, impulse) / 2;
  rocking.compliance_ =
      dot(normal, pair.compliance(rest, rest) * normal) - dot(coupling, inertia * coupling);
  rocking.closing_ = pasts[rocking.landing_].gap / time_step;
  return rocking;
}

bool Rocking::confirm(double gain) {
  lead_ = std::max(0.0, 0.5 + closing_ / (speed_ - gain / 2));
  return std::abs(gain) < slow_share * speed_ && closing_ < speed_ - gain;
}

Vec3 Rocking::preload(const Past& past, double restitution) const {
  if (past.load[2] <= min_load_) return {};
  // The root p of  p · lift + p² · compliance / 2 = e² · loss.
  const double returned = restitution * restitution * loss_;
  const double push =
      2 * returned / (lift_ + std::sqrt(lift_ * lift_ + 2 * compliance_ * returned));
  return lead_ * past.load + Vec3{0, 0, push * past.load[2] / load_};
}

}  // namespace cairn
