#pragma once

#include <array>
#include <span>
#include <vector>

#include "body/modes.hpp"
#include "constraint/delassus/contact_rows.hpp"
#include "constraint/world.hpp"
#include "constraint/wrenches/wrench_rows.hpp"
#include "solver/body_space.hpp"

namespace cairn {

/// A body with modes has their amplitudes as its unknowns, and so A = I. Those of any other are its
/// nodes' velocities in its own frame, and its A is that of the undeformed body unless it iterates.
class BodySpaceAssembly {
 public:
  /// The world must outlive this object.
  BodySpaceAssembly(Response response, const World& world)
      : response_(response), world_(world), bodies_(world.bodies), of_contacts_(bodies_) {}

  /// The result lasts until the next call. Collective.
  const BodySpace& assemble(std::span<const Contact> contacts, const ContactRows& rows,
                            const WrenchRows& wrenches);

 private:
  /// Zero for a body that has a block for each node.
  [[nodiscard]] int mode_blocks(const Body& body) const {
    return BodyModes::count_of(*body.prototype, response_) / 3;
  }
  [[nodiscard]] bool is_split(const Body& body) const {
    return response_ == Response::elastic && body.prototype->is_skin();
  }
  /// Calls visit(body, node) for the nodes of each side. An affine body's first stands for it.
  template <class Visit>
  void for_each_node(const Visit& visit) const;
  /// The owners learn which of their bodies have rows, and the ghosts then learn their ids.
  void number_blocks();
  void number_split_blocks();
  void add_owned(const Body& body);
  /// An unknown that a support holds has a row and a column of the identity.
  void add_mesh(const Body& body);
  void add_side(const WrenchRows& part, const WrenchRows::Side& side);

  Response response_;
  const World& world_;
  const Bodies& bodies_;
  WrenchRows of_contacts_;
  std::array<const WrenchRows*, 2> parts_{};  ///< of H, in order
  BodySpace space_;
  std::vector<int> blocks_;  ///< of each node, or at a body's first node that of its first modes
  std::vector<int> modes_;   ///< of each body, among known_modes_
  std::vector<BodyModes> known_modes_;
};

}  // namespace cairn
