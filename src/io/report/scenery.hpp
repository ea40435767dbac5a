#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/mat3.hpp"
#include "geometry/facets.hpp"
#include "io/report/ground.hpp"
#include "mesh/element.hpp"

namespace cairn {

/// What a point of a body is coloured by.
struct Shading {
  float stress = 0;    ///< von Mises's
  float distance = 0;  ///< from where it started, on the ground
};

/// The last picture of a run, as surfaces.
struct Scenery {
  struct Face {
    Facet nodes{};
    long long body = 0;
  };

  /// Its surface is centre + axes · u for the unit vectors u.
  struct Round {
    Vec3 centre{};
    Mat3 axes{};
    Shading shading{};
    long long body = 0;
  };

  double time = 0;
  RigidMap ground_motion{};                         ///< at that time
  std::string omissions = "Planes are not drawn.";  ///< as sentences for the reader
  std::vector<Vec3> nodes;
  std::vector<Shading> shadings;  ///< one for each node
  std::vector<Face> faces;
  std::vector<Round> rounds;
  Facets obstacles;

  /// How far a point has moved on the ground.
  [[nodiscard]] float distance_of(const Vec3& place, const Vec3& displacement) const {
    return static_cast<float>(norm(place - ground_motion(place - displacement)));
  }

  /// Adds every side of an element, from its corners. Those inside a body are merely hidden.
  void add_sides(const Element& element, long long body) {
    for (int side = 0; side < side_count(element.type); ++side) {
      faces.push_back({face_of(element, side).corners, body});
    }
  }
};

// Each gives none if the folder has no picture in that format, and throws a RunError whose message
// is a sentence if the picture is damaged.
[[nodiscard]] std::optional<Scenery> read_vtk_scenery(const std::filesystem::path& folder,
                                                      const Ground& ground);
[[nodiscard]] std::optional<Scenery> read_exodus_scenery(const std::filesystem::path& folder,
                                                         const Ground& ground);

/// The picture of a collapse.
[[nodiscard]] std::optional<Scenery> read_mechanism(const std::filesystem::path& folder);
/// The points of the joints at that time, as balls whose `stress` is the damage and whose
/// `distance` is the opening. They have no size yet.
[[nodiscard]] std::vector<Scenery::Round> read_joint_points(const std::filesystem::path& folder,
                                                            double time);

}  // namespace cairn
