#pragma once

#include <array>
#include <span>
#include <vector>

#include "body/elements/body_pattern.hpp"
#include "core/simd/simd.hpp"
#include "material/elasticity.hpp"
#include "mesh/element_map.hpp"

namespace cairn {

/// A tensor at each point of an element's stiffness rule.
using PointTensors = std::array<Mat3, max_stiffness_points>;

/// A tensor for each lane of a register.
using LaneTensor = std::array<std::array<SimdDouble, 3>, 3>;

/// One element of a material with S = λ tr(E) I + 2 G E, in its reference shape. With the small
/// strain for E it is linear; with Green's strain it is Saint Venant–Kirchhoff's.
///
/// HEX8 adds the strain sym(Σ αₖ gₖᵀ) of three incompatible modes 1 − ξₖ², which frees it to bend.
/// Taylor's gradients gₖ = ξₖ (det J₀ / det J) J₀⁻ᵀ eₖ, with J₀ at the centre, have a mean of zero,
/// so it passes the patch test in any shape. The energy is quadratic in the nine α with a constant
/// Hessian, so they are condensed in closed form and have no state.
///
/// Of a nearly incompressible material's λ, only Elasticity::at_points() acts at the points. The
/// rest acts on the mean of tr E.
class SolidElement {
 public:
  /// The registers that hold one number for each node of the largest element.
  static constexpr int max_packs = (max_element_nodes + simd_width - 1) / simd_width;
  static constexpr int mode_unknowns = 9;

  /// Room for add_tangent() to work in. It is large, so make one for many calls.
  struct Workspace {
    using NodeVectors = std::array<Triple<SimdDouble>, max_packs>;

    std::array<NodeVectors, max_stiffness_points> pushed_gradients;    ///< F ∇Nⱼ
    std::array<NodeVectors, max_stiffness_points> stressed_gradients;  ///< S ∇Nⱼ
    PointTensors stretches;                                            ///< G F Fᵀ dV
    NodeVectors mean_gradients;                                        ///< of F ∇Nⱼ
    std::array<NodeVectors, mode_unknowns> couplings;
    std::array<std::array<Vec3, max_packs * simd_width>, 3> rows;
  };

  /// What the tangent depends on.
  struct Tangent {
    const PointTensors& deformation;  ///< F
    double material_weight = 1;
    const PointTensors* stress = nullptr;  ///< S times the geometric part's weight, if there is one
  };

  SolidElement(const Mesh& mesh, const Element& element, const Material& material);

  [[nodiscard]] const Element& nodes() const { return nodes_; }
  [[nodiscard]] int point_count() const { return static_cast<int>(volumes_.size()); }
  [[nodiscard]] double volume(int point) const { return volumes_[point]; }

  [[nodiscard]] double volume() const { return volume_; }
  [[nodiscard]] int packs() const { return packs_; }
  /// ∇Nⱼ, with a lane for each node of a pack.
  [[nodiscard]] const Triple<SimdDouble>& gradients(int point, int pack) const {
    return gradients_[point * packs_ + pack];
  }

  [[nodiscard]] bool has_modes() const { return !modes_.empty(); }
  /// Adds the strain of the modes that these strains would leave in balance under Hooke's law.
  /// Tensor is a Mat3, or has a register in place of each number.
  template <class Tensor>
  void add_modes(std::span<Tensor> strains) const;
  /// The transpose of that map: adds the stress of the α that make ∫ S gₖ dV zero.
  void relax_modes(PointTensors& stresses) const;

  /// ∂v/∂X of a field that is given at all the mesh's nodes.
  void field_gradients(std::span<const Vec3> field, PointTensors& gradients) const;

  /// The stresses for the symmetric parts of `strains`, with the incompatible modes in balance.
  /// The two may be one array.
  void stresses(const PointTensors& strains, PointTensors& stresses) const;

  /// Adds ∫ P ∇Nᵢ dV to the force on each node, for the nominal stress P.
  void add_forces(const PointTensors& nominal_stresses, std::span<Vec3> forces) const;

  /// Adds the tangent to the values of a matrix with full blocks, at the `offsets` that
  /// BodyPattern::find_blocks() gives. With aᵢ = F ∇Nᵢ, and before the modes are condensed,
  ///   material    ∫ λ aᵢ aⱼᵀ + G aⱼ aᵢᵀ + G (∇Nᵢ · ∇Nⱼ) F Fᵀ dV
  ///   geometric   ∫ (∇Nᵢ · S ∇Nⱼ) I dV
  void add_tangent(const Tangent& tangent, const BodyPattern& pattern, std::span<const int> offsets,
                   std::span<double> values, Workspace& workspace) const;

 private:
  [[nodiscard]] Vec3 gradient(int point, int node) const;

  void find_gradients(const ElementMap& map);
  void find_modes(const ElementMap& map);
  void find_couplings(const PointTensors& deformation, Workspace& workspace) const;
  void find_rows(int node, int pack, const Tangent& tangent, Workspace& workspace) const;

  Element nodes_;
  Elasticity elasticity_;  ///< at the points
  double mean_lambda_;     ///< the rest of λ
  int packs_;
  double volume_ = 0;
  std::vector<double> volumes_;
  std::vector<Triple<SimdDouble>> gradients_;  ///< ∇Nⱼ by point, with a lane for each node
  std::vector<Mat3> modes_;  ///< by point, with gₖ as the rows; empty unless HEX8
  /// Lower triangular, with the inverse of the modes' Hessian equal to its transpose times itself.
  std::vector<std::array<double, mode_unknowns>> mode_factor_;
};

}  // namespace cairn
