#pragma once

#include <vector>

#include "body/bodies.hpp"
#include "constraint/ghost_exchange.hpp"
#include "parallel/halo.hpp"

namespace cairn {

/// The broad phase across ranks, and the ghosts of other ranks' bodies that it calls for.
class Ghosts final : public GhostExchange {
 public:
  Ghosts(Bodies& bodies, const Communicator& ranks) : bodies_(bodies), ranks_(ranks) {}

  [[nodiscard]] std::vector<BodyPair> find_pairs(std::span<const BoundingBox> boxes) override;
  void update_ghosts() override;
  void select_nodes(std::span<char> used) override {
    selected_ = nodes_.restricted_to(used);
    selected_.flag_shared(used);
  }
  void add_to_owners(std::span<Vec3> nodal) override { selected_.add_to_owners(nodal); }
  void copy_to_ghosts(std::span<Vec3> nodal) override { selected_.copy_to_ghosts(nodal); }
  [[nodiscard]] int sharers(int body) const override { return sharers_[body]; }

 private:
  void build_halos(const std::vector<int>& neighbours, const std::vector<HaloLink>& links);

  Bodies& bodies_;
  Communicator ranks_;
  Halo<Vec3> nodes_;
  Halo<Vec3> selected_;
  Halo<Mat3> rotations_;
  std::vector<int> sharers_;
};

}  // namespace cairn
