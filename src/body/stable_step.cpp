#include "body/stable_step.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "body/affine/pseudo_rigid_state.hpp"
#include "core/algebra/inner_product.hpp"

namespace cairn {
namespace {

/// Power iteration approaches ω from below. After k steps it is within about 1 / (4 k) of it, even
/// where the frequencies are dense.
constexpr int iterations = 400;
constexpr double margin = 1.002;

/// The largest ω² of K x = ω² M x. Both functions take (vector, product).
template <class Stiffness, class InverseMass>
double highest_eigenvalue(int size, const Stiffness& stiffness, const InverseMass& inverse_mass) {
  std::vector<Vec3> mode(size);
  std::vector<Vec3> force(size);
  std::minstd_rand random;
  for (double& entry : flat(mode)) entry = static_cast<double>(random() % 2001) - 1000;
  double eigenvalue = 0;
  for (int iteration = 0; iteration < iterations; ++iteration) {
    stiffness(mode, force);
    const double energy = inner_product(mode, force);
    inverse_mass(force, mode);
    if (inner_product(mode, mode) == 0) return 0;  // everything is held
    eigenvalue = inner_product(mode, force) / energy;
    const double length = std::sqrt(inner_product(mode, mode));
    for (Vec3& entry : mode) entry = entry / length;
  }
  return eigenvalue;
}

double highest_eigenvalue(const Prototype& prototype) {
  using In = std::span<const Vec3>;
  using Out = std::span<Vec3>;
  if (!prototype.is_affine()) {
    const ElementModel& model = prototype.elements();
    return highest_eigenvalue(
        prototype.node_count(), [&](In x, Out y) { model.stiffness().multiply(x, y); },
        [&](In x, Out y) { model.compliance().solve(x, y); });
  }
  const PseudoRigidState state(prototype, Mat3::identity(), 0);
  return highest_eigenvalue(
      affine_nodes,
      [&](In x, Out y) {
        AffineField{{}, state.stiffness_times(AffineField::read(x).matrix)}.write(y);
      },
      [&](In x, Out y) {
        AffineField{{}, state.stretching(AffineField::read(x).matrix)}.write(y);
      });
}

}  // namespace

double stable_step(const Prototype& prototype) {
  const double frequency = margin * std::sqrt(highest_eigenvalue(prototype));
  const double damping =
      std::ranges::max(prototype.properties().materials(), {}, &Material::damping).damping;
  const double ratio = damping * frequency / 2;
  return 2 / (frequency * (std::hypot(1, ratio) + ratio));
}

}  // namespace cairn
