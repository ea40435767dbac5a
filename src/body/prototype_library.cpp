#include "body/prototype_library.hpp"
#include "body/elements/compliance/compliance.hpp"

#include <algorithm>
#include <set>
#include <utility>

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

/// Blocks and sets count only where `properties` uses them.
bool is_copy(const Mesh& a, const Mesh& b, const BodyProperties& properties, double tolerance,
             const Mat3& turn = Mat3::identity()) {
  const auto alike = [&](const Element& in_a, const Element& in_b) {
    return std::ranges::equal(in_a, in_b) &&
           (properties.block_materials.empty() ||
            properties.block_materials[in_a.block] == properties.block_materials[in_b.block]);
  };
  return std::ranges::equal(a.elements, b.elements, alike) &&
         std::ranges::all_of(properties.loads,
                             [&](auto& load) { return has_same_set(a, b, load); }) &&
         std::ranges::equal(a.nodes, b.nodes, [&](const Vec3& in_a, const Vec3& in_b) {
           return norm(turn * (in_a - a.nodes.front()) - (in_b - b.nodes.front())) <= tolerance;
         });
}

/// The rotation that takes a large triangle of the nodes of `a` on to that of the same nodes of
/// `b`.
Mat3 turn_between(const Mesh& a, const Mesh& b) {
  const auto arm = [](const Mesh& mesh, std::ptrdiff_t node) {
    return mesh.nodes[node] - mesh.nodes.front();
  };
  const auto greatest = [&](const auto& measure) {
    return std::ranges::max_element(a.nodes, {},
                                    [&](const Vec3& x) { return measure(x - a.nodes.front()); }) -
           a.nodes.begin();
  };
  const auto far = greatest([](const Vec3& x) { return squared_norm(x); });
  const auto aside = greatest([&](const Vec3& x) { return squared_norm(cross(arm(a, far), x)); });
  const auto axes_of = [&](const Mesh& mesh) {
    const Vec3 along = normalized(arm(mesh, far));
    const Vec3 up = normalized(cross(along, arm(mesh, aside)));
    return Mat3{along, cross(up, along), up};
  };
  return transposed(axes_of(b)) * axes_of(a);
}

}  // namespace

int PrototypeLibrary::index_of(const Solid& solid, const BodyProperties& properties,
                               bool everywhere) {
  const auto index = static_cast<int>(entries_.size());
  const auto* radii = std::get_if<Radii>(&solid);
  has_only_rigid_spheres_ = has_only_rigid_spheres_ && properties.kinematics == Kinematics::rigid &&
                            radii != nullptr && radii->is_sphere();
  const bool is_clump = std::holds_alternative<Clump>(solid);
  kinds_.has_clumps |= is_clump;
  kinds_.has_facets |= radii == nullptr && !is_clump;
  kinds_.has_rigid |= properties.kinematics == Kinematics::rigid;
  kinds_.has_pseudo_rigid |= properties.kinematics == Kinematics::pseudo_rigid;
  kinds_.has_elements |= properties.kinematics == Kinematics::finite_element;
  kinds_.iterate |= properties.iterates();
  kinds_.may_yield |=
      is_deformable(properties.kinematics) &&
      std::ranges::count(properties.materials(), MaterialLaw::plastic, &Material::model) > 0;
  kinds_.touch_themselves |= properties.touches_itself;
  // Only a mesh comes as many pieces, and costs enough to be worth matching.
  if (const auto* piece = std::get_if<Mesh>(&solid)) {
    kinds_.has_sparse_compliance |=
        properties.kinematics == Kinematics::finite_element &&
        (piece->nodes.size() > max_dense_nodes || properties.iterates());
    kinds_.has_contact_compliance |=
        properties.kinematics == Kinematics::finite_element &&
        (piece->nodes.size() >= min_nodes_to_condense || properties.iterates());
    const double size = spread(*piece);
    const double tolerance = rounding * size;
    const auto end = by_spread_.upper_bound(size + tolerance);
    for (auto match = by_spread_.lower_bound(size - tolerance); match != end; ++match) {
      Entry& entry = entries_[match->second];
      if (entry.properties == properties &&
          is_copy(mesh(match->second), *piece, properties, tolerance)) {
        entry.everywhere = entry.everywhere || everywhere;
        return match->second;
      }
    }
    by_spread_.emplace(size, index);
  }
  entries_.push_back({std::make_unique<Solid>(solid), properties,
                      everywhere || !std::holds_alternative<Mesh>(solid)});
  return index;
}

std::optional<PrototypeLibrary::TurnedCopy> PrototypeLibrary::turned_copy(
    const Mesh& piece, const BodyProperties& properties, const std::set<int>& among) const {
  const double size = spread(piece);
  const double tolerance = rounding * size;
  const auto end = by_spread_.upper_bound(size + tolerance);
  for (auto match = by_spread_.lower_bound(size - tolerance); match != end; ++match) {
    const int index = match->second;
    if (!among.contains(index) || entries_[index].properties != properties ||
        mesh(index).nodes.size() != piece.nodes.size())
      continue;
    for (const Mat3& turn : {Mat3::identity(), turn_between(mesh(index), piece)}) {
      if (is_copy(mesh(index), piece, properties, tolerance, turn)) return TurnedCopy{index, turn};
    }
  }
  return std::nullopt;
}

const Prototype& PrototypeLibrary::prototype(int index) {
  Entry& entry = entries_[index];
  if (!entry.built) {
    entry.built = std::make_unique<Prototype>(*entry.solid, entry.properties, factorised_step_);
    replay(index, std::exchange(entry.history, {}));
  }
  return *entry.built;
}

void PrototypeLibrary::make_skin(int index) {
  Entry& entry = entries_[index];
  entry.everywhere = true;
  entry.built = std::make_unique<Prototype>(mesh(index), entry.properties);
  entry.solid.reset();
}

void PrototypeLibrary::keep_only_skin(int index) { entries_[index].built->keep_only_skin(); }

void PrototypeLibrary::factorise_for(const Pace& pace) {
  if (std::exchange(factorised_step_, pace) == pace) return;
  for (Entry& entry : entries_) {
    entry.history.clear();
    if (entry.built) entry.built->factorise_for(pace);
  }
}

std::vector<int> PrototypeLibrary::history(int index) const {
  const Entry& entry = entries_[index];
  if (!entry.built || entry.built->is_affine()) return entry.history;
  return entry.built->compliance().history();
}

void PrototypeLibrary::replay(int index, std::vector<int> history) {
  Entry& entry = entries_[index];
  if (!entry.built) {
    entry.history = std::move(history);
  } else if (!history.empty() && !entry.built->is_affine()) {
    entry.built->compliance().replay(history);
  }
}

void PrototypeLibrary::keep_only(std::span<const int> used) {
  by_spread_.clear();
  std::vector<char> is_used(entries_.size());
  for (const int index : used) is_used[index] = 1;
  for (int index = 0; index < size(); ++index) {
    Entry& entry = entries_[index];
    is_divided_ = is_divided_ || !entry.everywhere;
    if (entry.everywhere || is_used[index] != 0) continue;
    entry.built.reset();
    entry.solid.reset();
    entry.history.clear();
  }
}

void PrototypeLibrary::supply(int index, Mesh mesh) {
  entries_[index].solid = std::make_unique<Solid>(std::move(mesh));
}

std::vector<int> prototypes_of(std::span<const Body> bodies) {
  std::set<int> prototypes;
  for (const Body& body : bodies) prototypes.insert(body.identity.prototype);
  return {prototypes.begin(), prototypes.end()};
}

}  // namespace cairn
