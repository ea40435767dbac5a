#include "io/check/shape_measures.hpp"

#include <algorithm>

#include "geometry/bounding_box.hpp"
#include "mesh/topology.hpp"
#include "model/validate.hpp"

namespace cairn {
namespace {

ShapeMeasure measure_of(const std::vector<Vec3>& points) {
  const BoundingBox box = BoundingBox::around(points);
  return {box.upper - box.lower, static_cast<double>(points.size())};
}

/// The factors on the shape.
std::vector<double> scales_of(const Group& group) {
  if (group.pour && !group.pour->grading.sizes.empty()) return group.pour->grading.sizes;
  if (!group.placements) return {1};
  const auto* sphere = std::get_if<SphereShape>(&group.shape);
  std::vector<double> scales;
  for (const Placement& place : *group.placements) {
    scales.push_back(sphere != nullptr && place.radius > 0 ? place.radius / sphere->radius
                                                           : place.scale);
  }
  return scales;
}

}  // namespace

std::vector<ShapeMeasure> shape_measures(const Group& group) {
  if (const auto* box = std::get_if<BoxShape>(&group.shape)) {
    return {{box->size, validate_shape("", group)}};  // It counts the nodes without making them.
  }
  if (const auto* sphere = std::get_if<SphereShape>(&group.shape)) {
    return {{2 * sphere->radius * Vec3{1, 1, 1}}};
  }
  if (const auto* round = std::get_if<EllipsoidShape>(&group.shape)) return {{2 * round->radii}};
  if (const auto* clump = std::get_if<ClumpShape>(&group.shape)) {
    BoundingBox box;
    for (std::size_t p = 0; p < clump->radii.size(); ++p)
      box.include(BoundingBox{clump->centres[p], clump->centres[p]}.grown(clump->radii[p]));
    return {{box.upper - box.lower}};
  }
  if (const auto* convex = std::get_if<ConvexShape>(&group.shape)) {
    return {measure_of(convex->vertices)};
  }
  std::vector<ShapeMeasure> measures;
  for (const Mesh& piece : connected_pieces(*std::get<MeshShape>(group.shape).mesh)) {
    measures.push_back(measure_of(piece.nodes));
  }
  return measures;
}

SizeRange size_range(const Group& group) {
  SizeRange range{BoundingBox::far, 0};
  for (const ShapeMeasure& measure : shape_measures(group)) {
    range.least = std::min(range.least, std::ranges::min(measure.size.components));
    range.greatest = std::max(range.greatest, std::ranges::max(measure.size.components));
  }
  const auto [smallest, largest] = std::ranges::minmax(scales_of(group));
  return {smallest * range.least, largest * range.greatest};
}

}  // namespace cairn
