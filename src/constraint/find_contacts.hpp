#pragma once

#include <optional>
#include <span>

#include "constraint/contact_options.hpp"
#include "constraint/history/contact_history.hpp"
#include "constraint/interfaces/interfaces.hpp"
#include "constraint/joints/joints.hpp"
#include "constraint/search/contact_search.hpp"

namespace cairn {

/// Fills `set` with the contacts at the half step, their rows of H and what they had in the last
/// step, and poses the joints there. See ContactSearch for `min_reach`. Collective.
void find_contacts(const StepContext& step, double min_reach, const ContactOptions& options,
                   ContactSearch& search, ContactHistory& history, Joints& joints,
                   Interfaces& interfaces, ContactSet& set);

/// The search reaches as far as the velocities before the step could close a gap, but a load or a
/// lever may throw a body further. If the nodal `changes` of the free velocities do, this returns a
/// wider reach to try. Collective.
[[nodiscard]] std::optional<double> reach_if_outrun(const ContactSet& set,
                                                    const ContactSearch& search,
                                                    std::vector<Vec3> changes);

}  // namespace cairn
