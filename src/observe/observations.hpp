#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "core/mat3.hpp"
#include "geometry/facets.hpp"
#include "mesh/mesh.hpp"
#include "setup/starting_overlaps.hpp"
#include "solver/solver_work.hpp"

namespace cairn {

/// What one step did. It is the same on every rank.
struct StepReport {
  double time = 0;  ///< at the end of the step
  long long contacts = 0;
  int iterations = 0;
  double merit = 0;
  double penetration = 0;  ///< the deepest overlap
  bool converged = true;
  bool fell_back = false;       ///< PQN needed sweeps of Gauss–Seidel
  bool forced_overlap = false;  ///< supports hold a face inside a partner that cannot yield either
  /// A static stage has no equilibrium any later. No step was then taken, and none will be.
  bool collapsed = false;
};

struct Energies {
  double kinetic = 0;
  double strain = 0;
  double potential = 0;  ///< of gravity, zero at the origin
};

struct GroupState {
  long long bodies = 0;  ///< for an obstacle, its copies
  double mass = 0;       ///< zero for an obstacle
  Vec3 centre{};         ///< of mass; for an obstacle, the mean of its copies' positions
  Vec3 velocity{};
  Vec3 force{};           ///< from the other groups, as the mean over the last step
  long long waiting = 0;  ///< the bodies that its Pour has still to add
  double angle = 0;       ///< by which an obstacle has turned about its axis, in radians
};

struct LoadState {
  /// The total on the bodies, as the mean over the last step. A support's is its reaction.
  Vec3 force{};
  Vec3 moment{};  ///< about the origin
};

struct JointState {
  int joint = 0;       ///< an index into Model::joints
  int copy = 0;        ///< in its array
  Vec3 force{};        ///< on its first group, as the mean over the last step
  Vec3 moment{};       ///< the same, about the joint's point on that group
  double opening = 0;  ///< how far its two points are from where it holds them, at the half step
  std::array<long long, 2> bodies{-1, -1};  ///< the ids of those that it holds, or −1
};

/// What has crossed a gauge, less what has come back, or what a sink has removed, since the start.
struct FlowTotals {
  double bodies = 0;
  double mass = 0;
};
using Passage = FlowTotals;  ///< its earlier name

struct BodyState {
  long long id = 0;
  int group = 0;  ///< an index into Model::groups
  double mass = 0;
  Vec3 centre{};
  std::array<double, 4> rotation{};  ///< since the start, as a quaternion (w, x, y, z)
  Vec3 velocity{};
  Vec3 angular_velocity{};
  Vec3 angular_momentum{};  ///< about the centre of mass
  Mat3 stress{};            ///< the volume mean of Cauchy stress

  // What a Placement needs, beside those:
  std::array<double, 4> orientation{1, 0, 0, 0};  ///< from the shape as it is given
  double scale = 1;
  double radius = 0;  ///< zero, but for a sphere
  int piece = 0;
};

/// A probe's material point, or else its body's centre of mass. All of it is doubles.
struct ProbeState {
  double mass =
      0;  ///< of the body; zero, like all else, before it is poured and once it is removed
  Vec3 position{};
  Vec3 displacement{};
  Vec3 velocity{};
  std::array<double, 4> rotation{};  ///< of the body, as in BodyState
  Vec3 angular_velocity{};
  Mat3 stress{};  ///< the mean over the finite element at the point, or else over the body
};

/// A sphere or an ellipsoid. Its surface is centre + axes · u for the unit vectors u.
struct Particle {
  long long body = 0;
  Vec3 centre{};
  Mat3 axes{};
  Vec3 starting_centre{};
  Mat3 starting_axes{};
  Vec3 velocity{};   ///< of the centre
  Mat3 axes_rate{};  ///< so the point at u has the velocity `velocity` + axes_rate · u
  Mat3 stress{};     ///< the volume mean of Cauchy stress
  double plastic_strain = 0;
};

/// One rank's share of a split body, among its Fields. A node on a cut is there on several ranks.
struct FieldPiece {
  long long body = 0;
  int group = 0;
  int first_node = 0;
  int first_element = 0;
  int owned_nodes = 0;  ///< the first, which no other rank owns

  // The index in the whole body of each:
  std::vector<int> node_numbers{};
  std::vector<int> element_numbers{};
};

/// One rank's bodies where they are now, and the fields on them.
struct Fields {
  Mesh mesh;

  // One for each node:
  std::vector<Vec3> displacement;
  std::vector<Vec3> velocity;
  std::vector<double> contact_pressure;  ///< zero, but on finite elements
  std::vector<Mat3> nodal_stress;        ///< the mean of the stresses at the node in its elements

  // One for each element, and then one for each facet:
  std::vector<Mat3> stress;  ///< the mean of Cauchy stress over the element
  std::vector<long long> body;

  std::vector<Facet> facets;  ///< around the bodies that have no elements, on the mesh's nodes
  std::vector<Particle> particles;
  std::vector<FieldPiece> pieces{};  ///< one for each split body, in the order of their ids

  bool may_yield = false;  ///< whether any body of the model may
  /// If so, the equivalent plastic strain, as a mean where `stress` is one.
  std::vector<double> plastic_strain{};
};

/// An obstacle where it is now. A plane has no bounds, and so no outline.
struct ObstacleOutline {
  int group = 0;
  Facets facets{};  ///< empty for a sphere or an ellipsoid, whose surface is centre + axes · u
  Vec3 centre{};
  Mat3 axes{};
};

enum class ContactStatus : std::uint8_t { open = 0, stick = 1, slip = 2 };

struct ContactState {
  Vec3 point{};
  Vec3 normal{};
  Vec3 force{};    ///< on the body that `normal` points into
  double gap = 0;  ///< negative for an overlap
  ContactStatus status = ContactStatus::open;

  // As in InterfaceState, where the pair has one:
  long long first = 0;  ///< which `normal` points into
  long long second = 0;
  double slip = 0;
  double damage = 0;
};

/// Two bodies that have touched over a face. The lengths and the damage are means by area, as they
/// were when the two were last near each other.
struct InterfaceState {
  long long first = 0;   ///< a body's id
  long long second = 0;  ///< the same, or −1 − the index of an obstacle
  double area = 0;
  double opening = 0;
  double slip = 0;
  double normal_force = 0;  ///< positive in compression
  double shear_force = 0;
  double damage = 0;  ///< from 0 to 1
};

/// One point of such a face.
struct InterfacePoint {
  long long first = 0;
  long long second = 0;
  Vec3 point{};
  double opening = 0;
  double slip = 0;
  double damage = 0;
};

enum class StageStatus : std::uint8_t { running, finished, collapsed };

struct StageState {
  std::string name{};
  StageStatus status = StageStatus::running;
  double time = 0;  ///< that it has reached
};

/// Wall-clock seconds, on the rank that took longest over each.
struct PhaseSeconds {
  double setup = 0;
  double bodies = 0;
  double contact = 0;
  double solver = 0;
  double balance = 0;  ///< weighing the ranks' work, partitioning and migrating
};

/// One rank's part of a run.
struct RankStatistics {
  // Now:
  long long bodies = 0;
  long long ghosts = 0;
  long long contacts = 0;
  long long neighbours = 0;  ///< the ranks that it shares a body with
  double body_work = 0;      ///< in units of one rigid sphere's
  double constraint_work = 0;

  // Means over the steps since the start or the restart:
  double messages = 0;  ///< that it sends to single ranks
  double bytes = 0;     ///< in those
  double reductions = 0;
};

/// The steps that missed the tolerance where the settings allow for that: under bounded work, or a
/// fixed count of sweeps.
struct ToleratedMisses {
  long long steps = 0;
  double residual_sum = 0;  ///< of √g, the relative residual
  /// How far a typical contact would have slipped or sunk, had their residuals all pointed one way.
  double drift = 0;
};

/// Totals over the steps so far.
struct RunStatistics {
  long long bodies = 0;  ///< obstacles aside
  long long dofs = 0;
  double contacts_mean = 0;
  double iterations_mean = 0;
  long long matvecs = 0;  ///< products with W; a Gauss–Seidel sweep counts as one
  long long unconverged_steps = 0;
  long long fallback_steps = 0;
  double merit_max = 0;
  double penetration_max = 0;
  long long rebalances = 0;
  double body_imbalance = 1;  ///< the largest rank's load over the mean, now
  double constraint_imbalance = 1;
  PhaseSeconds phase_seconds{};  ///< since the start or the restart
  std::vector<RankStatistics> ranks{};
  SolverWork solver_work{};  ///< its seconds are since the start or the restart
  long long body_space_steps = 0;
  ToleratedMisses misses{};
  double min_thickness = 0;  ///< of a body
  long long split_bodies = 0;
  double linear_iterations_mean = 0;  ///< of GMRES, for a Newton step of the default solver
};

}  // namespace cairn
