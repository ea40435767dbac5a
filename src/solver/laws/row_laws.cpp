#include "solver/laws/row_laws.hpp"

#include "solver/merit.hpp"

namespace cairn {
namespace {

/// Calls keep(law) with the linearised law of each of the merit's yields, in order.
template <class Keep>
void find_residuals(const Merit& merit, std::span<const Vec3> impulses,
                    std::span<const Vec3> velocities, double omega, std::span<Vec3> residual,
                    const Keep& keep) {
  for (const ContactYield& contact : merit.yields()) {
    const double scale = merit.root_rho(contact.row);
    const YieldLaw law({contact.set.friction, contact.set.cap / scale}, merit.de_saxce_factor(),
                       1 / scale * contact.read(impulses), scale * contact.read(velocities), omega);
    contact.write(law.residual(), residual);
    keep(law);
  }
  for (const int row : merit.bilateral_rows())
    residual[row] = merit.root_rho(row) * velocities[row];
}

}  // namespace

void row_residuals(const Merit& merit, std::span<const Vec3> impulses,
                   std::span<const Vec3> velocities, double omega, std::span<Vec3> residual) {
  find_residuals(merit, impulses, velocities, omega, residual, [](const YieldLaw&) {});
}

void LinearisedRows::linearise(const Merit& merit, std::span<const Vec3> impulses,
                               std::span<const Vec3> velocities, double omega,
                               std::span<Vec3> residual) {
  linearised_.clear();
  find_residuals(merit, impulses, velocities, omega, residual,
                 [&](const YieldLaw& law) { linearised_.push_back(law); });
}

void LinearisedRows::multiply(const Merit& merit, std::span<const Vec3> dr,
                              std::span<const Vec3> du, double delta,
                              std::span<Vec3> product) const {
  auto law = linearised_.begin();
  for (const ContactYield& contact : merit.yields()) {
    const double scale = merit.root_rho(contact.row);
    const Screw change = 1 / scale * contact.read(dr);
    contact.write((*law++)(change, scale * contact.read(du) - (-delta) * change), product);
  }
  for (const int row : merit.bilateral_rows()) {
    const double scale = merit.root_rho(row);
    product[row] = scale * du[row] + delta / scale * dr[row];
  }
}

void LinearisedRows::for_each_block(
    const Merit& merit, const std::function<void(int, const Mat3&, const Mat3&)>& take) const {
  const auto take_part = [&](const YieldLaw& law, int row, Vec3 Screw::*part) {
    Mat3 x;
    Mat3 y;
    for (int j = 0; j < 3; ++j) {
      Screw unit;
      (unit.*part)[j] = 1;
      x[j] = law({}, unit).*part;
      y[j] = law(unit, {}).*part;
    }
    take(row, transposed(x), transposed(y));
  };
  auto law = linearised_.begin();
  for (const ContactYield& contact : merit.yields()) {
    take_part(*law, contact.row, &Screw::linear);
    if (contact.couple >= 0) take_part(*law, contact.couple, &Screw::angular);
    ++law;
  }
  for (const int row : merit.bilateral_rows()) take(row, Mat3::identity(), {});
}

}  // namespace cairn
