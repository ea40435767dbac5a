#include "body/prototype.hpp"

#include "body/elasticity.hpp"
#include "mesh/hexahedron.hpp"
#include "mesh/topology.hpp"

namespace cairn {
namespace {

/// Up to here the inverse takes under 10 MB, and a product with it beats a sparse solve.
constexpr int most_dense_nodes = 256;

Mesh centred(const Mesh& piece) {
  Mesh mesh = with_boundary_nodes_first(piece);
  const Vec3 centre = mass_properties(mesh, 1).centre;
  for (Vec3& node : mesh.nodes) node -= centre;
  return mesh;
}

}  // namespace

Prototype::Prototype(const Mesh& piece, const Material& material, double time_step)
    : mesh_(centred(piece)),
      material_(material),
      inertia_(mass_properties(mesh_, material.density)),
      surface_(mesh_.nodes, boundary_faces(mesh_)),
      mass_(BodyMatrix::mass(mesh_, material)),
      stiffness_(BodyMatrix::stiffness(mesh_, material)),
      rigid_compliance_(rigid_compliance(mesh_, inertia_)) {
  const BodyMatrix step_matrix(mesh_, material, 1,
                               material.damping * time_step / 2 + time_step * time_step / 4);
  compliance_ = node_count() <= most_dense_nodes ? dense_compliance(step_matrix, surface_)
                                                 : sparse_compliance(step_matrix, surface_);
  for (const Hexahedron& element : mesh_.elements) {
    ElementMeans& means = elements_.emplace_back();
    const auto points = gauss_points(corners(mesh_, element));
    for (const QuadraturePoint& point : points) means.volume += point.volume;
    for (const QuadraturePoint& point : points) {
      const double share = point.volume / means.volume;
      for (int i = 0; i < 8; ++i) means.gradients[i] += share * point.gradients[i];
    }
  }
}

std::vector<Mat3> Prototype::element_stresses(std::span<const Vec3> displacements,
                                              const Mat3& rotation) const {
  const Elasticity elasticity(material_);
  std::vector<Mat3> stresses;
  stresses.reserve(elements_.size());
  for (std::size_t e = 0; e < elements_.size(); ++e) {
    const Hexahedron& nodes = mesh_.elements[e];
    Mat3 gradient;
    for (int i = 0; i < 8; ++i)
      gradient += outer(displacements[nodes[i]], elements_[e].gradients[i]);
    stresses.push_back(rotation * elasticity.stress(gradient) * transposed(rotation));
  }
  return stresses;
}

Mat3 Prototype::volume_mean(std::span<const Mat3> stresses) const {
  Mat3 sum;
  for (std::size_t e = 0; e < elements_.size(); ++e) sum += elements_[e].volume * stresses[e];
  return (material_.density / inertia_.mass) * sum;
}

}  // namespace cairn
