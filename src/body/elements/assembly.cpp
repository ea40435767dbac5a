#include "body/elements/assembly.hpp"

#include <Tpetra_CrsMatrix.hpp>
#include <algorithm>

#include "body/elements/matrix_values.hpp"

namespace cairn {
namespace {

using LocalMatrix = CrsMatrix::local_matrix_device_type;
using LocalGraph = LocalMatrix::StaticCrsGraphType;

LocalGraph graph_of(const BodyPattern& pattern) {
  const LocalGraph::row_map_type::non_const_type starts("row starts", pattern.row_starts.size());
  const LocalGraph::entries_type columns("columns", pattern.columns.size());
  std::ranges::copy(pattern.row_starts, starts.data());
  std::ranges::copy(pattern.columns, columns.data());
  return {columns, starts};
}

Teuchos::RCP<const CrsMatrix> filled(const LocalGraph& graph, const BodyMatrix::Fill& fill) {
  const LocalMatrix::values_type values("values", graph.entries.size());
  fill({values.data(), values.size()});
  const auto size = static_cast<int>(graph.numRows());
  const auto map = local_map(size);
  return Teuchos::rcp(new CrsMatrix(LocalMatrix("body", size, values, graph), map, map, map, map));
}

}  // namespace

BodyMatrix::BodyMatrix(const BodyPattern& pattern, const Fill& fill)
    : matrix_(filled(graph_of(pattern), fill)) {}

BodyMatrix::BodyMatrix(const Mesh& mesh, const Material& material, double mass_factor,
                       double stiffness_factor) {
  const BodyPattern pattern = BodyPattern::full_blocks(mesh);
  matrix_ = filled(graph_of(pattern), [&](std::span<double> values) {
    add_mass(mesh, {&material, 1}, mass_factor, pattern, values);
    add_stiffness(mesh, {&material, 1}, {.stiffness = stiffness_factor}, pattern, values);
  });
}

BodyMatrix BodyMatrix::with_values(const Fill& fill) const {
  BodyMatrix other;
  other.matrix_ = filled(matrix_->getLocalMatrixDevice().graph, fill);
  return other;
}

int BodyMatrix::size() const { return own_size(*matrix_->getRowMap()); }

std::span<const std::size_t> BodyMatrix::row_starts() const {
  const auto starts = matrix_->getLocalMatrixHost().graph.row_map;
  return {starts.data(), starts.size()};
}

std::span<const int> BodyMatrix::columns() const {
  const auto entries = matrix_->getLocalMatrixHost().graph.entries;
  return {entries.data(), entries.size()};
}

std::span<const double> BodyMatrix::values() const {
  const auto entries = matrix_->getLocalMatrixHost().values;
  return {entries.data(), entries.size()};
}

void BodyMatrix::multiply(std::span<const Vec3> vectors, std::span<Vec3> products) const {
  const auto map = matrix_->getDomainMap();
  matrix_->apply(*as_vectors(map, flat_view(vectors)), *as_vectors(map, flat(products)));
}

}  // namespace cairn
