#include "body/prototype.hpp"

#include <utility>

#include "body/elements/lagrangian_elements.hpp"
#include "body/iterated/iterated_affine_batch.hpp"
#include "body/iterated/material_mesh.hpp"
#include "body/split/mesh_piece.hpp"
#include "body/split/split_settings.hpp"
#include "core/error.hpp"
#include "core/release.hpp"
#include "linear/multigrid_solver.hpp"

namespace cairn {
namespace {

Solid centred(Solid solid, const BodyProperties& properties) {
  const Vec3 centre = mass_properties(solid, properties.materials()).centre;
  const auto shift = [&](std::vector<Vec3>& nodes) {
    for (Vec3& node : nodes) node -= centre;
  };
  if (auto* mesh = std::get_if<Mesh>(&solid)) shift(mesh->nodes);
  if (auto* facets = std::get_if<Facets>(&solid)) shift(facets->nodes);
  if (auto* clump = std::get_if<Clump>(&solid)) clump->transform(1, -centre);
  return solid;
}

}  // namespace

Prototype::Prototype(const Solid& solid, const BodyProperties& properties,
                     const std::optional<Pace>& pace)
    : properties_(properties),
      collision_shape_(centred(solid, properties), properties.kinematics),
      volume_(mass_properties(solid, 1).mass) {
  if (properties.kinematics != Kinematics::finite_element) {
    inertia_ = mass_properties(solid, properties.materials());
    if (iterates_) {
      material_mesh_ = std::make_unique<MaterialMesh>(
          tetrahedron_of(volume_), properties_.materials(), StrainMeasure::large);
    }
    return;
  }
  const Mesh& mesh = collision_shape_.mesh();  // it has its own order of the nodes
  inertia_ = mass_properties(mesh, properties_.materials());
  describe_mesh();
  if (pace) supports_.enter(pace->stage);
  std::optional<StepWeights> weights;
  // An explicit body's matrix is M for any step, and its stable step is found with that.
  if (pace || properties.scheme == Scheme::fully_explicit)
    weights = properties_.step_weights(pace.value_or(0));
  elements_ = std::make_unique<ElementModel>(
      mesh, inertia_, properties_.materials(), weights, [&](const BodyMatrix& matrix) {
        return make_compliance(matrix, collision_shape_.surface(), supports_.held(), mesh.nodes);
      });
}

Prototype::Prototype(const Mesh& mesh, const BodyProperties& properties)
    : properties_(properties),
      collision_shape_(centred(mesh, properties), properties.kinematics),
      volume_(mass_properties(mesh, 1).mass),
      inertia_(mass_properties(collision_shape_.mesh(), properties_.materials())),
      supports_(collision_shape_.mesh(), properties_.loads),
      skin_compliance_(rigid_compliance(collision_shape_.mesh(), inertia_)) {
  release(inertia_.node_masses, inertia_.node_moments);
}

Prototype::Prototype(const Prototype& skin, MeshPiece& piece, const SplitSettings& settings,
                     const std::optional<Pace>& pace)
    : properties_(skin.properties_),
      collision_shape_(std::move(piece.mesh)),
      volume_(skin.volume_),
      inertia_(skin.inertia_) {
  const Mesh& mesh = collision_shape_.mesh();
  properties_.loads = std::move(piece.loads);
  inertia_.sharers = Sharers(piece.ranks);
  if (!mesh.elements.empty()) {
    MassProperties own = mass_properties(mesh, properties_.materials());
    for (std::size_t i = 0; i < mesh.nodes.size(); ++i)
      own.node_moments[i] += own.node_masses[i] * (own.centre - inertia_.centre);
    inertia_.node_masses = std::move(own.node_masses);
    inertia_.node_moments = std::move(own.node_moments);
  }
  describe_mesh();
  multigrid_ = std::make_unique<MultigridSolver>(piece.rows, piece.nodes, supports_.held(),
                                                 settings.accuracy, settings.name, piece.ranks);
  elements_ = std::make_unique<ElementModel>(mesh, inertia_, properties_.materials(), std::nullopt,
                                             ElementModel::Inverter());
  if (pace) factorise_for(*pace);
}

void Prototype::factorise_for(const Pace& pace) {
  const bool holds_others = supports_.enter(pace.stage);
  if (!elements_) return;
  elements_->set_weights(properties_.step_weights(pace), holds_others);
  if (multigrid_) multigrid_->hold(supports_.held());
  if (!multigrid_ || is_lagrangian() || iterates_) return;  // which has another A at each step
  const BodyMatrix part = elements_->sum_step_matrix();
  if (!multigrid_->assign(rows_of(*part.tpetra()), collision_shape_.mesh().nodes)) {
    throw RunError(
        multigrid_->name() +
        ": its matrix is not positive definite to round-off. Check the units of its "
        "Density and Young Modulus and the shapes of its elements, or shorten Time/Step.");
  }
}

void Prototype::describe_mesh() {
  const Mesh& mesh = collision_shape_.mesh();
  applied_loads_ = {mesh, properties_.loads, inertia_.sharers};
  supports_ = {mesh, properties_.loads, inertia_.sharers};
  for (const BodyLoad& load : properties_.loads) {
    if (load.kind == BodyLoad::Kind::pretension)
      bolt_.emplace(mesh, inertia_, properties_.materials().front(), load);
  }
  if (iterates_) {
    material_mesh_ = std::make_unique<MaterialMesh>(
        mesh, properties_.materials(),
        is_lagrangian() ? StrainMeasure::large : StrainMeasure::small);
  } else if (is_lagrangian()) {
    lagrangian_elements_ = std::make_unique<LagrangianElements>(mesh, properties_.materials());
  }
}

void Prototype::keep_only_skin() {
  dropped_nodes_ += node_count() - contact_node_count();
  collision_shape_.keep_only_surface();
  skin_compliance_ = rigid_compliance(collision_shape_.mesh(), inertia_);
}

Prototype::~Prototype() = default;

}  // namespace cairn
