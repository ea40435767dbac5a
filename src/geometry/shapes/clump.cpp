#include "geometry/shapes/clump.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace cairn {
namespace {

/// These give the volume and the moments to about 1e-5.
constexpr int ray_count = 20000;

/// They are spread evenly, on Fibonacci's spiral, and in opposite pairs.
Vec3 ray_of(int index) {
  const int turn = index / 2;
  const double height = (2.0 * turn + 1) / ray_count;
  const double angle = 2 * std::numbers::pi * std::numbers::phi * turn;
  const double radius = std::sqrt(1 - height * height);
  return (index % 2 == 0 ? 1 : -1) *
         Vec3{radius * std::cos(angle), radius * std::sin(angle), height};
}

/// A point counts for the part in which its power, ‖x − centre‖² − radius², is least. So this is
/// the stretch of a ray from a part's centre that is its own. It may be empty.
std::pair<double, double> own_stretch(std::span<const Clump::Part> parts, int own,
                                      const Vec3& ray) {
  double from = 0;
  double to = parts[own].radius;
  for (int other = 0; other < std::ssize(parts); ++other) {
    const Vec3 way = parts[other].centre - parts[own].centre;
    const double room = squared_norm(way) + (parts[own].radius - parts[other].radius) *
                                                (parts[own].radius + parts[other].radius);
    const double rate = 2 * dot(ray, way);
    if (rate > 0) to = std::min(to, room / rate);
    if (rate < 0) from = std::max(from, room / rate);
    if (rate == 0 && (room < 0 || (room == 0 && other < own))) return {};
  }
  return {from, std::max(from, to)};
}

}  // namespace

Clump::Clump(std::span<const Vec3> centres, std::span<const double> radii) {
  for (std::size_t p = 0; p < centres.size(); ++p) parts.push_back({centres[p], radii[p]});
  constexpr double solid_angle = 4 * std::numbers::pi / ray_count;
  Vec3 moment;  // about the first centre, as is the second moment for now
  for (int r = 0; r < ray_count; ++r) {
    const Vec3 ray = ray_of(r);
    for (int p = 0; p < std::ssize(parts); ++p) {
      const auto stretch = own_stretch(parts, p, ray);
      const auto integral = [&](int power) {
        return solid_angle * (std::pow(stretch.second, power) - std::pow(stretch.first, power)) /
               power;
      };
      const Vec3 arm = centres[p] - centres[0];
      volume += integral(3);
      moment += integral(3) * arm + integral(4) * ray;
      second_moment += integral(3) * outer(arm, arm) + integral(5) * outer(ray, ray) +
                       2 * integral(4) * symmetric_part(outer(arm, ray));
    }
  }
  centre = centres[0] + moment / volume;
  second_moment = second_moment - outer(moment, moment / volume);
}

void Clump::transform(double scale, const Vec3& shift) {
  for (Part& part : parts) part = {scale * part.centre + shift, scale * part.radius};
  volume *= std::pow(scale, 3);
  centre = scale * centre + shift;
  second_moment = std::pow(scale, 5) * second_moment;
}

}  // namespace cairn
