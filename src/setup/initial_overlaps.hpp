#pragma once

#include <set>

#include "distribution/scene.hpp"
#include "model/model.hpp"
#include "setup/starting_overlaps.hpp"

namespace cairn {

/// Decides what becomes of each overlap at the start, as InitialOverlap says, gives the contacts
/// their offsets, and counts the outcomes in `overlaps`. Returns this rank's pairs that get no
/// rigid move. `reach` must cover the deepest overlap and the error of faceting. Collective.
std::set<PairKey> settle_initial_overlaps(const Model& model, double reach, Scene& scene,
                                          StartingOverlaps& overlaps);

}  // namespace cairn
