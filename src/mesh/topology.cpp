#include "mesh/topology.hpp"

#include <algorithm>
#include <utility>

#include "core/disjoint_sets.hpp"

namespace cairn {
namespace {

constexpr int unseen = -1;

/// Copies `node` of `source` into `target` unless it is there, and returns its number in `target`.
int copy_node(const Mesh& source, int node, Mesh& target, std::vector<int>& new_numbers) {
  if (new_numbers[node] == unseen) {
    new_numbers[node] = static_cast<int>(target.nodes.size());
    target.nodes.push_back(source.nodes[node]);
  }
  return new_numbers[node];
}

void copy_element(const Mesh& source, Element element, Mesh& target,
                  std::vector<int>& new_numbers) {
  for (int& node : element) node = copy_node(source, node, target, new_numbers);
  target.elements.push_back(element);
}

/// A mesh with nothing in it, but with the blocks of `mesh` and its sets.
Mesh with_labels_of(const Mesh& mesh) {
  Mesh empty{.blocks = mesh.blocks};
  for (const SideSet& set : mesh.side_sets) empty.side_sets.push_back({set.label});
  for (const NodeSet& set : mesh.node_sets) empty.node_sets.push_back({set.label});
  return empty;
}

/// Adds each node of a node set that is in use to that set of target_of(node).
template <class TargetOf>
void copy_node_sets(const Mesh& source, const std::vector<int>& new_numbers, TargetOf target_of) {
  for (std::size_t set = 0; set < source.node_sets.size(); ++set) {
    for (const int node : source.node_sets[set].nodes) {
      if (new_numbers[node] == unseen) continue;
      target_of(node).node_sets[set].nodes.push_back(new_numbers[node]);
    }
  }
}

struct KeyedSide {
  std::array<int, 4> key;  ///< the corners in rising order, with a triangle's repeat as `unseen`
  Side side;
};

/// All the sides of all the elements. Those with the same corners are neighbours.
std::vector<KeyedSide> sorted_sides(const Mesh& mesh) {
  std::vector<KeyedSide> sides;
  for (int e = 0; e < std::ssize(mesh.elements); ++e) {
    for (int side = 0; side < side_count(mesh.elements[e].type); ++side) {
      auto key = face_of(mesh.elements[e], side).corners;
      if (key[3] == key[2]) key[3] = unseen;
      std::ranges::sort(key);
      sides.push_back({key, {e, side}});
    }
  }
  std::ranges::stable_sort(sides, {}, &KeyedSide::key);
  return sides;
}

}  // namespace

std::vector<Mesh> connected_pieces(const Mesh& mesh) {
  DisjointSets sets(mesh.nodes.size());
  for (const Element& element : mesh.elements) {
    for (const int node : element) sets.join(element[0], node);
  }
  std::vector<Mesh> pieces;
  std::vector<int> piece_of_set(mesh.nodes.size(), unseen);
  std::vector<int> new_numbers(mesh.nodes.size(), unseen);
  std::vector<int> new_elements;
  for (const Element& element : mesh.elements) {
    int& piece = piece_of_set[sets.find(element[0])];
    if (piece == unseen) {
      piece = static_cast<int>(pieces.size());
      pieces.push_back(with_labels_of(mesh));
    }
    new_elements.push_back(static_cast<int>(pieces[piece].elements.size()));
    copy_element(mesh, element, pieces[piece], new_numbers);
  }

  const auto piece_of = [&](int node) -> Mesh& { return pieces[piece_of_set[sets.find(node)]]; };
  copy_node_sets(mesh, new_numbers, piece_of);
  for (std::size_t set = 0; set < mesh.side_sets.size(); ++set) {
    for (const auto [element, face] : mesh.side_sets[set].sides) {
      Mesh& piece = piece_of(mesh.elements[element][0]);
      piece.side_sets[set].sides.push_back({new_elements[element], face});
    }
  }
  return pieces;
}

std::vector<ElementFace> boundary_faces(const Mesh& mesh) {
  const std::vector<KeyedSide> sides = sorted_sides(mesh);
  std::vector<ElementFace> boundary;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    const auto& [key, side] = sides[i];
    const bool shared =
        (i > 0 && sides[i - 1].key == key) || (i + 1 < sides.size() && sides[i + 1].key == key);
    if (!shared) boundary.push_back(face_of(mesh.elements[side.element], side.face));
  }
  return boundary;
}

std::vector<std::array<Side, 2>> shared_sides(const Mesh& mesh) {
  const std::vector<KeyedSide> sides = sorted_sides(mesh);
  std::vector<std::array<Side, 2>> pairs;
  for (std::size_t i = 1; i < sides.size(); ++i) {
    if (sides[i - 1].key == sides[i].key) pairs.push_back({sides[i - 1].side, sides[i].side});
  }
  return pairs;
}

Mesh with_boundary_nodes_first(const Mesh& mesh) {
  Mesh renumbered = with_labels_of(mesh);
  std::vector<int> new_numbers(mesh.nodes.size(), unseen);
  for (const ElementFace& face : boundary_faces(mesh)) {
    for (int i = 0; i < face.node_count(); ++i) {
      copy_node(mesh, face.node(i), renumbered, new_numbers);
    }
  }
  for (const Element& element : mesh.elements) {
    copy_element(mesh, element, renumbered, new_numbers);
  }
  renumbered.side_sets = mesh.side_sets;
  copy_node_sets(mesh, new_numbers, [&](int) -> Mesh& { return renumbered; });
  return renumbered;
}

}  // namespace cairn
