#include <Amesos2.hpp>
#include <Tpetra_CrsMatrix.hpp>
#include <Tpetra_MultiVector.hpp>
#include <map>
#include <vector>

#include "body/elements/compliance.hpp"

namespace cairn {
namespace {

class SparseCompliance final : public Compliance {
 public:
  SparseCompliance(const BodyMatrix& matrix, const SurfaceTopology& surface)
      : map_(matrix.tpetra()->getDomainMap()),
        surface_(surface),
        factors_(Amesos2::create<CrsMatrix, MultiVector>("KLU2", matrix.tpetra())),
        face_blocks_(surface.nodes.size()),
        columns_(surface.nodes.size()) {
    factors_->symbolicFactorization().numericFactorization();
  }

  void solve(std::span<const Vec3> impulses, std::span<Vec3> velocities) const override {
    factors_->solve(as_vectors(map_, flat(velocities)).get(),
                    as_vectors(map_, flat_view(impulses)).get());
  }

  [[nodiscard]] Mat3 at(const SurfacePoint& point) const override {
    return interpolate(point, [&](int row, int column) { return block(row, column); });
  }

  void add_response(int node, const Vec3& impulse,
                    std::span<Vec3> surface_velocities) const override {
    std::vector<Mat3>& column = columns_[node];
    if (column.empty()) column = surface_column(node);
    for (std::size_t row = 0; row < column.size(); ++row) {
      surface_velocities[row] += column[row] * impulse;
    }
  }

 private:
  /// The block of the inverse between two nodes of one face.
  [[nodiscard]] Mat3 block(int row_node, int column_node) const {
    auto& blocks = face_blocks_[column_node];
    if (blocks.empty()) {
      const std::vector<Mat3> column = surface_column(column_node);
      for (const auto& around : surface_.nodes[column_node].faces) {
        for (const int node : surface_.faces[around.face].nodes) blocks[node] = column[node];
      }
    }
    return blocks.at(row_node);
  }

  /// The blocks of the inverse between `node` and each node of the surface.
  [[nodiscard]] std::vector<Mat3> surface_column(int node) const {
    const std::size_t nodes = map_->getNodeNumElements() / 3;
    std::vector<Vec3> impulses(3 * nodes);
    std::vector<Vec3> responses(3 * nodes);
    for (int axis = 0; axis < 3; ++axis) impulses[axis * nodes + node][axis] = 1;
    solve(impulses, responses);
    std::vector<Mat3> column(surface_.nodes.size());
    for (std::size_t row = 0; row < column.size(); ++row) {
      column[row] =
          transposed({responses[row], responses[nodes + row], responses[2 * nodes + row]});
    }
    return column;
  }

  Teuchos::RCP<const Map> map_;
  const SurfaceTopology& surface_;
  Teuchos::RCP<Amesos2::Solver<CrsMatrix, MultiVector>> factors_;
  mutable std::vector<std::map<int, Mat3>> face_blocks_;
  mutable std::vector<std::vector<Mat3>> columns_;  ///< only Gauss–Seidel asks for these
};

}  // namespace

std::unique_ptr<Compliance> sparse_compliance(const BodyMatrix& matrix,
                                              const SurfaceTopology& surface) {
  return std::make_unique<SparseCompliance>(matrix, surface);
}

}  // namespace cairn
