#pragma once

#include <random>
#include <span>
#include <vector>

#include "body/bodies.hpp"
#include "body/obstacle.hpp"
#include "core/communicator.hpp"
#include "dynamics/pieces.hpp"
#include "geometry/outline_contact.hpp"

namespace cairn {

/// A group whose bodies enter a box as room appears.
///
/// The box is cut into cells that each hold one body. Every rank draws the same cells, and the same
/// places within them, so the bodies and their ids do not depend on the count of ranks.
class Pouring {
 public:
  /// The pieces take turns. Throws an InputError if one does not fit in the box.
  Pouring(const Model& model, int group, long long first_id, std::span<const Piece> pieces,
          PrototypeLibrary& library);

  /// Adds the bodies for which there is room, and returns whether any rank got one. Collective.
  bool pour(Bodies& bodies, std::span<const Obstacle> obstacles, const Communicator& ranks);

  [[nodiscard]] int group() const { return seed_.identity.group; }
  [[nodiscard]] Vec3 middle() const { return box_.centre(); }

 private:
  struct Kind {
    int prototype = 0;
    Vec3 middle{};  ///< of its bounds, from its centre of mass
  };

  [[nodiscard]] double draw();
  [[nodiscard]] std::vector<long long> draw_cells();
  [[nodiscard]] std::vector<BoundingBox> draw_places();
  /// For each place, 1 if one of the bodies is in it, and otherwise 0.
  [[nodiscard]] std::vector<double> blocked_by(std::span<const Body> bodies,
                                               std::span<const BoundingBox> places) const;
  /// `frame` takes the solid into space.
  [[nodiscard]] bool is_blocked(const BoundingBox& place, const IndexedOutline& solid,
                                const RigidMap& frame) const;
  [[nodiscard]] bool is_blocked(const BoundingBox& place, const Obstacle& obstacle) const;

  BodySeed seed_;  ///< with the id of the next body
  long long first_id_;
  long long end_id_;
  std::vector<Kind> kinds_;
  BoundingBox box_;
  Vec3 size_;          ///< of a box that holds any piece
  double radius_ = 0;  ///< of a ball, around the middle of that box, that does
  Lattice cells_;
  int slab_axis_ = 0;  ///< along which the ranks share the new bodies
  std::mt19937_64 random_;
};

}  // namespace cairn
