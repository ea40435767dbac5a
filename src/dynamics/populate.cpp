#include "dynamics/populate.hpp"

#include <algorithm>
#include <numbers>

#include "core/rotation.hpp"
#include "mesh/generators.hpp"
#include "mesh/topology.hpp"
#include "parallel/exchange.hpp"
#include "parallel/partition.hpp"

namespace cairn {
namespace {

/// One body of a group's shape, of which the group's array makes copies.
struct Piece {
  int prototype = 0;
  Vec3 centre{};
  double cost = 0;
};

Mat3 rotation_of(const Group& group) {
  return rotation_matrix(std::numbers::pi / 180 * group.rotation);
}

std::vector<Piece> pieces_of(const Model& model, const Group& group, PrototypeLibrary& library) {
  if (group.kinematics == Kinematics::obstacle) return {};
  const auto* box = std::get_if<BoxShape>(&group.shape);
  const std::vector<Mesh> meshes = box != nullptr
                                       ? connected_pieces(box_mesh(box->size, box->elements))
                                       : connected_pieces(*std::get<MeshShape>(group.shape).mesh);
  std::vector<Piece> pieces;
  pieces.reserve(meshes.size());
  for (const Mesh& mesh : meshes) {
    pieces.push_back({library.index_of(mesh, model.materials.at(group.material)),
                      mass_properties(mesh, 1).centre, static_cast<double>(mesh.nodes.size())});
  }
  return pieces;
}

Drive drive_of(const Model& model, const Motion& motion) {
  using enum Drive::Quantity;
  Drive drive{
      .direction = motion.direction, .axis = normalized(motion.axis), .origin = motion.origin};
  for (const auto& [name, quantity] :
       {std::pair(motion.displacement, displacement), std::pair(motion.velocity, velocity),
        std::pair(motion.acceleration, acceleration)}) {
    if (name.empty()) continue;
    drive.translation = model.signals.at(name);
    drive.quantity = quantity;
  }
  if (!motion.angular_velocity.empty()) {
    drive.angular_velocity = model.signals.at(motion.angular_velocity);
  }
  return drive;
}

}  // namespace

std::vector<BodySeed> seed_bodies(const Model& model, PrototypeLibrary& library,
                                  const Communicator& ranks) {
  // Until they are partitioned, the ranks take the ids in turn.
  std::vector<BodySeed> seeds;
  std::vector<WeightedPoint> points;
  long long first_id = 0;
  long long id = ranks.rank();
  for (int g = 0; g < std::ssize(model.groups); ++g) {
    const Group& group = model.groups[g];
    const std::vector<Piece> pieces = pieces_of(model, group, library);
    const long long count = std::ssize(pieces) * group.array.size();
    const Mat3 rotation = rotation_of(group);
    for (; id < first_id + count; id += ranks.size()) {
      const auto [copy, index] = std::lldiv(id - first_id, std::ssize(pieces));
      const Piece& piece = pieces[index];
      const Vec3 centre = rotation * piece.centre + group.position + group.array.offset(copy);
      seeds.push_back(
          {{id, g, piece.prototype}, rotation, centre, group.velocity, group.angular_velocity});
      points.push_back({id, centre, piece.cost});
    }
    first_id += count;
  }
  seeds = migrate<BodySeed>(ranks, seeds, partition(points, model.parallel, ranks));
  std::ranges::sort(seeds, {}, [](const BodySeed& seed) { return seed.identity.id; });
  return seeds;
}

std::vector<Obstacle> build_obstacles(const Model& model) {
  std::vector<Obstacle> obstacles;
  for (int g = 0; g < std::ssize(model.groups); ++g) {
    const Group& group = model.groups[g];
    if (group.kinematics != Kinematics::obstacle) continue;
    const Vec3 normal = rotation_of(group) * std::get<PlaneShape>(group.shape).normal;
    for (long long copy = 0; copy < group.array.size(); ++copy) {
      obstacles.emplace_back(g, group.position + group.array.offset(copy), normal,
                             drive_of(model, group.motion), model.time.step);
    }
  }
  return obstacles;
}

}  // namespace cairn
