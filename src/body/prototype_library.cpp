#include "body/prototype_library.hpp"

#include <algorithm>

namespace cairn {
namespace {

/// Copies may differ by this share of their size, from the rounding of their coordinates.
constexpr double rounding = 1e-10;

/// The mean distance of the nodes from the first one.
double spread(const Mesh& mesh) {
  double sum = 0;
  for (const Vec3& node : mesh.nodes) sum += norm(node - mesh.nodes.front());
  return sum / static_cast<double>(mesh.nodes.size());
}

/// Blocks and sets count only where `make` uses them.
bool is_shifted_copy(const Mesh& a, const Mesh& b, const Make& make, double tolerance) {
  const auto alike = [&](const Element& in_a, const Element& in_b) {
    return std::ranges::equal(in_a, in_b) &&
           (make.block_materials.empty() ||
            make.block_materials[in_a.block] == make.block_materials[in_b.block]);
  };
  return std::ranges::equal(a.elements, b.elements, alike) &&
         std::ranges::all_of(make.loads, [&](auto& load) { return has_same_set(a, b, load); }) &&
         std::ranges::equal(a.nodes, b.nodes, [&](const Vec3& in_a, const Vec3& in_b) {
           return norm((in_a - a.nodes.front()) - (in_b - b.nodes.front())) <= tolerance;
         });
}

}  // namespace

int PrototypeLibrary::index_of(const Solid& solid, const Make& make) {
  const auto index = static_cast<int>(entries_.size());
  // Only a mesh comes as many pieces, and costs enough to be worth matching.
  if (const auto* piece = std::get_if<Mesh>(&solid)) {
    const double size = spread(*piece);
    const double tolerance = rounding * size;
    const auto end = by_spread_.upper_bound(size + tolerance);
    for (auto match = by_spread_.lower_bound(size - tolerance); match != end; ++match) {
      const Entry& entry = entries_[match->second];
      if (entry.make == make &&
          is_shifted_copy(std::get<Mesh>(entry.solid), *piece, make, tolerance)) {
        return match->second;
      }
    }
    by_spread_.emplace(size, index);
  }
  entries_.push_back({solid, make, nullptr});
  return index;
}

const Prototype& PrototypeLibrary::prototype(int index) {
  Entry& entry = entries_[index];
  if (!entry.built) {
    entry.built = std::make_unique<Prototype>(entry.solid, entry.make, time_step_);
  }
  return *entry.built;
}

}  // namespace cairn
