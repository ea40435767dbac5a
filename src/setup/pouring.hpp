#pragma once

#include <span>
#include <vector>

#include "body/bodies.hpp"
#include "body/obstacles/obstacle.hpp"
#include "core/communicator.hpp"
#include "geometry/shape_contact.hpp"
#include "setup/body_templates.hpp"
#include "setup/pour_places.hpp"

namespace cairn {

/// A group whose bodies enter a box as room appears.
///
/// Each round draws places in the box, and fills a random choice of those that are free. A rank
/// looks only at its own slab of places and at those near its bodies. The bodies and their ids do
/// not depend on the count of ranks.
class Pouring {
 public:
  /// How far it has come.
  struct Progress {
    long long poured = 0;
    long long rounds = 0;
  };

  /// The templates take turns. Throws an InputError if one does not fit in the box.
  Pouring(const Model& model, int group, long long first_id,
          std::span<const BodyTemplate> templates, PrototypeLibrary& library);

  /// Adds the bodies for which there is room, before a step of length h, and returns whether any
  /// rank got one. Collective.
  bool pour(Bodies& bodies, std::span<const Obstacle> obstacles, double h,
            const Communicator& ranks);

  [[nodiscard]] int group() const { return seed_.identity.group; }
  [[nodiscard]] long long waiting() const { return count_ - progress_.poured; }
  [[nodiscard]] Vec3 middle() const { return cells_.box.centre(); }
  [[nodiscard]] const Progress& progress() const { return progress_; }
  void resume(const Progress& progress) { progress_ = progress; }

 private:
  struct Kind {
    int prototype = 0;
    Vec3 middle{};  ///< of its bounds, from its centre of mass
  };

  /// The places of this rank's slab that nothing is in. Collective.
  [[nodiscard]] std::vector<BoundingBox> free_places(const PourPlaces& places,
                                                     std::span<const Body> bodies,
                                                     std::span<const Obstacle> obstacles,
                                                     const Communicator& ranks) const;
  /// The places that one of the bodies is in, in order.
  [[nodiscard]] std::vector<long long> blocked_by(std::span<const Body> bodies,
                                                  const PourPlaces& places) const;
  /// `frame` takes the solid into space.
  [[nodiscard]] bool is_blocked(const BoundingBox& place, const IndexedShape& solid,
                                const RigidMap& frame) const;
  [[nodiscard]] bool is_blocked(const BoundingBox& place, const Obstacle& obstacle) const;

  BodySeed seed_;  ///< with the id of the first body
  long long count_;
  std::uint64_t key_;  ///< of the random numbers
  std::vector<Kind> kinds_;
  PourCells cells_;  ///< whose size holds any of the bodies
  PeriodicCell period_;
  double radius_ = 0;  ///< of a ball, around the middle of a place, that does
  Progress progress_;
};

}  // namespace cairn
