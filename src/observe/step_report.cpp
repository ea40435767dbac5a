#include "observe/step_report.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.hpp"

namespace cairn {

StepReport report_step(const Scene& scene, const SolveReport& solve) {
  const bool finite = std::ranges::all_of(
      scene.bodies.positions(), [](const Vec3& x) { return std::isfinite(squared_norm(x)); });
  const bool crushed = std::ranges::any_of(scene.bodies.owned(), [&](const Body& body) {
    return body.prototype->properties().kinematics == Kinematics::pseudo_rigid &&
           determinant(AffineField::read(body.all_of(scene.bodies.positions())).matrix) <= 0;
  });
  std::array counts{finite ? 0.0 : 1.0, crushed ? 1.0 : 0.0,
                    static_cast<double>(scene.contacts.size()),
                    scene.contacts.has_forced_overlap ? 1.0 : 0.0};
  scene.ranks.sum_each(counts);
  const auto [ranks_not_finite, ranks_crushed, contacts, ranks_forced] = counts;
  if (ranks_not_finite > 0 || !std::isfinite(solve.merit)) {
    throw RunError(fmt::format(
        "the motion is no longer finite in step {}, at time {:g}. Check the units of the materials "
        "and velocities, or shorten Time/Step.",
        scene.step.number, scene.step.end));
  }
  if (ranks_crushed > 0) {
    throw RunError(fmt::format(
        "a pseudo-rigid body is crushed flat in step {}, at time {:g}. Its material is too soft "
        "for the loads: check the units of the Young Modulus.",
        scene.step.number, scene.step.end));
  }
  return {.time = scene.step.end,
          .contacts = static_cast<long long>(contacts),
          .iterations = solve.iterations,
          .merit = solve.merit,
          .penetration = scene.contacts.deepest_overlap,
          .converged = solve.converged,
          .fell_back = solve.fell_back,
          .forced_overlap = ranks_forced > 0};
}

}  // namespace cairn
