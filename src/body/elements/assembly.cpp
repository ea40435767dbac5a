#include "body/elements/assembly.hpp"

#include <Tpetra_CrsMatrix.hpp>
#include <map>
#include <vector>

#include "body/elasticity.hpp"
#include "mesh/hexahedron.hpp"

namespace cairn {
namespace {

/// For each node, its 3×3 blocks by the node of the column.
using BlockRows = std::vector<std::map<int, Mat3>>;

BlockRows integrate(const Mesh& mesh, const Material& material, double mass_factor,
                    double stiffness_factor) {
  const Elasticity elasticity(material);
  BlockRows rows(mesh.nodes.size());
  for (const Element& element : mesh.elements) {
    const auto points = gauss_points(corners(mesh, element));
    for (int i = 0; i < 8; ++i) {
      for (int j = 0; j < 8; ++j) {
        Mat3& block = rows[element[i]][element[j]];
        for (const QuadraturePoint& p : points) {
          const Mat3 mass = Mat3::diagonal(material.density * p.values[i] * p.values[j]);
          const Mat3 stiffness = elasticity.stiffness(p.gradients[i], p.gradients[j]);
          block += p.volume * (mass_factor * mass + stiffness_factor * stiffness);
        }
      }
    }
  }
  return rows;
}

}  // namespace

BodyMatrix::BodyMatrix(const Mesh& mesh, const Material& material, double mass_factor,
                       double stiffness_factor) {
  const BlockRows rows = integrate(mesh, material, mass_factor, stiffness_factor);
  const bool couples_axes = stiffness_factor != 0;
  std::vector<std::size_t> lengths;
  for (const auto& row : rows)
    lengths.insert(lengths.end(), 3, row.size() * (couples_axes ? 3 : 1));

  const auto map = local_map(lengths.size());
  const auto matrix =
      Teuchos::rcp(new CrsMatrix(map, map, Teuchos::ArrayView<const std::size_t>(lengths)));
  std::vector<int> columns;
  std::vector<double> values;
  for (int row = 0; row < std::ssize(lengths); ++row) {
    columns.clear();
    values.clear();
    for (const auto& [node, block] : rows[row / 3]) {
      for (int axis = 0; axis < 3; ++axis) {
        if (!couples_axes && axis != row % 3) continue;
        columns.push_back(3 * node + axis);
        values.push_back(block[row % 3][axis]);
      }
    }
    matrix->insertLocalValues(row, static_cast<int>(columns.size()), values.data(), columns.data());
  }
  matrix->fillComplete();
  matrix_ = matrix;
}

int BodyMatrix::size() const { return static_cast<int>(matrix_->getNodeNumRows()); }

void BodyMatrix::multiply(std::span<const Vec3> vectors, std::span<Vec3> products) const {
  const auto map = matrix_->getDomainMap();
  matrix_->apply(*as_vectors(map, flat_view(vectors)), *as_vectors(map, flat(products)));
}

}  // namespace cairn
