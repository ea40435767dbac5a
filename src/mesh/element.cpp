#include "mesh/element.hpp"

namespace cairn {
namespace {

using Edge = std::array<int, 2>;

constexpr std::array<Edge, 12> hexahedron_edges{{{0, 1},
                                                 {1, 2},
                                                 {2, 3},
                                                 {3, 0},
                                                 {0, 4},
                                                 {1, 5},
                                                 {2, 6},
                                                 {3, 7},
                                                 {4, 5},
                                                 {5, 6},
                                                 {6, 7},
                                                 {7, 4}}};
constexpr std::array<Edge, 6> tetrahedron_edges{{{0, 1}, {1, 2}, {2, 0}, {0, 3}, {1, 3}, {2, 3}}};

constexpr std::array<ElementFace, 6> hexahedron_faces{{{{0, 1, 5, 4}, {8, 13, 16, 12}},
                                                       {{1, 2, 6, 5}, {9, 14, 17, 13}},
                                                       {{2, 3, 7, 6}, {10, 15, 18, 14}},
                                                       {{0, 4, 7, 3}, {12, 19, 15, 11}},
                                                       {{0, 3, 2, 1}, {11, 10, 9, 8}},
                                                       {{4, 5, 6, 7}, {16, 17, 18, 19}}}};
constexpr std::array<ElementFace, 4> tetrahedron_faces{{{{0, 1, 3, 3}, {4, 8, 7, -1}},
                                                        {{1, 2, 3, 3}, {5, 9, 8, -1}},
                                                        {{0, 3, 2, 2}, {7, 9, 6, -1}},
                                                        {{0, 2, 1, 1}, {6, 5, 4, -1}}}};
constexpr std::array<ElementFace, 5> wedge_faces{
    {{{0, 1, 4, 3}}, {{1, 2, 5, 4}}, {{0, 3, 5, 2}}, {{0, 2, 1, 1}}, {{3, 4, 5, 5}}}};
constexpr std::array<ElementFace, 5> pyramid_faces{
    {{{0, 1, 4, 4}}, {{1, 2, 4, 4}}, {{2, 3, 4, 4}}, {{3, 0, 4, 4}}, {{0, 3, 2, 1}}}};

constexpr std::array<std::span<const ElementFace>, 6> faces_by_type{
    hexahedron_faces,  hexahedron_faces, tetrahedron_faces,
    tetrahedron_faces, wedge_faces,      pyramid_faces};

}  // namespace

std::span<const std::array<int, 2>> middle_edges(ElementType type) {
  if (type == ElementType::hex20) return hexahedron_edges;
  if (type == ElementType::tet10) return tetrahedron_edges;
  return {};
}

ElementFace face_of(const Element& element, int side) {
  const ElementFace& local = faces_by_type[static_cast<int>(element.type)][side];
  ElementFace face;
  for (int i = 0; i < 4; ++i) face.corners[i] = element[local.corners[i]];
  if (is_quadratic(element.type)) {
    for (int i = 0; i < local.side_count(); ++i) face.middles[i] = element[local.middles[i]];
  }
  return face;
}

}  // namespace cairn
