#pragma once

#include <span>
#include <vector>

#include "body/split/split_cost.hpp"
#include "model/model.hpp"

namespace cairn {

/// Whether a group's bodies could be split.
[[nodiscard]] bool may_split(const Model& model, const Group& group);

/// Which of those `meshes` are split, on so many ranks. All bodies in contact with a split one join
/// its Newton steps, so the choice is made for the model as a whole.
[[nodiscard]] std::vector<char> choose_splits(const Model& model, std::span<const MeshCount> meshes,
                                              int ranks);

}  // namespace cairn
