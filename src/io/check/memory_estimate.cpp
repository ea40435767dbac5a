#include "io/check/memory_estimate.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "io/check/shape_measures.hpp"
#include "model/validate.hpp"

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

/// Nested dissection leaves O(n^(4/3)) entries for a compact body, and fewer for a thin one.
double factor_bytes(const ShapeMeasure& body) {
  const auto [least, greatest] = std::ranges::minmax(body.size.components);
  return 1700 * body.nodes * std::cbrt(body.nodes * least / greatest);
}

double finite_element_bytes(const Group& group, double bodies, double per_contact) {
  const std::vector<ShapeMeasure> pieces = shape_measures(group);
  const double copies = bodies / static_cast<double>(pieces.size());
  std::set<std::array<float, 4>> kinds;  // shifted copies share their factors
  const auto rounded = [](double number) { return static_cast<float>(number); };
  double bytes = 0;
  for (const ShapeMeasure& piece : pieces) {
    // A contact for each node of the surface, of which a lone body has one side in use.
    const double sides = bodies > 1 ? 6 : 1;
    const double contacts = std::min(piece.nodes, sides * std::pow(piece.nodes, 2.0 / 3));
    bytes += copies * (body_bytes + piece.nodes * node_bytes + contacts * per_contact);
    const auto [x, y, z] = piece.size.components;
    const bool is_new =
        kinds.insert({rounded(piece.nodes), rounded(x), rounded(y), rounded(z)}).second;
    if (group.formulation == Formulation::total_lagrangian) bytes += copies * factor_bytes(piece);
    if (is_new) bytes += factor_bytes(piece);
  }
  return bytes;
}

}  // namespace

double estimated_memory(const Model& model) {
  const double per_contact = contact_bytes(model.solver.method);
  double bytes = program_bytes;
  for (const Group& group : model.groups) {
    if (group.kinematics == Kinematics::obstacle) {
      bytes += obstacle_node_bytes *
               (validate_shape("", group) + static_cast<double>(group.array.size()));
    } else if (group.kinematics == Kinematics::finite_element) {
      bytes += finite_element_bytes(group, body_count(group), per_contact);
    } else {
      // Three neighbours for each body, which a flat face touches at four corners.
      const double contacts = shape_measures(group).front().nodes > 0 ? 12 : 3;
      bytes += body_count(group) * (body_bytes + contacts * per_contact);
    }
  }
  return bytes;
}

}  // namespace cairn
