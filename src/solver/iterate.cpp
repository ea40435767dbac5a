#include "solver/iterate.hpp"

#include <cmath>

#include "core/chunks.hpp"
#include "solver/laws/row_laws.hpp"

namespace cairn {

void Iterate::assign(const Iterate& other) {
  assign_chunks(other.impulses, impulses);
  assign_chunks(other.velocities, velocities);
  merit = other.merit;
  error = other.error;
}

void SolveContext::multiply(std::span<const Vec3> impulses, std::vector<Vec3>& velocities) {
  velocities.resize(problem.size());
  problem.delassus.multiply(impulses, velocities);
  count(1, tuning::evaluation_effort);
}

void SolveContext::judge(Iterate& iterate) const {
  iterate.merit = merit(iterate.impulses, iterate.velocities);
  iterate.error = goal.measure == ErrorMeasure::merit
                      ? iterate.merit
                      : fclib_error(problem, merit.model(), iterate.impulses, iterate.velocities);
}

void SolveContext::evaluate(Iterate& iterate) {
  multiply(iterate.impulses, iterate.velocities);
  const auto velocities = flat(iterate.velocities);
  const auto free = flat_view(problem.free_velocity);
  for_each_chunk(std::ssize(free), min_chunk_doubles, [=](int begin, int end) {
    for (int i = begin; i < end; ++i) velocities[i] += free[i];
  });
  judge(iterate);
}

void SolveContext::project_and_evaluate(Iterate& iterate) {
  std::vector<Screw> beyond_cones;
  for (const ContactYield& contact : merit.yields())
    beyond_cones.push_back(contact.set.project(contact.read(iterate.impulses)));
  const auto bilateral = std::span(iterate.impulses).subspan(problem.first_bilateral());
  const std::vector<Vec3> unbounded(bilateral.begin(), bilateral.end());
  for_each_index(pack_count(problem.size()), min_threaded_packs, [&](int p) {
    store_pack(iterate.impulses, p,
               project_on_cone(load_pack(iterate.impulses, p), load_pack(problem.friction, p)));
  });
  for (std::size_t y = 0; y < beyond_cones.size(); ++y)
    merit.yields()[y].write(beyond_cones[y], iterate.impulses);
  std::ranges::copy(unbounded, bilateral.begin());
  evaluate(iterate);
}

bool SolveContext::has_time() {
  if (goal.is_interrupted && !report.was_interrupted && report.matvecs >= next_poll) {
    next_poll = report.matvecs + tuning::products_between_polls;
    report.was_interrupted = goal.is_interrupted();
  }
  return !report.was_interrupted && report.effort < goal.effort &&
         (std::isinf(goal.seconds) || clock.seconds() < goal.seconds);
}

double global_dot(std::span<const Vec3> a, std::span<const Vec3> b, const Communicator& ranks) {
  double sum = 0;
  for (std::size_t c = 0; c < a.size(); ++c) sum += dot(a[c], b[c]);
  return ranks.sum(sum);
}

}  // namespace cairn
