#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "body/batch.hpp"
#include "body/split/mesh_piece.hpp"
#include "body/split/split_settings.hpp"
#include "material/material_model.hpp"

namespace cairn {

/// What there is to know of a split body between steps, beside its nodes.
struct SplitRecord {
  long long id = 0;
  RigidMotion motion{};
  double surplus = 0;
  Vec3 origin{};  ///< of a body with supports
  double temperature = 0;
};

/// The state of one of its nodes, in its own frame.
struct SplitNode {
  long long body = 0;
  int number = 0;  ///< in the whole mesh
  Vec3 deformation{};
  Vec3 rate{};
  Vec3 starting_deformation{};
};

/// The history of one of its material points, if it may yield.
struct SplitPoint {
  long long body = 0;
  int number = 0;  ///< max_stiffness_points times its element's in the whole mesh, plus its own
  MaterialHistory history{};
};

/// One rank's share of a split body.
struct SplitShare {
  std::vector<SplitNode> nodes;  ///< that it owns, in their order
  std::vector<SplitPoint> points;
};

/// A finite-element body whose elements are shared among all ranks.
///
/// Each rank steps its piece by the batch that a whole body would have. The rest of the model sees
/// the *skin*: a body of the surface's nodes alone, which one rank owns and others have ghosts of.
/// So the cuts are no surface. A function that is not const is collective. In its argument for a
/// push or for the skin's nodes, the owner passes their values, and the other ranks pass none.
class SplitBody {
 public:
  /// What every rank knows after each stage.
  struct Summary {
    // At the skin's nodes:
    std::vector<Vec3> positions;
    std::vector<Vec3> velocities;
    std::vector<Vec3> free_velocities;
    std::vector<Vec3> arcs;
    std::vector<Vec3> shifts;
    std::vector<Vec3> stiffnesses;  ///< the diagonal of A

    // Between steps:
    Mat3 stress;    ///< the mean
    Mat3 rotation;  ///< that fits best
  };

  /// It starts with `motion`, before a step of length h. `skin` must still have its whole mesh.
  SplitBody(const BodyIdentity& identity, const RigidMotion& motion, const Prototype& skin,
            const SplitSettings& settings, double h, bool factorises, const Communicator& ranks);
  ~SplitBody();
  SplitBody(const SplitBody&) = delete;
  SplitBody& operator=(const SplitBody&) = delete;

  // The stages of a step; see Batch.
  void advance(double duration);
  void compute_free_velocity(const StepContext& step, Push push);
  void apply_inverse(Response response, std::span<Vec3> skin);
  void apply(std::span<const Vec3> skin, double h);
  bool shed_surpluses(double h);
  double review(std::span<const Vec3> skin, const StepContext& step);
  void relinearise(const StepContext& step);
  bool commit_materials(MaterialWork& work);
  void slow_down(double share);
  void settle(double duration);
  void displace_rigidly(std::span<const Vec3> skin, double h);

  [[nodiscard]] SplitRecord record() const;
  [[nodiscard]] SplitShare share() const;
  void restore(const SplitRecord& record, const SplitShare& share);

  [[nodiscard]] const Summary& summary() const { return summary_; }
  [[nodiscard]] const BodyIdentity& identity() const { return body().identity; }
  [[nodiscard]] const RigidMap& start() const { return start_; }
  /// Takes the unknowns of multigrid() into space.
  [[nodiscard]] Mat3 frame() const;
  [[nodiscard]] MultigridSolver& multigrid() const { return *prototype_.multigrid(); }

  // This rank's piece, whose energies and powers are its parts of the body's:
  [[nodiscard]] const MeshPiece& numbering() const { return piece_; }
  [[nodiscard]] const Mesh& mesh() const { return prototype_.collision_shape().mesh(); }
  [[nodiscard]] const BodyArrays& arrays() const { return arrays_; }
  [[nodiscard]] const Batch& batch() const { return *batch_; }
  [[nodiscard]] Batch& batch() { return *batch_; }
  /// Of the last step's loads and reactions, at its mean velocities.
  [[nodiscard]] double load_power() const { return load_power_; }
  // These are the same on both sides of a cut, to the last bit. Collective.
  [[nodiscard]] std::vector<Vec3> positions() const;
  [[nodiscard]] std::vector<Mat3> nodal_stresses(double h) const;
  /// Gives the piece's nodes the values that the skin's owner passes, and zero inside. Collective.
  [[nodiscard]] std::vector<Vec3> from_skin(std::span<const Vec3> skin) const;

 private:
  [[nodiscard]] const Body& body() const { return arrays_.bodies.front(); }
  /// The parts of the impulses on the skin.
  [[nodiscard]] std::vector<Vec3> parts_of(std::span<const Vec3> skin) const;
  void to_skin(std::span<const Vec3> nodal, std::vector<Vec3>& skin) const;
  /// Calls `linearise`, which finds the piece's free velocity, and publishes that.
  void find_free_velocity(const std::function<void()>& linearise);
  void publish_motion();
  /// The same, between steps.
  void publish_state();

  MeshPiece piece_;  ///< without its mesh and loads
  Prototype prototype_;
  RigidMap start_;
  std::optional<Pace> factorised_step_;
  BodyArrays arrays_;
  std::unique_ptr<Batch> batch_;
  Summary summary_{};
  double load_power_ = 0;
};

}  // namespace cairn
