#pragma once

#include "distribution/scene.hpp"
#include "model/model.hpp"
#include "setup/starting_overlaps.hpp"

namespace cairn {

/// Throws an InputError if a body starts too deep inside an obstacle or another body to be pushed
/// out, and otherwise returns the lesser overlaps. It also readies the bodies for the contacts that
/// it finds. Collective.
[[nodiscard]] StartingOverlaps check_start(const Model& model, Scene& scene);

}  // namespace cairn
