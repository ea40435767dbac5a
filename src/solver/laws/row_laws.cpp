#include "solver/laws/row_laws.hpp"

#include <algorithm>

#include "solver/merit.hpp"

namespace cairn {
namespace {

/// Calls keep(law) with each contact's linearised law, in order.
template <class Keep>
void find_residuals(const RowLaws& laws, const Merit& merit, std::span<const Vec3> impulses,
                    std::span<const Vec3> velocities, double omega, std::span<Vec3> residual,
                    const Keep& keep) {
  for (const ContactYield& contact : laws.contacts) {
    const double scale = merit.root_rho(contact.row);
    const YieldLaw law({contact.set.friction, contact.set.cap / scale}, merit.de_saxce_factor(),
                       1 / scale * contact.read(impulses), scale * contact.read(velocities), omega);
    contact.write(law.residual(), residual);
    keep(law);
  }
  for (int row = laws.first_bilateral; row < std::ssize(residual); ++row) {
    residual[row] = merit.root_rho(row) * velocities[row];
  }
}

}  // namespace

void RowLaws::project(std::span<Vec3> impulses) const {
  for (const ContactYield& contact : contacts) {
    contact.write(contact.set.project(contact.read(impulses)), impulses);
  }
}

void row_residuals(const RowLaws& laws, const Merit& merit, std::span<const Vec3> impulses,
                   std::span<const Vec3> velocities, double omega, std::span<Vec3> residual) {
  find_residuals(laws, merit, impulses, velocities, omega, residual, [](const YieldLaw&) {});
}

void LinearisedRows::linearise(const RowLaws& laws, const Merit& merit,
                               std::span<const Vec3> impulses, std::span<const Vec3> velocities,
                               double omega, std::span<Vec3> residual) {
  laws_ = &laws;
  linearised_.clear();
  find_residuals(laws, merit, impulses, velocities, omega, residual,
                 [&](const YieldLaw& law) { linearised_.push_back(law); });
}

void LinearisedRows::multiply(const Merit& merit, std::span<const Vec3> dr,
                              std::span<const Vec3> du, double delta,
                              std::span<Vec3> product) const {
  for (const ContactYield& contact : laws_->contacts) {
    const double scale = merit.root_rho(contact.row);
    const Screw change = 1 / scale * contact.read(dr);
    contact.write(linearised_[contact.row](change, scale * contact.read(du) - (-delta) * change),
                  product);
  }
  for (int row = laws_->first_bilateral; row < std::ssize(product); ++row) {
    const double scale = merit.root_rho(row);
    product[row] = scale * du[row] + delta / scale * dr[row];
  }
}

void LinearisedRows::diagonal_blocks(std::span<Mat3> x, std::span<Mat3> y) const {
  std::ranges::fill(x, Mat3::identity());
  std::ranges::fill(y, Mat3{});
  const auto fill = [&](const YieldLaw& law, int row, Vec3 Screw::*part) {
    for (int j = 0; j < 3; ++j) {
      Screw unit;
      (unit.*part)[j] = 1;
      x[row][j] = law({}, unit).*part;
      y[row][j] = law(unit, {}).*part;
    }
    x[row] = transposed(x[row]);
    y[row] = transposed(y[row]);
  };
  for (const ContactYield& contact : laws_->contacts) {
    fill(linearised_[contact.row], contact.row, &Screw::linear);
    if (contact.couple >= 0) fill(linearised_[contact.row], contact.couple, &Screw::angular);
  }
}

}  // namespace cairn
