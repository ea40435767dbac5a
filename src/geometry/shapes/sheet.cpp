#include "geometry/shapes/sheet.hpp"

#include "core/disjoint_sets.hpp"
#include "geometry/shapes/twin_sides.hpp"
#include "geometry/shapes/weld.hpp"

namespace cairn {

Facets two_sided_sheet(std::span<const Triangle> triangles) {
  const Facets welded = weld(triangles);
  Facets sheet;
  for (const Facet& front : welded.faces) {
    sheet.faces.push_back(front);
    sheet.faces.push_back({front[0], front[2], front[1], front[1]});
  }

  // Corners 3 f + i share a node if a walk round their vertex joins them without piercing the wall.
  const auto twins = twin_sides(welded.nodes, sheet.faces);
  DisjointSets fans(3 * sheet.faces.size());
  for (int corner = 0; corner < 3 * std::ssize(sheet.faces); ++corner) {
    const FaceSide& twin = twins[corner / 3][corner % 3];
    if (twin.face >= 0) fans.join(corner, 3 * twin.face + (twin.index + 1) % 3);
  }
  for (int corner = 0; corner < 3 * std::ssize(sheet.faces); ++corner) {
    int& node = sheet.faces[corner / 3][corner % 3];
    const int first = fans.find(corner);
    if (first == corner) {
      sheet.nodes.push_back(welded.nodes[node]);
      node = static_cast<int>(sheet.nodes.size()) - 1;
    } else {
      node = sheet.faces[first / 3][first % 3];
    }
  }
  for (Facet& face : sheet.faces) face[3] = face[2];
  return sheet;
}

}  // namespace cairn
