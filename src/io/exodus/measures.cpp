#include "io/exodus/measures.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/disjoint_sets.hpp"
#include "io/exodus/element_types.hpp"

namespace cairn {
namespace {

/// Chooses the element that stands for those of a block, on their first nodes.
using TypeOfBlock = std::optional<ElementType> (*)(const ExodusBlock&);

std::optional<double> block_volume(const ExodusMesh& mesh, const ExodusBlock& block,
                                   TypeOfBlock type_of) {
  const ElementFamily family = family_of(block);
  const bool may_be_solid = family == ElementFamily::solid || family == ElementFamily::unknown;
  if (block.element_ids.empty() || !may_be_solid) return 0;
  const auto type = type_of(block);
  if (!type) return std::nullopt;

  Element element;
  element.type = *type;
  std::iota(element.begin(), element.end(), 0);
  Mesh single{.nodes = std::vector<Vec3>(element.size())};
  double sum = 0;
  for (std::size_t first = 0; first < block.connectivity.size(); first += block.nodes_per_element) {
    for (const int node : element)
      single.nodes[node] = mesh.nodes[block.connectivity[first + node]];
    const double volume = element_volume(single, element);
    if (!std::isfinite(volume) || volume < 0) return std::nullopt;
    sum += volume;
  }
  return sum;
}

std::optional<double> total_volume(const ExodusMesh& mesh, TypeOfBlock type_of) {
  if (mesh.dimensions != 3) return std::nullopt;
  double sum = 0;
  for (const ExodusBlock& block : mesh.blocks) {
    const auto volume = block_volume(mesh, block, type_of);
    if (!volume) return std::nullopt;
    sum += *volume;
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

std::optional<double> corner_volume(const ExodusMesh& mesh) {
  return total_volume(mesh, corner_type);
}

std::optional<double> curved_volume(const ExodusMesh& mesh) {
  return total_volume(mesh, element_type);
}

}  // namespace cairn
