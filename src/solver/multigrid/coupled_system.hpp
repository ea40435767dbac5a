#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "linear/gmres.hpp"
#include "solver/merit.hpp"
#include "solver/multigrid/coupled_bodies.hpp"

namespace cairn {

/// PQN's linear step on split bodies, for the motions and the impulses together:
///
///   A Δu − Hᵀ ΔR = r,      X (H Δu + S ΔR) + Y ΔR = c
///
/// S is the rows' own springs. GMRES solves it. The preconditioner softens those springs,
/// eliminates ΔR, and makes one cycle of multigrid on what is left, A + Hᵀ D H. All of it is
/// collective.
class CoupledSystem {
 public:
  /// The arguments must outlive this object. `merit` gives the scale of rows on whole bodies.
  CoupledSystem(const Delassus& delassus, const Merit& merit, Gmres& gmres);

  struct Change {
    std::vector<Vec3> impulses;
    std::vector<Vec3> velocities;  ///< H Δu + S ΔR
    std::vector<Vec3> motions;
    std::vector<Vec3> imbalance;  ///< Hᵀ ΔR − A Δu
  };

  /// Replaces the left side of some rows, for a change. It serves laws that join two rows.
  using Laws = std::function<void(const Change&, std::span<Vec3>)>;

  [[nodiscard]] CoupledBodies& bodies() { return bodies_; }
  /// The impulse that changes a row's velocity by about 1, if only its own nodes give way.
  [[nodiscard]] double stiffness(int row) const { return rows_[row].stiffness; }
  [[nodiscard]] bool is_split(int row) const { return bodies_.stiffnesses()[row] > 0; }

  /// Takes X and Y.
  void set_laws(std::span<const Mat3> x, std::span<const Mat3> y);
  /// Takes r, which may be empty, and c. Returns their size as impulses, in the root of an energy.
  double set_residual(std::span<const Vec3> imbalance, std::span<const Vec3> laws);

  /// Sets change(). None if the preconditioner is singular.
  std::optional<Gmres::Result> solve(double reduction, const Laws& joint_laws = {});
  [[nodiscard]] const Change& change() const { return change_; }

 private:
  struct Row {
    double stiffness = 0;
    Mat3 spring{};
    Mat3 x{};
    Mat3 y{};
    Mat3 weight{};  ///< from c to the residual that GMRES sees

    // For the preconditioner, ΔR = relief · (c − X H Δu), and the nodes feel shear · ΔR:
    Mat3 relief{};
    Mat3 shear{};
  };

  /// Sets the row's terms of the preconditioner, and returns its block of D.
  [[nodiscard]] Mat3 eliminate(int index);

  // Together these find the change for a weighted residual:
  /// The impulses, as if the bodies did not move.
  void relieve(std::span<const Vec3> residual);
  /// The motions.
  void precondition(std::span<const Vec3> residual);
  /// All that follows from those.
  void respond();

  Communicator ranks_;
  CoupledBodies bodies_;
  Gmres& gmres_;
  std::vector<Row> rows_;
  bool has_new_laws_ = false;
  bool is_singular_ = false;
  std::vector<double> weights_;  ///< of the imbalance
  std::vector<Vec3> residual_;   ///< weighted: r, and then c
  Change change_;
  std::vector<Vec3> forces_;  ///< scratch
};

}  // namespace cairn
