#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "core/element_face.hpp"

namespace cairn {

enum class ElementType : std::uint8_t { hex8, hex20, tet4, tet10, wedge6, pyramid5 };

inline constexpr int max_element_nodes = 20;
inline constexpr int most_element_nodes = max_element_nodes;  ///< its earlier name

constexpr int node_count(ElementType type) {
  return std::array{8, 20, 4, 10, 6, 5}[static_cast<int>(type)];
}

/// The corners come first among an element's nodes.
constexpr int corner_count(ElementType type) {
  return std::array{8, 8, 4, 4, 6, 5}[static_cast<int>(type)];
}

constexpr bool is_quadratic(ElementType type) { return node_count(type) > corner_count(type); }

constexpr int side_count(ElementType type) {
  return std::array{6, 6, 4, 4, 5, 5}[static_cast<int>(type)];
}

/// For each node after the corners, the two corners that it lies between.
[[nodiscard]] std::span<const std::array<int, 2>> middle_edges(ElementType type);

/// The nodes of an eight-node hexahedron in Exodus's and VTK's order: one face, anticlockwise as
/// seen from the opposite face, then that one.
using Hexahedron = std::array<int, 8>;

/// A range of nodes, in Exodus's order for its type.
struct Element {
  ElementType type = ElementType::hex8;
  int block = 0;  ///< an index into Mesh::blocks, if it has any
  std::array<int, max_element_nodes> nodes{};

  Element() = default;
  Element(const Hexahedron& hexahedron) { std::ranges::copy(hexahedron, nodes.begin()); }

  [[nodiscard]] int size() const { return node_count(type); }
  [[nodiscard]] auto begin() { return nodes.begin(); }
  [[nodiscard]] auto begin() const { return nodes.begin(); }
  [[nodiscard]] auto end() { return nodes.begin() + size(); }
  [[nodiscard]] auto end() const { return nodes.begin() + size(); }
  int& operator[](int i) { return nodes[i]; }
  const int& operator[](int i) const { return nodes[i]; }

  bool operator==(const Element&) const = default;
};

/// `side` is Exodus's number less one.
[[nodiscard]] ElementFace face_of(const Element& element, int side);

}  // namespace cairn
