#include "body/elements/element_model.hpp"

#include "body/elasticity.hpp"
#include "mesh/hexahedron.hpp"

namespace cairn {
namespace {

/// Up to here the inverse takes under 10 MB, and a product with it beats a sparse solve.
constexpr int most_dense_nodes = 256;

}  // namespace

ElementModel::ElementModel(const Mesh& mesh, const SurfaceTopology& surface,
                           const MassProperties& inertia, const Material& material,
                           double stiffness_weight)
    : mesh_(mesh),
      material_(material),
      mass_(BodyMatrix::mass(mesh, material)),
      stiffness_(BodyMatrix::stiffness(mesh, material)),
      rigid_compliance_(rigid_compliance(mesh, inertia)) {
  const BodyMatrix step_matrix(mesh, material, 1, stiffness_weight);
  compliance_ = std::ssize(mesh.nodes) <= most_dense_nodes
                    ? dense_compliance(step_matrix, surface)
                    : sparse_compliance(step_matrix, surface);

  for (const Element& element : mesh_.elements) {
    ElementMeans& means = elements_.emplace_back();
    const auto points = gauss_points(corners(mesh_, element));
    for (const QuadraturePoint& point : points) means.volume += point.volume;
    for (const QuadraturePoint& point : points) {
      const double share = point.volume / means.volume;
      for (int i = 0; i < 8; ++i) means.gradients[i] += share * point.gradients[i];
    }
  }
}

std::vector<Mat3> ElementModel::element_stresses(std::span<const Vec3> displacements,
                                                 const Mat3& rotation) const {
  const Elasticity elasticity(material_);
  std::vector<Mat3> stresses;
  stresses.reserve(elements_.size());
  for (std::size_t e = 0; e < elements_.size(); ++e) {
    const Element& nodes = mesh_.elements[e];
    Mat3 gradient;
    for (int i = 0; i < 8; ++i)
      gradient += outer(displacements[nodes[i]], elements_[e].gradients[i]);
    stresses.push_back(rotation * elasticity.stress(gradient) * transposed(rotation));
  }
  return stresses;
}

Mat3 ElementModel::volume_mean(std::span<const Mat3> stresses) const {
  Mat3 sum;
  double volume = 0;
  for (std::size_t e = 0; e < elements_.size(); ++e) {
    sum += elements_[e].volume * stresses[e];
    volume += elements_[e].volume;
  }
  return 1 / volume * sum;
}

}  // namespace cairn
