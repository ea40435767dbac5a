#include "body/prototype.hpp"

#include "body/elements/lagrangian_elements.hpp"

namespace cairn {
namespace {

Solid centred(Solid solid, const Make& make) {
  const Vec3 centre = mass_properties(solid, make.materials()).centre;
  const auto shift = [&](std::vector<Vec3>& nodes) {
    for (Vec3& node : nodes) node -= centre;
  };
  if (auto* mesh = std::get_if<Mesh>(&solid)) shift(mesh->nodes);
  if (auto* facets = std::get_if<Facets>(&solid)) shift(facets->nodes);
  return solid;
}

}  // namespace

Prototype::Prototype(const Solid& solid, const Make& make, double time_step)
    : make_(make),
      figure_(centred(solid, make), make.kinematics),
      volume_(mass_properties(solid, 1).mass) {
  if (make.kinematics != Kinematics::finite_element) {
    inertia_ = mass_properties(solid, make.materials());
    return;
  }
  const Mesh& mesh = figure_.mesh();  // it has its own order of the nodes
  inertia_ = mass_properties(mesh, make_.materials());
  applied_loads_ = {mesh, make_.loads};
  supports_ = {mesh, make_.loads};
  elements_ = std::make_unique<ElementModel>(mesh, figure_.surface(), inertia_, make_.materials(),
                                             make_.step_weights(time_step), supports_.held());
  if (make.formulation == Formulation::total_lagrangian) {
    lagrangian_elements_ = std::make_unique<LagrangianElements>(mesh, make_.materials());
  }
}

Prototype::~Prototype() = default;

}  // namespace cairn
