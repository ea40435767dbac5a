#pragma once

#include <span>
#include <vector>

#include "body/body_records.hpp"
#include "body/prototype_library.hpp"
#include "core/communicator.hpp"
#include "parallel/settings.hpp"

namespace cairn {

/// Gets from neighbours[n] the meshes of the `prototypes[n]` that this rank lacks. The neighbours
/// must make the same call.
void fetch_meshes(PrototypeLibrary& library, const Communicator& ranks,
                  std::span<const int> neighbours, const std::vector<std::vector<int>>& prototypes);

/// Sends each body to its rank, with its mesh if that is lacking there. Returns the bodies that
/// this rank then holds, in the order of their ids. Collective.
[[nodiscard]] BodyRecords send_bodies(const BodyRecords& records, std::span<const int> destinations,
                                      PrototypeLibrary& library, const Communicator& ranks);

/// The same, to where a partition by their positions and `costs` puts them. Their contacts are to
/// be there too. Collective.
[[nodiscard]] BodyRecords share_out_bodies(BodyRecords records, std::span<const double> costs,
                                           const ParallelSettings& settings,
                                           PrototypeLibrary& library, const Communicator& ranks);

}  // namespace cairn
