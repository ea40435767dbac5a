#include "constraint/impacts/curvature_correction.hpp"

#include "body/affine/affine_field.hpp"

namespace cairn {
namespace {

/// The radius of curvature of an ellipsoid's shape where its normal is n, along the unit tangent
/// t.
double curvature_radius(const Ellipsoid& ellipsoid, const Vec3& n, const Vec3& t) {
  const double extent = ellipsoid.extent(n);
  const double skew = dot(n, ellipsoid.spread * t) / extent;
  return (dot(t, ellipsoid.spread * t) - skew * skew) / extent;
}

}  // namespace

[[gnu::flatten]] std::optional<CurvatureCorrection> CurvatureCorrection::of(
    const Contact& contact, const World& world, const NodalField& velocities) {
  const Body& body = world.bodies.all()[contact.first_body];
  if (contact.geometry.gap <= body.collision_shape().flush_tolerance() ||
      !world.shape_rule_of(contact).normal_turns)
    return std::nullopt;

  const auto velocity_of = [&](const Body& of) {
    return AffineField::read(of.all_of(velocities.values())).vector;
  };
  const auto& first = std::get<Ellipsoid>(body.posed);
  Ellipsoid second;
  Vec3 velocity = velocity_of(body);
  if (contact.on_obstacle()) {
    const Obstacle& obstacle = world.obstacles[contact.obstacle()];
    second = obstacle.shape()->collision_shape().turned(obstacle.frame().shift,
                                                        obstacle.frame().rotation);
    velocity -= obstacle.velocity_at(second.centre);
  } else {
    const Body& other = world.bodies.all()[contact.second_body];
    second = std::get<Ellipsoid>(other.posed);
    velocity -= velocity_of(other);
  }

  const Vec3& normal = contact.geometry.normal;
  const Vec3 sideways = velocity - dot(velocity, normal) * normal;
  const Vec3 tangent = normalized(sideways);
  const double radius =
      curvature_radius(first, normal, tangent) + curvature_radius(second, normal, tangent);
  if (radius <= 0) return std::nullopt;
  CurvatureCorrection correction;
  correction.first_ = first;
  correction.second_ = second;
  correction.velocity_ = velocity;
  correction.sideways_ = sideways;
  correction.radius_ = radius;
  return correction;
}

void CurvatureCorrection::aim(ContactPoint& geometry, double duration) const {
  // The first root of  gap − closing · t + curving · t² / 2.
  const double closing = -dot(velocity_, geometry.normal);
  const double discriminant = closing * closing - 2 * curving() * geometry.gap;
  if (closing <= 0 || discriminant <= 0) return;
  const double time = 2 * geometry.gap / (closing + std::sqrt(discriminant));
  // A contact point whose normal hardly turns keeps its gap, which a rebound under gravity needs.
  if (time >= duration || time * norm(sideways_) < 1e-3 * radius_) return;

  const Vec3 normal = normalized(geometry.normal + time / radius_ * sideways_);
  const Vec3 first_arm = -(first_.spread * normal) / first_.extent(normal);
  geometry.first = affine_point(first_arm);
  geometry.second = affine_point(second_.spread * normal / second_.extent(normal));
  geometry.point = first_.centre + first_arm;
  geometry.normal = normal;
  geometry.gap = 0;
}

}  // namespace cairn
