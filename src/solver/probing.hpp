#pragma once

#include <array>
#include <span>

#include "solver/stored_problem.hpp"

namespace cairn {

/// The ids of the one or two things through which a contact acts on others; negative for none.
using Carriers = std::array<long long, 2>;

/// The most blocks of a W that is stored whole: 1.5 GB.
inline constexpr std::size_t max_stored_blocks = 20'000'000;

/// The whole problem on rank 0, in the order of the ranks, and an empty one on the others.
///
/// It finds the entries of W from products, three for each set of contacts that act on no contact
/// in common. Collective; throws a RunError if there are more than max_stored_blocks.
[[nodiscard]] StoredProblem store_by_probing(const ContactProblem& problem,
                                             std::span<const Carriers> carriers,
                                             std::span<const Vec3> guess);

}  // namespace cairn
