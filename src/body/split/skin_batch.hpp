#pragma once

#include <map>
#include <memory>

#include "body/split/split_body.hpp"

namespace cairn {

/// By their ids. Every rank has them all.
using SplitBodies = std::map<long long, SplitBody>;

/// The skins of split bodies with one prototype. Each copies what its body has published, once that
/// has taken the same stage. At one point it answers as a rigid body plus the diagonal of A.
[[nodiscard]] std::unique_ptr<Batch> skin_batch(const Prototype& prototype,
                                                const SplitBodies& bodies, BodyArrays& arrays,
                                                int first, int count);

}  // namespace cairn
