#pragma once

// Belos's header uses this one without including it.
#include <Teuchos_ParameterListAcceptorDefaultBase.hpp>
//
#include <BelosMatOrthoManager.hpp>
#include <string>
#include <vector>

#include "linear/krylov_vectors.hpp"

namespace cairn {

/// Classical Gram–Schmidt for Belos, on one vector at a time, with one reduction: the norm of what
/// is left follows from Pythagoras. A second pass is made only where that loses too many digits.
template <class Product>
class GramSchmidt final : public Belos::MatOrthoManager<double, KrylovVectors, Product> {
  using Matrix = Teuchos::SerialDenseMatrix<int, double>;
  using Matrices = Teuchos::Array<Teuchos::RCP<Matrix>>;
  using Bases = Teuchos::ArrayView<Teuchos::RCP<const KrylovVectors>>;
  using Traits = Belos::MultiVecTraits<double, KrylovVectors>;
  using Base = Belos::MatOrthoManager<double, KrylovVectors, Product>;

 public:
  using Base::normalize;
  using Base::orthogError;
  using Base::orthonormError;
  using Base::project;

  void project(KrylovVectors& x, Teuchos::RCP<KrylovVectors> /*mx*/, Matrices coefficients,
               Bases bases) const override {
    Traits::MvTransMv(1, *bases[0], x, *coefficients[0]);
    Traits::MvTimesMatAddMv(-1, *bases[0], *coefficients[0], 1, x);
  }

  int normalize(KrylovVectors& x, Teuchos::RCP<KrylovVectors> /*mx*/,
                Teuchos::RCP<Matrix> length) const override {
    const double norm = std::sqrt(x.space().ranks.sum(local_dot(x[0], x[0])));
    (*length)(0, 0) = norm;
    if (norm == 0) return 0;
    add_scaled(1 / norm, x[0], 0, x[0], x[0]);
    return 1;
  }

  [[nodiscard]] double orthonormError(const KrylovVectors& x,
                                      Teuchos::RCP<const KrylovVectors> /*mx*/) const override {
    Matrix products(x.count(), x.count());
    Traits::MvTransMv(1, x, x, products);
    for (int i = 0; i < x.count(); ++i) products(i, i) -= 1;
    return products.normFrobenius();
  }

  [[nodiscard]] double orthogError(const KrylovVectors& x, Teuchos::RCP<const KrylovVectors> /*mx*/,
                                   const KrylovVectors& y) const override {
    Matrix products(x.count(), y.count());
    Traits::MvTransMv(1, x, y, products);
    return products.normFrobenius();
  }

  void setParameterList(const Teuchos::RCP<Teuchos::ParameterList>& /*none*/) override {}
  void setLabel(const std::string& label) override { label_ = label; }
  [[nodiscard]] const std::string& getLabel() const override { return label_; }

 private:
  /// It reports full rank even if nothing is left of x. GMRES then has a zero residual, and stops.
  int projectAndNormalizeWithMxImpl(KrylovVectors& x, Teuchos::RCP<KrylovVectors> mx,
                                    Matrices coefficients, Teuchos::RCP<Matrix> length,
                                    Bases bases) const override {
    const KrylovVectors& basis = *bases[0];
    const int count = basis.count();
    local_dots(basis, x[0], products_);
    x.space().ranks.sum_each(products_);

    double left = products_[count];
    for (int j = 0; j < count; ++j) {
      (*coefficients[0])(j, 0) = products_[j];
      left -= products_[j] * products_[j];
    }
    const bool trusted = left > 1e-4 * products_[count];
    const double scale = trusted ? 1 / std::sqrt(left) : 1;
    for (double& product : products_) product *= -scale;
    combine(basis, products_, scale, x[0]);
    if (trusted) {
      (*length)(0, 0) = std::sqrt(left);
      return 1;
    }
    const auto corrections = Teuchos::rcp(new Matrix(count, 1));
    project(x, mx, Matrices(1, corrections), bases);
    *coefficients[0] += *corrections;
    normalize(x, mx, length);
    return 1;
  }

  mutable std::vector<double> products_;
  std::string label_;
};

}  // namespace cairn
