#pragma once

#include <array>
#include <span>

#include "body/elements/solid_element.hpp"
#include "material/material_model.hpp"

namespace cairn {

/// Evaluates one element after another, of any MaterialModel. It is large, so keep one for many.
///
/// Each point's model is given its own strain and the element's dilatation ϑ, which is the mean
/// dilatation method of Nagtegaal, Parks and Rice. The forces and the tangent are the derivatives
/// of the energy that this gives, so the tangent is symmetric.
///
/// A HEX8 adds the incompatible modes that Hooke's law would give, so it bends as the elastic one
/// does, and has no state of its own. At large strain those would let it hourglass under
/// compression, as the stress works on the square of the uneven part of F. So its Green's strain is
/// linearised about the mean F₀: 2 E = F₀ᵀ F + Fᵀ F₀ − F₀ᵀ F₀ − I. Long plastic flow makes it
/// hourglass even so, and it then gives up its modes.
class MaterialElement {
 public:
  explicit MaterialElement(StrainMeasure measure) : is_large_(measure == StrainMeasure::large) {}

  /// Takes up an element, with the displacements of all the mesh's nodes and the history from its
  /// first point on. Returns false if it is turned inside out. `solid` and `history` must last
  /// while the functions below are called.
  [[nodiscard]] bool deform(const SolidElement& solid, std::span<const Vec3> displacements,
                            std::span<const MaterialHistory> history);

  /// With a `stress_weight` of zero or more, add_tangent() may follow. See MaterialTangent.
  void respond(const MaterialModel& model, double temperature, double stress_weight = -1);

  /// What its points remember if the deformation stays. It may be written over the old history.
  void find_history(std::span<MaterialHistory> history) const;

  [[nodiscard]] const MaterialResponse& response(int point) const { return responses_[point]; }

  /// On each of its nodes. Without `dilatation`, those of the mean stress are left out.
  void find_forces(bool dilatation, std::span<Vec3> forces) const;

  /// As SolidElement::add_tangent().
  void add_tangent(double weight, const BodyPattern& pattern, std::span<const int> offsets,
                   std::span<double> values);

  /// Cauchy's stress at each point.
  void find_stresses(PointTensors& stresses) const;

 private:
  using Pack = Triple<SimdDouble>;
  using NodeVectors = SolidElement::Workspace::NodeVectors;
  template <class Item>
  using AtPoints = std::array<Item, max_stiffness_points>;

  /// Whether its strain is linearised about F₀.
  [[nodiscard]] bool is_anchored() const { return is_large_ && has_modes_; }
  [[nodiscard]] bool keeps_modes(std::span<const MaterialHistory> history) const;
  /// An F that has the point's strain.
  [[nodiscard]] Mat3 deformation(int point) const;
  /// That about which a point's strain is linearised, which is otherwise its own F.
  [[nodiscard]] Mat3 anchor(int point) const;
  [[nodiscard]] const Pack& anchor_gradients(int point, int pack) const {
    return is_anchored() ? mean_gradients_[pack] : solid_->gradients(point, pack);
  }
  /// The derivatives of a point's strain and of ϑ by the displacements of one pack of nodes.
  void find_strain_rows(int pack);
  /// What the stress adds to the tangent's three rows for `node`.
  void add_geometric_rows(int node, int pack, std::array<Pack, 3>& rows) const;

  bool is_large_;
  const SolidElement* solid_ = nullptr;
  std::span<const MaterialHistory> history_;
  bool has_modes_ = false;

  // Of the deformation:
  PointTensors gradients_;  ///< F − I
  Mat3 mean_gradient_;      ///< F₀ − I
  PointTensors strains_;
  double dilatation_ = 0;
  NodeVectors mean_gradients_;               ///< of the ∇Nⱼ
  NodeVectors dilatation_gradients_;         ///< ∂ϑ/∂dⱼ
  AtPoints<NodeVectors> spatial_gradients_;  ///< F⁻ᵀ ∇Nⱼ
  AtPoints<double> volume_shares_{};         ///< of the deformed element

  // Of the response:
  AtPoints<MaterialResponse> responses_;
  AtPoints<MaterialTangent> tangents_;
  PointTensors stresses_;   ///< that work on the strain without its modes
  double mean_stress_ = 0;  ///< times the volume

  // Of the tangent:
  AtPoints<std::array<NodeVectors, mandel_size>> strain_rows_;
  AtPoints<std::array<NodeVectors, mandel_size>> stress_rows_;  ///< times the point's volume
};

}  // namespace cairn
