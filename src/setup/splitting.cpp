#include "setup/splitting.hpp"

#include <algorithm>
#include <cmath>

#include "body/elements/compliance/compliance.hpp"
#include "model/validate.hpp"

namespace cairn {
namespace {

/// Below it, factors are never much the slower, and they are the surer.
constexpr double min_split_nodes = 4000;
/// Larger factors would not fit beside those of the other ranks on a common machine.
constexpr double max_factor_bytes = 4e9;
/// What any other body adds to a step, once it has multigrid's Newton steps in place of sweeps.
constexpr double companion_work = 20e3;
constexpr double iterations_an_increment = 4;

}  // namespace

bool may_split(const Model& model, const Group& group) {
  const auto tightens_it = [&](const Load& load) {
    return load.type == LoadType::pretension && load.group == group.name;
  };
  return std::ranges::none_of(model.loads, tightens_it) && model.solver.takes_split_bodies() &&
         group.kinematics == Kinematics::finite_element &&
         group.scheme == Scheme::linearly_implicit && !group.pour;
}

std::vector<char> choose_splits(const Model& model, std::span<const MeshCount> meshes, int ranks) {
  const SplitChoice choice = model.parallel.split_bodies;
  std::vector<char> splits(meshes.size(), choice == SplitChoice::always ? 1 : 0);
  const auto is_large = [](const MeshCount& mesh) { return mesh.nodes >= min_split_nodes; };
  if (choice != SplitChoice::automatic || std::ranges::none_of(meshes, is_large)) return splits;

  double steps = model.stages.empty() ? std::ceil(model.time.end / model.time.step) : 0;
  for (const Stage& stage : model.stages)
    steps +=
        (stage.is_static() ? iterations_an_increment : 1) * std::ceil(stage.duration / stage.step);
  double companions = 0;
  for (const Group& group : model.groups)
    companions += group.kinematics == Kinematics::obstacle ? 0 : body_count(group);
  double saving = 0;
  bool fits = true;
  for (std::size_t m = 0; m < meshes.size(); ++m) {
    const MeshCount& mesh = meshes[m];
    if (mesh.nodes <= max_dense_nodes) continue;
    splits[m] = 1;
    companions -= mesh.copies;
    saving += mesh.factor_work(steps, ranks) - mesh.multigrid_work(steps, ranks);
    fits = fits && mesh.factor_bytes() <= std::max(max_factor_bytes, mesh.multigrid_bytes());
  }
  if (fits && saving <= steps * companions * companion_work) std::ranges::fill(splits, 0);
  return splits;
}

}  // namespace cairn
