// The part of ElementBatch that is for members which iterate.

#include <algorithm>
#include <cmath>

#include "body/elements/element_batch.hpp"
#include "body/iterated/iterated_operator.hpp"
#include "core/algebra/inner_product.hpp"
#include "linear/add_multiple.hpp"

namespace cairn {

FeStepOperator::Failure ElementBatch::iterate_forces(const StepContext& step) {
  const double h = step.length;
  std::vector<Vec3> place = deformations;
  if (!is_relinearising_) {
    unstepped_ = {rates, {}, {}};
    add_multiple(-h / 2, rates, place);
    const BodyProperties& properties = prototype.properties();
    for (int m = 0; m < count(); ++m) {
      unstepped_.motions.push_back(motion_of(m));
      if (prototype.is_supported()) unstepped_.pushes.push_back(arrays().pushes[index_of(m)]);
      iterated->solid(m).begin(step, properties.step_weights(step.pace()),
                               properties.temperature_after(step), own(place, m),
                               own(starting_deformations, m));
    }
    place = deformations;
  }
  add_multiple(h / 2, rates, place);
  return iterated->linearise(place, {}, {}, loads);
}

double ElementBatch::review(std::span<const Vec3> impulses, const StepContext& step) {
  if (iterated == nullptr || count() == 0 || prototype.material_mesh().is_linear()) return 0;
  find_rate_changes(impulses);
  std::vector<Vec3> ends = deformations;
  add_multiple(step.time_to_end(), rates, ends);
  add_multiple(step.time_to_end(), changes, ends);
  return review_ends(ends).misfit;
}

StepReview ElementBatch::review_ends(std::span<const Vec3> ends) {
  const auto inertia_of = [&](std::span<const Vec3> change) {
    std::vector<Vec3> moments(change.size());
    prototype.elements().mass().multiply(change, moments);
    return inner_product(change, moments);
  };
  StepReview all;
  for (int m = 0; m < count(); ++m)
    all.include(iterated->solid(m).review(own(ends, m), inertia_of));
  return all;
}

void ElementBatch::relinearise(const StepContext& step) {
  if (iterated == nullptr || count() == 0 || prototype.material_mesh().is_linear()) return;
  rates = unstepped_.rates;
  for (int m = 0; m < count(); ++m) {
    motion_of(m) = unstepped_.motions[m];
    if (prototype.is_supported()) arrays().pushes[index_of(m)] = unstepped_.pushes[m];
  }
  is_relinearising_ = true;
  compute_free_velocity(step);  // after a failure, the batch is made anew
  is_relinearising_ = false;
}

StepReview ElementBatch::review_static(double h) {
  if (iterated == nullptr || prototype.material_mesh().is_linear()) return {};
  std::vector<Vec3> ends = deformations;
  add_multiple(h, rates, ends);
  return review_ends(ends);
}

bool ElementBatch::commit_materials(MaterialWork& work) {
  for (int m = 0; m < count() && iterated != nullptr; ++m) {
    IteratedSolid& solid = iterated->solid(m);
    if (!solid.commit(own(deformations, m))) return false;
    work += solid.work();
    arrays().surpluses[index_of(m)] += inertia.sharers.sum(solid.work().surplus);
  }
  return true;
}

double ElementBatch::internal_force(int member) const {
  return iterated != nullptr ? iterated->solid(member).force_scale() : 0;
}

std::vector<double> ElementBatch::plastic_strains(int member) const {
  return iterated != nullptr ? iterated->solid(member).plastic_strains() : std::vector<double>();
}

std::span<const double> ElementBatch::own_step_matrix(int member) const {
  return iterated != nullptr ? iterated->own_matrix(member) : std::span<const double>();
}

bool ElementBatch::has_own_compliance(Response response, int body) const {
  return iterated != nullptr && response == Response::elastic &&
         iterated->own_compliance(arrays().bodies[body].member) != nullptr;
}

const Compliance& ElementBatch::compliance_of(Response response, int body) const {
  return has_own_compliance(response, body)
             ? *iterated->own_compliance(arrays().bodies[body].member)
             : prototype.compliance(response);
}

}  // namespace cairn
