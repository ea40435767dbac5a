#pragma once

#include <vector>

#include "distribution/scene.hpp"
#include "observe/observations.hpp"

namespace cairn {

// Collective:
[[nodiscard]] Energies observe_energies(const Scene& scene);
[[nodiscard]] std::vector<GroupState> observe_groups(const Scene& scene);
[[nodiscard]] std::vector<LoadState> observe_loads(const Scene& scene);
[[nodiscard]] std::vector<JointState> observe_joints(const Scene& scene);
[[nodiscard]] Fields observe_fields(const Scene& scene);

// Not collective:
[[nodiscard]] double own_potential_energy(const Scene& scene);
/// Of an owned body, with its Batch::stresses().
[[nodiscard]] BodyState observe_body(const Scene& scene, int index, std::span<const Mat3> stresses);
[[nodiscard]] std::vector<BodyState> observe_bodies(const Scene& scene, long long first_id,
                                                    long long end_id);
[[nodiscard]] std::vector<ObstacleOutline> observe_obstacles(const Scene& scene);
[[nodiscard]] std::vector<ContactState> observe_contacts(const Scene& scene);

}  // namespace cairn
