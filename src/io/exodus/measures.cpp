#include "io/exodus/measures.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <string_view>

#include "core/disjoint_sets.hpp"
#include "core/mat3.hpp"
#include "mesh/hexahedron.hpp"

namespace cairn {
namespace {

using VolumeFormula = double (*)(std::span<const Vec3> nodes);

double hex8_volume(std::span<const Vec3> nodes) {
  std::array<Vec3, 8> corners;
  std::ranges::copy(nodes, corners.begin());
  return hexahedron_volume(corners);
}

double tetra4_volume(std::span<const Vec3> x) {
  return determinant({x[1] - x[0], x[2] - x[0], x[3] - x[0]}) / 6;
}

/// det ∂x/∂ξ at the barycentric point `l`, for x = Σ lᵢ (2lᵢ − 1) xᵢ + Σ 4 lᵢ lⱼ xᵢⱼ.
double tetra10_jacobian(std::span<const Vec3> x, const std::array<double, 4>& l) {
  constexpr std::array<std::array<int, 2>, 6> edges{
      {{0, 1}, {1, 2}, {2, 0}, {0, 3}, {1, 3}, {2, 3}}};
  std::array<Vec3, 4> slopes;  // ∂x/∂lᵢ
  for (int i = 0; i < 4; ++i) slopes[i] = (4 * l[i] - 1) * (x[i] - x[0]);
  for (int edge = 0; edge < 6; ++edge) {
    const auto [i, j] = edges[edge];
    slopes[i] += 4 * l[j] * (x[4 + edge] - x[0]);
    slopes[j] += 4 * l[i] * (x[4 + edge] - x[0]);
  }
  return 6 * tetra4_volume(slopes);
}

/// The Jacobian is cubic, so the five-point rule is exact, for curved edges too.
double tetra10_volume(std::span<const Vec3> nodes) {
  double mean = -4.0 / 5 * tetra10_jacobian(nodes, {0.25, 0.25, 0.25, 0.25});
  for (int corner = 0; corner < 4; ++corner) {
    std::array<double, 4> point{};
    point.fill(1.0 / 6);
    point[corner] = 0.5;
    mean += 9.0 / 20 * tetra10_jacobian(nodes, point);
  }
  return mean / 6;
}

VolumeFormula volume_formula(const ExodusBlock& block) {
  if (block.is("hex") && block.nodes_per_element == 8) return hex8_volume;
  if (block.is("tet") && block.nodes_per_element == 4) return tetra4_volume;
  if (block.is("tet") && block.nodes_per_element == 10) return tetra10_volume;
  return nullptr;
}

bool has_no_volume(const ExodusBlock& block) {
  constexpr std::array families{"shell", "quad", "tri", "beam", "bar", "truss", "sphere"};
  return block.element_ids.empty() ||
         std::ranges::any_of(families, [&](const char* family) { return block.is(family); });
}

std::optional<double> block_volume(const ExodusMesh& mesh, const ExodusBlock& block) {
  if (has_no_volume(block)) return 0;
  const VolumeFormula formula = volume_formula(block);
  if (formula == nullptr) return std::nullopt;
  double sum = 0;
  std::vector<Vec3> positions(block.nodes_per_element);
  for (auto node = block.connectivity.begin(); node != block.connectivity.end();) {
    for (Vec3& position : positions) position = mesh.nodes[*node++];
    const double volume = formula(positions);
    if (!std::isfinite(volume) || volume < 0) return std::nullopt;
    sum += volume;
  }
  return sum;
}

}  // namespace

long long count_elements(const ExodusMesh& mesh) {
  long long elements = 0;
  for (const ExodusBlock& block : mesh.blocks) elements += std::ssize(block.element_ids);
  return elements;
}

std::optional<long long> count_bodies(const ExodusMesh& mesh) {
  DisjointSets sets(mesh.nodes.size());
  for (const ExodusBlock& block : mesh.blocks) {
    const std::vector<int>& nodes = block.connectivity;
    if (nodes.empty() && !block.element_ids.empty()) return std::nullopt;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      sets.join(nodes[i - i % block.nodes_per_element], nodes[i]);
    }
  }
  std::vector<bool> leads_a_body(mesh.nodes.size());
  for (const ExodusBlock& block : mesh.blocks) {
    for (const int node : block.connectivity) leads_a_body[sets.find(node)] = true;
  }
  return std::count(leads_a_body.begin(), leads_a_body.end(), true);
}

std::optional<double> solid_volume(const ExodusMesh& mesh) {
  if (mesh.dimensions != 3) return std::nullopt;
  double sum = 0;
  for (const ExodusBlock& block : mesh.blocks) {
    const auto volume = block_volume(mesh, block);
    if (!volume) return std::nullopt;
    sum += *volume;
  }
  return sum;
}

}  // namespace cairn
