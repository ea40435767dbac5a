#include "body/split/split_cost.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace cairn {

/// Nested dissection leaves O(n^(4/3)) entries for a compact body, and fewer for a thin one.
double MeshCount::breadth() const {
  const auto [least, greatest] = std::ranges::minmax(size.components);
  return std::cbrt(nodes * least / greatest);
}

double MeshCount::factor_bytes() const {
  return (is_lagrangian ? copies + 1 : 1) * 1700 * nodes * breadth();
}

double MeshCount::multigrid_bytes() const { return copies * nodes * (is_lagrangian ? 24e3 : 15e3); }

double MeshCount::factor_work(double steps, int ranks) const {
  const double solve = 1.9 * nodes * breadth();
  const double factorisation = 0.03 * solve * breadth() * breadth();
  const double touching = std::pow(nodes, 2.0 / 3);
  const double condensation = 0.25 * solve * touching;
  // A Lagrangian body has no condensed compliance for its products.
  const double step = is_lagrangian ? factorisation + 30 * solve : 2 * solve;
  return factorisation + condensation + std::ceil(copies / ranks) * steps * step;
}

double MeshCount::multigrid_work(double steps, int ranks) const {
  constexpr double overhead = 300;  // of each body's messages and coarse levels, in nodes
  const auto [least, greatest] = std::ranges::minmax(size.components);
  const double cycles = 250 * std::sqrt(greatest / least) * flatness;  // a thin body takes more
  const double hierarchy = 300;
  const double step = is_lagrangian ? hierarchy + 3 * cycles : cycles;
  return copies * (nodes / ranks + overhead) * (hierarchy + steps * step);
}

double flatness_of(const Mesh& mesh) {
  double sum = 0;
  for (const Element& element : mesh.elements) {
    double least = std::numeric_limits<double>::infinity();
    double greatest = 0;
    for (int i = 0; i < corner_count(element.type); ++i) {
      for (int j = 0; j < i; ++j) {
        const double square = squared_norm(mesh.nodes[element[i]] - mesh.nodes[element[j]]);
        least = std::min(least, square);
        greatest = std::max(greatest, square);
      }
    }
    sum += std::max(1.0, std::sqrt(greatest / least / 3));
  }
  return sum / static_cast<double>(mesh.elements.size());
}

}  // namespace cairn
