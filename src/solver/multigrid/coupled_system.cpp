#include "solver/multigrid/coupled_system.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/algebra/inner_product.hpp"
#include "linear/add_multiple.hpp"
#include "solver/linear/jacobi.hpp"
#include "solver/tuning.hpp"

namespace cairn {
namespace {

Mat3 inverse_of(const Mat3& block) { return inverse_or_identity(block, 1e-30); }

/// The nearest positive semidefinite matrix to the tangential part of a block.
Mat3 tangential_stiffness(const Mat3& block) {
  const double mean = (block[0][0] + block[1][1]) / 2;
  const double along = (block[0][0] - block[1][1]) / 2;
  const double across = (block[0][1] + block[1][0]) / 2;
  const double radius = std::hypot(along, across);
  const double most = std::max(mean + radius, 0.0);
  const double least = std::max(mean - radius, 0.0);
  const double share = radius > 0 ? (most - least) / (2 * radius) : 0;
  const double middle = (most + least) / 2;
  return {
      {middle + share * along, share * across, 0}, {share * across, middle - share * along, 0}, {}};
}

}  // namespace

CoupledSystem::CoupledSystem(const Delassus& delassus, const Merit& merit, Gmres& gmres)
    : ranks_(delassus.ranks()),
      bodies_(*delassus.body_space(), ranks_),
      gmres_(gmres),
      rows_(bodies_.stiffnesses().size()),
      residual_(bodies_.size() + rows_.size()),
      forces_(bodies_.size()) {
  const auto springs = delassus.compliances();
  for (int i = 0; i < std::ssize(rows_); ++i) {
    rows_[i].stiffness = is_split(i) ? bodies_.stiffnesses()[i] : merit.rho(i);
    if (!springs.empty()) rows_[i].spring = Mat3::diagonal(springs[i]);
  }
  for (const double entry : flat_view(bodies_.diagonal())) weights_.push_back(1 / std::sqrt(entry));
  change_.impulses.resize(rows_.size());
  change_.velocities.resize(rows_.size());
  change_.motions.resize(bodies_.size());
  change_.imbalance.resize(bodies_.size());
}

/// A row's residual counts as the impulse that would mend it, if its neighbours gave way too.
void CoupledSystem::set_laws(std::span<const Mat3> x, std::span<const Mat3> y) {
  has_new_laws_ = true;
  for (int i = 0; i < std::ssize(rows_); ++i) {
    Row& row = rows_[i];
    row.x = x[i];
    row.y = y[i];
    const double bulk = (is_split(i) ? tuning::split::bulk_softness : 1) / row.stiffness;
    row.weight = 1 / std::sqrt(row.stiffness) *
                 inverse_of(row.x * (row.spring + Mat3::diagonal(bulk)) + row.y);
  }
}

double CoupledSystem::set_residual(std::span<const Vec3> imbalance, std::span<const Vec3> laws) {
  for (std::size_t i = 0; i < weights_.size(); ++i)
    flat(residual_)[i] = imbalance.empty() ? 0 : weights_[i] * flat_view(imbalance)[i];
  for (std::size_t i = 0; i < rows_.size(); ++i)
    residual_[bodies_.size() + i] = rows_[i].weight * laws[i];
  return std::sqrt(ranks_.sum(inner_product(residual_, residual_)));
}

/// Where a contact slips, the normal impulse brings a tangential one, and D is not symmetric. The
/// smoothers could fail on that, so that part is left to GMRES.
Mat3 CoupledSystem::eliminate(int index) {
  Row& row = rows_[index];
  const bool is_exact = !is_split(index) && bodies_.factorises_others();
  const double added = is_exact ? 0 : tuning::split::preconditioner_delta / row.stiffness;
  row.relief = inverse_of(row.x * (row.spring + Mat3::diagonal(added)) + row.y);
  const Mat3 block = row.relief * row.x;
  row.shear = Mat3::identity();
  if (is_exact) return block;
  const double normal = block[2][2];
  if (!(normal > 1e-12 * row.stiffness)) return tangential_stiffness(block);
  const Vec3 column{block[0][2], block[1][2], normal};
  for (int i = 0; i < 2; ++i) row.shear[i][2] = (block[2][i] - column[i]) / normal;
  return tangential_stiffness(block - outer(column / normal, block[2])) +
         outer(block[2] / normal, block[2]);
}

void CoupledSystem::relieve(std::span<const Vec3> residual) {
  const auto laws = residual.last(rows_.size());
  for (std::size_t i = 0; i < rows_.size(); ++i)
    change_.impulses[i] = rows_[i].relief * (inverse_of(rows_[i].weight) * laws[i]);
}

void CoupledSystem::precondition(std::span<const Vec3> residual) {
  std::vector<Vec3> felt(rows_.size());
  for (std::size_t i = 0; i < rows_.size(); ++i) felt[i] = rows_[i].shear * change_.impulses[i];
  bodies_.scatter(felt, forces_);
  for (std::size_t i = 0; i < weights_.size(); ++i)
    flat(forces_)[i] += flat_view(residual)[i] / weights_[i];
  bodies_.precondition(forces_, change_.motions);
}

void CoupledSystem::respond() {
  bodies_.gather(change_.motions, change_.velocities);
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    change_.impulses[i] -= rows_[i].relief * (rows_[i].x * change_.velocities[i]);
    change_.velocities[i] += rows_[i].spring * change_.impulses[i];
  }
  bodies_.multiply(change_.motions, forces_);
  bodies_.scatter(change_.impulses, change_.imbalance);
  add_multiple(-1, forces_, change_.imbalance);
}

std::optional<Gmres::Result> CoupledSystem::solve(double reduction, const Laws& joint_laws) {
  if (std::exchange(has_new_laws_, false)) {
    std::vector<Mat3> blocks(rows_.size());
    for (int i = 0; i < std::ssize(rows_); ++i) blocks[i] = eliminate(i);
    is_singular_ = !bodies_.couple(blocks);
  }
  if (is_singular_) return std::nullopt;

  std::vector<std::vector<Vec3>> motions;  // of each iteration, which spare the solution a cycle
  const auto product = [&](std::span<const double> x, std::span<double> y) {
    relieve(triples_view(x));
    precondition(triples_view(x));
    motions.push_back(change_.motions);
    respond();
    for (std::size_t i = 0; i < weights_.size(); ++i)
      y[i] = -weights_[i] * flat(change_.imbalance)[i];
    const auto laws = triples(y).last(rows_.size());
    for (std::size_t i = 0; i < rows_.size(); ++i)
      laws[i] = rows_[i].x * change_.velocities[i] + rows_[i].y * change_.impulses[i];
    if (joint_laws) joint_laws(change_, laws);
    for (std::size_t i = 0; i < rows_.size(); ++i) laws[i] = rows_[i].weight * laws[i];
  };
  std::vector<Vec3> solution(residual_.size());
  const Gmres::Result result = gmres_.solve(product, flat_view(residual_), reduction,
                                            tuning::split::max_cycles, flat(solution));
  std::ranges::fill(change_.motions, Vec3{});
  auto motion = motions.begin();
  for (const double weight : gmres_.weights_of(flat_view(solution), result.iterations))
    add_multiple(weight, *motion++, change_.motions);
  relieve(solution);
  respond();
  return result;
}

}  // namespace cairn
