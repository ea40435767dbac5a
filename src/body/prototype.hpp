#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "body/collision_shape.hpp"
#include "body/elements/element_model.hpp"
#include "body/kinematics.hpp"
#include "body/loads/applied_loads.hpp"
#include "body/loads/bolt.hpp"
#include "body/loads/supports.hpp"
#include "body/mass_properties.hpp"
#include "material/material.hpp"

namespace cairn {

class LagrangianElements;
class MaterialMesh;
class MultigridSolver;
struct MeshPiece;
struct SplitSettings;

/// What a moving body is, apart from its shape.
struct BodyProperties {
  Kinematics kinematics = Kinematics::finite_element;
  Material material{};
  Scheme scheme = Scheme::linearly_implicit;
  Formulation formulation = Formulation::corotational;
  /// By Element::block, in place of `material`. It is empty for a body of one material.
  std::vector<Material> block_materials{};
  std::vector<BodyLoad> loads{};
  std::vector<BodyLoad> temperatures{};  ///< which add up
  bool touches_itself = false;

  bool operator==(const BodyProperties&) const = default;

  [[nodiscard]] std::span<const Material> materials() const {
    return block_materials.empty() ? std::span(&material, 1) : std::span(block_materials);
  }

  /// Whether its stress comes from a MaterialModel, and its steps are iterated to equilibrium.
  [[nodiscard]] bool iterates() const {
    return is_deformable(kinematics) &&
           (!temperatures.empty() || std::ranges::any_of(materials(), [](const Material& one) {
             return one.model != MaterialLaw::elastic;
           }));
  }

  /// At the end of a step.
  [[nodiscard]] double temperature_after(const StepContext& step) const {
    double sum = 0;
    for (const BodyLoad& load : temperatures)
      sum += load.stages.has(step.stage) ? load.pressure * load.signal.value(step.end) : 0;
    return sum;
  }

  [[nodiscard]] StepWeights step_weights(const Pace& pace) const {
    if (scheme == Scheme::fully_explicit) return {0, 0};
    const double h = pace.length;
    return pace.is_static ? StepWeights{0, h * h} : StepWeights{h / 2, h * h / 4};
  }

  /// c of the step's matrix A = M + c K, for a body of one material.
  [[nodiscard]] double stiffness_weight(const Pace& pace) const {
    const StepWeights weights = step_weights(pace);
    return material.damping * weights.damping + weights.stiffness;
  }
};

/// The four vectors that stand for a rigid or pseudo-rigid body in the nodal arrays.
inline constexpr int affine_nodes = 4;

/// What equal bodies share, in their own frame, whose origin is the centre of mass. With
/// supports, that frame has the axes of space.
class Prototype {
 public:
  /// `solid` may be anywhere in space. Finite elements need a mesh. Without a `pace`, an
  /// implicit body is not factorised until factorise_for().
  Prototype(const Solid& solid, const BodyProperties& properties, const std::optional<Pace>& pace);
  /// The skin of a split body: what contacts see of it. It has no matrices, and keeps the whole
  /// mesh only until keep_only_skin().
  Prototype(const Mesh& mesh, const BodyProperties& properties);
  /// One rank's piece of such a body, which it takes the mesh and the loads from. Collective.
  Prototype(const Prototype& skin, MeshPiece& piece, const SplitSettings& settings,
            const std::optional<Pace>& pace);
  Prototype(const Prototype&) = delete;
  Prototype& operator=(const Prototype&) = delete;
  ~Prototype();

  /// Makes the factors of A those for other steps. It is collective for a piece.
  void factorise_for(const Pace& pace);
  void keep_only_skin();

  [[nodiscard]] const BodyProperties& properties() const { return properties_; }
  [[nodiscard]] const CollisionShape& collision_shape() const { return collision_shape_; }
  [[nodiscard]] const MassProperties& inertia() const { return inertia_; }
  [[nodiscard]] double volume() const { return volume_; }

  /// Whether the body is rigid or pseudo-rigid, and so moves by one affine map.
  [[nodiscard]] bool is_affine() const {
    return properties_.kinematics != Kinematics::finite_element;
  }
  [[nodiscard]] bool is_skin() const { return skin_compliance_ != nullptr; }
  /// Unless it is affine, or a skin.
  [[nodiscard]] const ElementModel& elements() const { return *elements_; }
  /// Unless it is affine. A skin's is always the rigid one.
  [[nodiscard]] const Compliance& compliance(Response response = Response::elastic) const {
    return elements_ ? elements_->compliance(response) : *skin_compliance_;
  }
  /// Of a piece, and otherwise null.
  [[nodiscard]] MultigridSolver* multigrid() const { return multigrid_.get(); }

  [[nodiscard]] bool is_lagrangian() const {
    return !is_affine() && properties_.formulation == Formulation::total_lagrangian;
  }
  [[nodiscard]] bool iterates() const { return iterates_; }
  /// If it iterates, and is no skin. A pseudo-rigid body's is one tetrahedron.
  [[nodiscard]] const MaterialMesh& material_mesh() const { return *material_mesh_; }
  /// If it is Lagrangian and does not iterate, and is no skin.
  [[nodiscard]] const LagrangianElements& lagrangian_elements() const {
    return *lagrangian_elements_;
  }

  [[nodiscard]] bool is_supported() const { return !supports_.empty(); }
  [[nodiscard]] const Supports& supports() const { return supports_; }
  /// Null without a pretension.
  [[nodiscard]] const Bolt* bolt() const { return bolt_ ? &*bolt_ : nullptr; }
  [[nodiscard]] const AppliedLoads& applied_loads() const { return applied_loads_; }

  /// A body's entries in the nodal arrays, and the first of them that contacts can act on.
  [[nodiscard]] int node_count() const {
    return is_affine() ? affine_nodes : static_cast<int>(collision_shape_.mesh().nodes.size());
  }
  [[nodiscard]] int contact_node_count() const {
    return is_affine() || multigrid_ ? node_count() : collision_shape_.surface_node_count();
  }
  [[nodiscard]] int freedom_count() const {
    return properties_.kinematics == Kinematics::rigid ? 6 : 3 * (node_count() + dropped_nodes_);
  }

 private:
  void describe_mesh();

  BodyProperties properties_;
  bool iterates_ = properties_.iterates();
  CollisionShape collision_shape_;
  double volume_;
  MassProperties inertia_;
  AppliedLoads applied_loads_;
  Supports supports_;
  std::optional<Bolt> bolt_;
  int dropped_nodes_ = 0;  ///< inside a skin
  std::unique_ptr<Compliance> skin_compliance_;
  std::unique_ptr<MultigridSolver> multigrid_;
  std::unique_ptr<ElementModel> elements_;
  std::unique_ptr<LagrangianElements> lagrangian_elements_;
  std::unique_ptr<MaterialMesh> material_mesh_;
};

}  // namespace cairn
