#pragma once

#include <BelosMultiVecTraits.hpp>
#include <Teuchos_RCP.hpp>
#include <Teuchos_SerialDenseMatrix.hpp>
#include <algorithm>
#include <cmath>
#include <memory>
#include <span>
#include <vector>

#include "core/chunks.hpp"
#include "core/communicator.hpp"

namespace cairn {

/// The length of all the vectors of one GMRES. It may change between solves, up to the capacity.
struct KrylovSpace {
  Communicator ranks;
  std::size_t length = 0;
  std::size_t capacity = 0;
};

/// Distributed vectors for Belos that cost nothing to view. With Tpetra's, views and checks take
/// longer than the arithmetic at the sizes of a contact problem.
class KrylovVectors {
 public:
  KrylovVectors(const KrylovSpace& space, int count)
      : space_(&space),
        storage_(std::allocator<double>().allocate(space.capacity * count),
                 [size = space.capacity * count](double* start) {
                   std::allocator<double>().deallocate(start, size);
                 }),
        count_(count) {}

  /// A view of `count` neighbouring columns.
  [[nodiscard]] KrylovVectors columns(int first, int count) const {
    KrylovVectors view = *this;
    view.first_ += first;
    view.count_ = count;
    return view;
  }

  [[nodiscard]] std::span<double> operator[](int column) const {
    return {storage_.get() + (first_ + column) * space_->capacity, space_->length};
  }

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] const KrylovSpace& space() const { return *space_; }

 private:
  const KrylovSpace* space_;
  std::shared_ptr<double> storage_;  ///< not cleared, so a column takes no memory until it is used
  int first_ = 0;
  int count_;
};

/// This rank's part of x · y.
double local_dot(std::span<const double> x, std::span<const double> y);

/// The same for each vector of the basis with x, and last for x with itself.
void local_dots(const KrylovVectors& basis, std::span<const double> x,
                std::vector<double>& products);

/// sum = alpha · a + beta · b. It may be one of them.
void add_scaled(double alpha, std::span<const double> a, double beta, std::span<const double> b,
                std::span<double> sum);

/// y = beta · y + Σ coefficients[j] · basis[j]. With beta = 0, y need not be set.
void combine(const KrylovVectors& basis, std::span<const double> coefficients, double beta,
             std::span<double> y);

}  // namespace cairn

// NOLINTBEGIN(readability-identifier-naming): the names are Belos's
template <>
class Belos::MultiVecTraits<double, cairn::KrylovVectors> {
 public:
  using Vectors = cairn::KrylovVectors;
  using Matrix = Teuchos::SerialDenseMatrix<int, double>;

  static Teuchos::RCP<Vectors> Clone(const Vectors& like, int count) {
    return Teuchos::rcp(new Vectors(like.space(), count));
  }
  static Teuchos::RCP<Vectors> CloneCopy(const Vectors& source) {
    auto copy = Clone(source, source.count());
    MvAddMv(1, source, 0, source, *copy);
    return copy;
  }
  // GMRES asks only for neighbouring columns.
  static Teuchos::RCP<Vectors> CloneViewNonConst(const Vectors& source,
                                                 const std::vector<int>& index) {
    return Teuchos::rcp(new Vectors(source.columns(index.front(), static_cast<int>(index.size()))));
  }
  static Teuchos::RCP<const Vectors> CloneView(const Vectors& source,
                                               const std::vector<int>& index) {
    return CloneViewNonConst(source, index);
  }
  static void SetBlock(const Vectors& source, const std::vector<int>& index, Vectors& target) {
    for (int j = 0; j < std::ssize(index); ++j) {
      cairn::copy_chunks(source[j], target[index[j]]);
    }
  }

  /// Belos only checks this against other vectors' and against the size of the basis.
  static std::ptrdiff_t GetGlobalLength(const Vectors& vectors) {
    return static_cast<std::ptrdiff_t>(vectors.space().capacity);
  }
  static int GetNumberVecs(const Vectors& vectors) { return vectors.count(); }

  static void MvInit(Vectors& vectors, double value = 0) {
    for (int j = 0; j < vectors.count(); ++j) cairn::fill_chunks(vectors[j], value);
  }
  static void MvRandom(Vectors& vectors) {
    for (int j = 0; j < vectors.count(); ++j) {
      std::ranges::generate(vectors[j], Teuchos::ScalarTraits<double>::random);
    }
  }
  static void MvAddMv(double alpha, const Vectors& a, double beta, const Vectors& b, Vectors& sum) {
    for (int j = 0; j < sum.count(); ++j) cairn::add_scaled(alpha, a[j], beta, b[j], sum[j]);
  }
  static void MvTimesMatAddMv(double alpha, const Vectors& a, const Matrix& b, double beta,
                              Vectors& sum) {
    std::vector<double> coefficients(a.count());
    for (int j = 0; j < sum.count(); ++j) {
      for (int i = 0; i < a.count(); ++i) coefficients[i] = alpha * b(i, j);
      cairn::combine(a, coefficients, beta, sum[j]);
    }
  }
  static void MvTransMv(double alpha, const Vectors& a, const Vectors& b, Matrix& products) {
    for (int j = 0; j < b.count(); ++j) {
      for (int i = 0; i < a.count(); ++i) products(i, j) = alpha * cairn::local_dot(a[i], b[j]);
      a.space().ranks.sum_each({products[j], static_cast<std::size_t>(a.count())});
    }
  }
  static void MvDot(const Vectors& a, const Vectors& b, std::vector<double>& products) {
    for (int j = 0; j < a.count(); ++j) products[j] = cairn::local_dot(a[j], b[j]);
    a.space().ranks.sum_each(std::span(products).first(a.count()));
  }
  static void MvNorm(const Vectors& vectors, std::vector<double>& norms) {
    MvDot(vectors, vectors, norms);
    for (int j = 0; j < vectors.count(); ++j) norms[j] = std::sqrt(norms[j]);
  }
};
// NOLINTEND(readability-identifier-naming)
