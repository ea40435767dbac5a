#include "body/prototype.hpp"

#include "body/elements/lagrangian_elements.hpp"

namespace cairn {
namespace {

Solid centred(Solid solid, const BodyProperties& properties) {
  const Vec3 centre = mass_properties(solid, properties.materials()).centre;
  const auto shift = [&](std::vector<Vec3>& nodes) {
    for (Vec3& node : nodes) node -= centre;
  };
  if (auto* mesh = std::get_if<Mesh>(&solid)) shift(mesh->nodes);
  if (auto* facets = std::get_if<Facets>(&solid)) shift(facets->nodes);
  return solid;
}

}  // namespace

Prototype::Prototype(const Solid& solid, const BodyProperties& properties,
                     std::optional<double> time_step)
    : properties_(properties),
      collision_shape_(centred(solid, properties), properties.kinematics),
      volume_(mass_properties(solid, 1).mass) {
  if (properties.kinematics != Kinematics::finite_element) {
    inertia_ = mass_properties(solid, properties.materials());
    return;
  }
  const Mesh& mesh = collision_shape_.mesh();  // it has its own order of the nodes
  inertia_ = mass_properties(mesh, properties_.materials());
  applied_loads_ = {mesh, properties_.loads};
  supports_ = {mesh, properties_.loads};
  std::optional<StepWeights> weights;
  // An explicit body's matrix is M for any step, and its stable step is found with that.
  if (time_step || properties.scheme == Scheme::fully_explicit)
    weights = properties_.step_weights(time_step.value_or(0));
  elements_ = std::make_unique<ElementModel>(mesh, collision_shape_.surface(), inertia_,
                                             properties_.materials(), weights, supports_.held());
  if (properties.formulation == Formulation::total_lagrangian) {
    lagrangian_elements_ = std::make_unique<LagrangianElements>(mesh, properties_.materials());
  }
}

Prototype::~Prototype() = default;

}  // namespace cairn
