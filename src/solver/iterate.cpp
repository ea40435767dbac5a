#include "solver/iterate.hpp"

#include "solver/friction_law.hpp"

namespace cairn {

void SolveContext::project_and_evaluate(Iterate& iterate) {
  for (int p = 0; p < pack_count(problem.size()); ++p) {
    store_pack(iterate.impulses, p,
               project_on_cone(load_pack(iterate.impulses, p), load_pack(problem.friction, p)));
  }
  evaluate(iterate);
}

void SolveContext::evaluate(Iterate& iterate) {
  iterate.velocities.resize(problem.size());
  problem.delassus.multiply(iterate.impulses, iterate.velocities);
  for (int c = 0; c < problem.size(); ++c) iterate.velocities[c] += problem.free_velocity[c];
  iterate.merit = merit(iterate.impulses, iterate.velocities);
  ++report.matvecs;
}

}  // namespace cairn
