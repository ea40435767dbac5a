#include "core/symmetric_operator.hpp"

#include <Tpetra_MultiVector.hpp>

namespace cairn {

void SymmetricOperator::apply(const MultiVector& x, MultiVector& y, Teuchos::ETransp /*mode*/,
                              double alpha, double beta) const {
  if (alpha == 1 && beta == 0 && &x != &y && x.isConstantStride() && y.isConstantStride()) {
    multiply_columns(x, y);
    return;
  }
  MultiVector product(map_, x.getNumVectors());
  multiply_columns(Tpetra::createCopy(x), product);
  y.update(alpha, product, beta);
}

void SymmetricOperator::multiply_columns(const MultiVector& x, MultiVector& y) const {
  const auto input = x.getLocalViewHost(Tpetra::Access::ReadOnly);
  const auto output = y.getLocalViewHost(Tpetra::Access::OverwriteAll);
  const std::size_t rows = x.getLocalLength();
  for (std::size_t column = 0; column < x.getNumVectors(); ++column) {
    product_(triples_view({input.data() + column * input.stride(1), rows}),
             triples({output.data() + column * output.stride(1), rows}));
  }
}

}  // namespace cairn
