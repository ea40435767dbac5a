#pragma once

#include <span>
#include <vector>

#include "body/collision_shape.hpp"
#include "body/loads/body_load.hpp"
#include "model/model.hpp"

namespace cairn {

/// The mesh with all the blocks and sets that a group's names can mean. A piece has only its own.
[[nodiscard]] const Mesh& labelled_mesh(const Group& group, const Solid& any_piece);

/// For each of the `pieces` of a group's shape, the model's loads whose sets it has a part of.
/// A force at a point gets a set there. Throws an InputError for a load that cannot follow the
/// group.
[[nodiscard]] std::vector<std::vector<BodyLoad>> body_loads(const Model& model, const Group& group,
                                                            std::span<Solid> pieces);

/// Its Temperature loads, of which only the values, the signals and the stages count.
[[nodiscard]] std::vector<BodyLoad> temperatures_of(const Model& model, const Group& group);

}  // namespace cairn
