#include "body/prototype.hpp"

namespace cairn {
namespace {

Solid centred(Solid solid) {
  const Vec3 centre = mass_properties(solid, 1).centre;
  const auto shift = [&](std::vector<Vec3>& nodes) {
    for (Vec3& node : nodes) node -= centre;
  };
  if (auto* mesh = std::get_if<Mesh>(&solid)) shift(mesh->nodes);
  if (auto* facets = std::get_if<Facets>(&solid)) shift(facets->nodes);
  return solid;
}

}  // namespace

Prototype::Prototype(const Solid& solid, const Make& make, double time_step)
    : make_(make), figure_(centred(solid), make.kinematics) {
  const double density = make.material.density;
  if (make.kinematics != Kinematics::finite_element) {
    inertia_ = mass_properties(solid, density);
    return;
  }
  inertia_ = mass_properties(figure_.mesh(), density);  // in the figure's order of the nodes
  elements_ = std::make_unique<ElementModel>(figure_.mesh(), figure_.surface(), inertia_,
                                             make.material, make.stiffness_weight(time_step));
}

}  // namespace cairn
