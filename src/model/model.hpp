#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "body/kinematics.hpp"
#include "constraint/settings.hpp"
#include "core/lattice.hpp"
#include "core/signal.hpp"
#include "geometry/facets.hpp"
#include "material/material.hpp"
#include "mesh/mesh.hpp"
#include "parallel/settings.hpp"
#include "solver/settings.hpp"

namespace cairn {

/// Each connected piece of the mesh is one body.
struct MeshShape {
  std::shared_ptr<const Mesh> mesh;
};

/// A box centred on the shape's origin.
struct BoxShape {
  Vec3 size{};
  std::array<int, 3> elements{1, 1, 1};  ///< cells, each filled with elements of the type
  ElementType type = ElementType::hex8;
};

/// The solid half-space behind a plane through the shape's origin. `normal` points out of it.
struct PlaneShape {
  Vec3 normal{0, 0, 1};
};

struct SphereShape {
  double radius = 0;
};

/// An ellipsoid with its axes along x, y and z.
struct EllipsoidShape {
  Vec3 radii{};
};

/// The convex hull of points, which are given from the shape's origin.
struct ConvexShape {
  std::vector<Vec3> vertices;
};

/// A tube of flat facets along z, centred on the shape's origin. One of its inner edges is at
/// x = radius, y = 0.
struct PipeShape {
  double radius = 0;  ///< of the inner edges
  double thickness = 0;
  double length = 0;
  int facets = 32;
};

/// A wall of triangles without thickness, open or closed, that bodies touch from either side.
struct SurfaceShape {
  std::shared_ptr<const std::vector<Triangle>> triangles;
};

/// Spheres that move as one rigid grain, and may overlap.
struct ClumpShape {
  std::vector<Vec3> centres{};  ///< from the shape's origin
  std::vector<double> radii{};
};

using Shape = std::variant<BoxShape, MeshShape, PlaneShape, SphereShape, EllipsoidShape,
                           ConvexShape, PipeShape, SurfaceShape, ClumpShape>;

[[nodiscard]] inline bool is_round(const Shape& shape) {
  return std::holds_alternative<SphereShape>(shape) ||
         std::holds_alternative<EllipsoidShape>(shape) || std::holds_alternative<ClumpShape>(shape);
}

/// A grading curve: the share of the bodies that is no larger than each size, linear between them.
struct Grading {
  enum class Measure { count, mass };

  std::vector<double> sizes{};    ///< factors on the shape, in order; empty for the shape as it is
  std::vector<double> passing{};  ///< from 0 to 1; empty for equal steps
  Measure measure = Measure::count;
};

/// Where one body starts, before the group's own rotation and position.
struct Placement {
  Vec3 centre{};                               ///< of mass
  std::array<double, 4> rotation{1, 0, 0, 0};  ///< of the shape, as a quaternion (w, x, y, z)
  Vec3 velocity{};
  Vec3 angular_velocity{};
  double scale = 1;   ///< a factor on the shape
  double radius = 0;  ///< of a sphere, in place of that; zero for none
  int piece = 0;      ///< which of a mesh's connected pieces it is, from zero
};

/// Bodies that enter the box between two corners as room appears, each wholly inside it.
struct Pour {
  int count = 0;
  Vec3 lower{};
  Vec3 upper{};
  int seed = 0;  ///< of the random places
  Grading grading{};
};

/// One part of an obstacle's motion, such as one component of an earthquake record.
struct Shift {
  std::string name{};
  /// The shift is `direction`, as given, times the displacement, which one of these signals gives.
  Vec3 direction{};
  std::string displacement{};
  std::string velocity{};
  std::string acceleration{};
};

/// How an obstacle moves. Each string names a signal of the model, or is empty.
struct Motion {
  /// The shift is `direction`, as given, times the displacement, which one of these signals gives.
  Vec3 direction{};
  std::string displacement{};
  std::string velocity{};
  std::string acceleration{};

  /// The obstacle turns about the line through `origin` along `axis`, which moves with the shift.
  Vec3 axis{};
  Vec3 origin{};
  std::string angular_velocity{};

  std::vector<Shift> shifts{};  ///< these add to the shift above

  /// In place of the three signals for the shift: it moves along `direction` to bear this force.
  std::string force{};

  [[nodiscard]] Shift own_shift() const {
    return {"", direction, displacement, velocity, acceleration};
  }
};

/// One or many bodies that are described together.
struct Group {
  std::string name{};
  Kinematics kinematics = Kinematics::finite_element;
  Shape shape{};
  std::string material{};   ///< a key of Model::materials; an obstacle needs none
  Vec3 rotation{};          ///< a rotation vector in degrees, about the shape's origin
  Vec3 position{};          ///< the shift that follows the rotation
  Vec3 velocity{};          ///< at the start
  Vec3 angular_velocity{};  ///< at the start, about each body's centre of mass; radians per time
  Lattice array{};          ///< copies, the first at `position`
  Motion motion{};          ///< obstacles only
  Scheme scheme = Scheme::linearly_implicit;            ///< deformable bodies only
  std::optional<Pour> pour{};                           ///< in place of `position` and `array`
  Formulation formulation = Formulation::corotational;  ///< finite elements only
  /// For a block of the mesh, by its name or id, a material in place of the group's.
  std::map<std::string, std::string> block_materials{};
  /// A body for each, in place of one copy of the shape.
  std::shared_ptr<const std::vector<Placement>> placements{};
  std::optional<double> until{};  ///< the time at which an obstacle goes away
  bool self_contact = false;      ///< finite elements only
  Vec3 surface_velocity{};        ///< of an obstacle that is a belt
};

enum class LoadType {
  fixed,
  pressure,
  force,
  velocity,
  moment,
  acceleration,
  pretension,
  temperature
};

/// A support or a load, on each body of a finite-element group that has a part of the set. A force
/// without a set, a moment or an acceleration acts on each body of any moving group.
struct Load {
  std::string name{};
  std::string group{};
  // One of these is a set's name, in any letter case, or its id:
  std::string side_set{};
  std::string node_set{};

  LoadType type = LoadType::fixed;
  /// Those of x, y and z, in space, that a `fixed` or `velocity` support holds.
  std::array<bool, 3> components{true, true, true};
  double value = 0;      ///< the pressure, positive where it pushes in, a tension or a temperature
  Vec3 vector{};         ///< the velocity, or the total force on the set of one copy of the shape
  std::string signal{};  ///< scales the value or the vector; empty for none
  /// Of a force without a set: where it acts on the group's first body, in space at the start.
  std::optional<Vec3> point{};
  std::vector<std::string> stages{};  ///< in which it acts; empty for all

  [[nodiscard]] bool has_set() const { return !side_set.empty() || !node_set.empty(); }
};

/// It holds, in each group, the body that starts nearest to its point.
struct Joint {
  std::string name{};
  JointType type = JointType::ball;
  std::vector<std::string> groups{};  ///< two, or one that is joined to the ground
  Vec3 point{};                       ///< in space, at the start
  Vec3 other_point{};                 ///< a link's end on the second group or the ground
  Vec3 axis{};                        ///< of a hinge or a slider
  double radius = 0;     ///< within which the nodes of a finite-element body share its load
  bool collide = false;  ///< whether its two sides still touch each other
  Lattice array{};       ///< copies, each with its own nearest bodies

  // Of a spring or a cable:
  double stiffness = 0;   ///< zero for a cable that does not stretch
  double damping = 0;     ///< a time: the dashpot is this times the stiffness
  double pretension = 0;  ///< at the start
};

/// A box that removes the bodies whose centres enter it.
struct Sink {
  std::string name{};
  Vec3 lower{};
  Vec3 upper{};
  std::vector<std::string> groups{};  ///< empty for all
};

/// Counts the bodies whose centres cross a plane.
struct Gauge {
  std::string name{};
  Vec3 point{};
  Vec3 normal{};                      ///< the direction that counts as positive
  double radius = 0;                  ///< of a disc around the point; zero for the whole plane
  std::vector<std::string> groups{};  ///< empty for all
};

/// A body, or a material point of one, whose history is written.
struct Probe {
  std::string name{};
  std::string group{};  ///< of moving bodies
  /// Counted from zero within the group. Without it, the body that starts nearest to `point`, or
  /// the group's first.
  std::optional<int> body{};
  std::optional<Vec3> point{};  ///< in space, at the start; without it, the centre of mass
  std::string relative_to{};    ///< an obstacle group, in whose frame the motion is given
};

struct TimeSettings {
  double step = 0;
  double end = 0;
};

enum class StageType { dynamic, static_equilibrium };

/// One part of an analysis. Time runs on through all of them.
struct Stage {
  std::string name{};
  StageType type = StageType::dynamic;
  double duration = 0;
  double step = 0;  ///< the longest step, or increment

  [[nodiscard]] bool is_static() const { return type == StageType::static_equilibrium; }
};

/// A box that repeats along some axes. What leaves it on one side enters on the other.
struct Periodic {
  Vec3 lower{};
  Vec3 upper{};
  std::array<bool, 3> axes{true, true, true};
};

/// All that defines a simulation, as plain data, in any consistent units.
struct Model {
  Vec3 gravity{};
  TimeSettings time{};
  std::map<std::string, Material> materials{};
  std::map<std::string, Signal> signals{};
  std::vector<Group> groups{};  ///< moving bodies are numbered from zero in this order
  ContactSettings contact{};
  SolverSettings solver{};
  ParallelSettings parallel{};
  std::vector<Load> loads{};
  std::vector<Joint> joints{};
  std::vector<Sink> sinks{};
  std::vector<Gauge> gauges{};
  std::vector<Probe> probes{};
  std::string gravity_signal{};  ///< scales the gravity; empty for none
  std::vector<Stage> stages{};   ///< in place of `time`
  std::optional<Periodic> periodic{};
};

}  // namespace cairn
