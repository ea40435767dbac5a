#pragma once

#include <memory>
#include <span>
#include <vector>

#include "body/elements/solid_element.hpp"
#include "body/elements/step_weights.hpp"
#include "material/material_model.hpp"

namespace cairn {

/// Where a body is, and what its points remember.
struct SolidState {
  std::span<const Vec3> displacements;
  double temperature = 0;
  std::span<const MaterialHistory> history;  ///< element by element
};

/// The derivatives of a body's energy. Those that are `damped` have each element's part multiplied
/// by its damping time η.
struct SolidForces {
  std::vector<Vec3> nodal{};
  std::vector<Vec3> damped{};
  double heat = 0;  ///< by the temperature
  double damped_heat = 0;

  double energy = 0;
  double plastic_work = 0;  ///< since the history
  double square = 0;        ///< the sum of those of all elements' own nodal forces
};

/// The elements of equal bodies of any materials. Any number of threads may use one at once.
class MaterialMesh {
 public:
  /// What to find beside the forces. Each array may be empty.
  struct Request {
    std::span<MaterialHistory> history{};  ///< that the points would have. It may be the state's.
    /// damping · C + stiffness · K in the order of pattern(), where C is η times the tangent K.
    std::span<double> tangent{};
    StepWeights weights{};
    double stress_weight = 1;  ///< see MaterialTangent
    bool dilatation = true;    ///< whether the forces have those of the mean stress
  };

  struct Stresses {
    std::vector<Mat3> in_elements;
    std::vector<Mat3> at_nodes;
  };

  /// `materials` has an entry for each block, or one for all.
  MaterialMesh(const Mesh& mesh, std::span<const Material> materials, StrainMeasure measure);

  /// The same as that of ElementModel::step_matrix().
  [[nodiscard]] const BodyPattern& pattern() const { return pattern_; }
  [[nodiscard]] int node_count() const { return node_count_; }
  /// The place of each element's first point in a history, and then their count.
  [[nodiscard]] std::span<const int> point_starts() const { return point_starts_; }
  [[nodiscard]] StrainMeasure measure() const { return measure_; }
  [[nodiscard]] bool may_yield() const { return may_yield_; }
  [[nodiscard]] bool is_linear() const { return measure_ == StrainMeasure::small && !may_yield_; }
  /// The SolidForces::square of a strain that is too small to matter.
  [[nodiscard]] double negligible_square() const { return negligible_square_; }

  /// Returns false if an element is turned inside out, and the results are then of no use.
  [[nodiscard]] bool evaluate(const SolidState& state, const Request& request,
                              SolidForces& forces) const;

  /// Cauchy's, in the frame of the displacements.
  [[nodiscard]] Stresses stresses(const SolidState& state) const;
  /// The mean in each element.
  [[nodiscard]] std::vector<double> plastic_strains(std::span<const MaterialHistory> history) const;

 private:
  struct Part {
    SolidElement solid;
    const MaterialModel* model = nullptr;
    double damping = 0;        ///< η
    std::vector<int> offsets;  ///< of its blocks in the rows of the pattern
  };

  StrainMeasure measure_;
  BodyPattern pattern_;
  int node_count_;
  bool may_yield_ = false;
  double negligible_square_ = 0;
  /// Two for each material, of which the second varies in plane stress.
  std::vector<std::unique_ptr<MaterialModel>> models_;
  std::vector<Part> parts_;
  std::vector<int> point_starts_{0};
};

}  // namespace cairn
