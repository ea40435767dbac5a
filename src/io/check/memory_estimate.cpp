#include "io/check/memory_estimate.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "io/check/shape_measures.hpp"
#include "model/group_materials.hpp"
#include "model/validate.hpp"
#include "setup/splitting.hpp"

// The constants are fitted to peak_memory_bytes of runs; see doc/check.md.

namespace cairn {
namespace {

constexpr double program_bytes = 68e6;
constexpr double body_bytes = 2200;
constexpr double node_bytes = 1000;
constexpr double obstacle_node_bytes = 400;

double contact_bytes(SolverMethod method) {
  using enum SolverMethod;
  return method == sor || method == gauss_seidel || method == jacobi || method == penalty ? 700
                                                                                          : 2000;
}

/// Without their matrices, which it adds to `meshes`.
double finite_element_bytes(const Model& model, const Group& group, double per_contact,
                            std::vector<MeshCount>& meshes) {
  const double bodies = body_count(group);
  const std::vector<ShapeMeasure> pieces = shape_measures(group);
  const double copies = bodies / static_cast<double>(pieces.size());
  std::map<std::array<float, 4>, std::size_t> kinds;  // shifted copies share their factors
  const auto rounded = [](double number) { return static_cast<float>(number); };
  double bytes = 0;
  for (const ShapeMeasure& piece : pieces) {
    // A contact for each node of the surface, of which a lone body has one side in use.
    const double sides = bodies > 1 ? 6 : 1;
    const double contacts = std::min(piece.nodes, sides * std::pow(piece.nodes, 2.0 / 3));
    bytes += copies * (body_bytes + piece.nodes * node_bytes + contacts * per_contact);
    const auto [x, y, z] = piece.size.components;
    const auto [kind, is_new] = kinds.try_emplace(
        {rounded(piece.nodes), rounded(x), rounded(y), rounded(z)}, meshes.size());
    if (is_new) meshes.push_back({piece.nodes, piece.size, 0, refactorises(model, group)});
    meshes[kind->second].copies += copies;
  }
  return bytes;
}

}  // namespace

double estimated_memory(const Model& model) {
  const double per_contact = contact_bytes(model.solver.method);
  std::vector<MeshCount> whole;
  std::vector<MeshCount> splittable;
  double bytes = program_bytes;
  for (const Group& group : model.groups) {
    if (group.kinematics == Kinematics::obstacle) {
      bytes += obstacle_node_bytes *
               (validate_shape("", group) + static_cast<double>(group.array.size()));
    } else if (group.kinematics == Kinematics::finite_element) {
      bytes += finite_element_bytes(model, group, per_contact,
                                    may_split(model, group) ? splittable : whole);
    } else {
      // Three neighbours for each body, which a flat face touches at four corners.
      const double contacts = shape_measures(group).front().nodes > 0 ? 12 : 3;
      bytes += body_count(group) * (body_bytes + contacts * per_contact);
    }
  }
  for (const MeshCount& mesh : whole) bytes += mesh.factor_bytes();
  const std::vector<char> splits = choose_splits(model, splittable, 1);
  for (std::size_t m = 0; m < splits.size(); ++m)
    bytes += splits[m] != 0 ? splittable[m].multigrid_bytes() : splittable[m].factor_bytes();
  return bytes;
}

}  // namespace cairn
