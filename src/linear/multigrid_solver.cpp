#include "linear/multigrid_solver.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "core/algebra/inner_product.hpp"
#include "core/error.hpp"
#include "core/scramble.hpp"
#include "linear/add_multiple.hpp"

namespace cairn {
namespace {

constexpr int max_cycles = 50'000;
/// Enough to meet any motion of negative energy.
constexpr double probing_accuracy = 1e-3;
constexpr int rigid_modes = 6;

}  // namespace

MultigridSolver::MultigridSolver(std::vector<long long> ids, RankRuns nodes,
                                 std::span<const char> held, double accuracy, std::string name,
                                 const Communicator& ranks)
    : ids_(std::move(ids)),
      nodes_(std::move(nodes)),
      held_(held.begin(), held.end()),
      accuracy_(accuracy),
      name_(std::move(name)),
      ranks_(ranks),
      overlap_(ids_, nodes_.own(), ranks),
      rhs_(nodes_.own()),
      solution_(nodes_.own()) {
  held_.resize(3 * ids_.size());
}

double MultigridSolver::inner(std::span<const Vec3> a, std::span<const Vec3> b) const {
  return ranks_.sum(inner_product(a, b));
}

void MultigridSolver::clear_held(std::span<Vec3> owned) const {
  const auto unknowns = flat(owned);
  for (std::size_t i = 0; i < unknowns.size(); ++i) unknowns[i] = held_[i] != 0 ? 0 : unknowns[i];
}

void MultigridSolver::assemble(const SparseRows& part) {
  SparseRows rows = part;
  std::vector<double> values;
  if (std::ranges::count(held_, 0) < std::ssize(held_)) {
    values.assign(part.values.begin(), part.values.end());
    rows.values = values;
    for (int row = 0; row < part.size(); ++row) {
      for (std::size_t k = part.starts[row]; k < part.starts[row + 1]; ++k) {
        const int column = part.columns[k];
        if (column != row && (held_[row] != 0 || held_[column] != 0)) values[k] = 0;
      }
    }
  }
  BlockMatrix shared;  // the rows of the nodes that other ranks own
  shared.row_starts.resize(nodes_.own() + 1);
  for (int top = 3 * nodes_.own(); top < rows.size(); top += 3) {
    for (std::size_t k = 0; rows.starts[top] + k < rows.starts[top + 1]; k += 3) {
      const auto row = [&](int i) {
        return triples_view(rows.values.subspan(rows.starts[top + i] + k, 3))[0];
      };
      shared.columns.push_back(rows.columns[rows.starts[top] + k] / 3);
      shared.blocks.emplace_back(row(0), row(1), row(2));
    }
    shared.end_row();
  }
  RowSlab own{rows};
  own.rows.starts = rows.starts.first(3 * nodes_.own() + 1);
  for (const long long id : ids_)
    own.column_ids.insert(own.column_ids.end(), {3 * id, 3 * id + 1, 3 * id + 2});
  levels_ = {{MatrixSum({&own, 1}, shared, ids_, nodes_, nodes_, ranks_).matrix()}};
  rows_.emplace(levels_.front().matrix);

  const SparseRows sum = rows_of(*levels_.front().matrix);
  diagonal_.resize(nodes_.own());
  for (int row = 0; row < sum.size(); ++row) {
    const auto columns =
        sum.columns.subspan(sum.starts[row], sum.starts[row + 1] - sum.starts[row]);
    flat(diagonal_)[row] =
        sum.values[std::ranges::lower_bound(columns, row) - columns.begin() + sum.starts[row]];
  }
}

std::vector<Vec3> MultigridSolver::rigid_motions(std::span<const Vec3> places) const {
  double radius = 0;
  for (const Vec3& place : places) radius = std::max(radius, norm(place));
  radius = ranks_.max(radius);
  const std::size_t count = places.size();
  std::vector<Vec3> motions(rigid_modes * count);
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 unit = Mat3::identity()[axis];
    for (std::size_t i = 0; i < count; ++i) {
      motions[axis * count + i] = unit;
      motions[(3 + axis) * count + i] = cross(unit, places[i]) / radius;
    }
  }
  return motions;
}

/// Gram and Schmidt's process on the held unknowns leaves nothing there of a motion that is free.
bool MultigridSolver::find_free_modes(std::span<const Vec3> motions) {
  const std::size_t count = nodes_.own();
  std::vector<Mode> forbidden;  // with its held part, of length 1, for a force
  for (int m = 0; m < rigid_modes; ++m) {
    const auto own = motions.subspan(m * count, count);
    Mode mode{{own.begin(), own.end()}, {}};
    for (const Mode& other : forbidden)
      add_multiple(-inner(other.force, mode.motion), other.motion, mode.motion);
    mode.force = mode.motion;
    clear_held(mode.force);
    for (std::size_t i = 0; i < count; ++i) mode.force[i] = mode.motion[i] - mode.force[i];
    double square = inner(mode.force, mode.force);
    const bool is_free = square < 1e-20;
    if (is_free) {
      clear_held(mode.motion);
      deflate(mode.motion);
      multiply(mode.motion, mode.force);
      square = inner(mode.motion, mode.force);
      if (!(square > 0)) return false;
    }
    for (auto* part : {&mode.motion, &mode.force}) {
      for (Vec3& entry : *part) entry = entry / std::sqrt(square);
    }
    (is_free ? modes_ : forbidden).push_back(std::move(mode));
  }
  return true;
}

bool MultigridSolver::assign(const SparseRows& part, std::span<const Vec3> places) {
  cycle_.reset();
  rows_.reset();
  levels_.clear();
  modes_.clear();
  is_solved_ = false;
  assemble(part);
  const auto is_positive = [](double entry) { return entry > 0 && std::isfinite(entry); };
  if (ranks_.any(!std::ranges::all_of(flat_view(diagonal_), is_positive))) return false;

  const std::size_t count = nodes_.own();
  std::vector<Vec3> motions = rigid_motions(places.first(count));
  if (!find_free_modes(motions)) return false;
  // A support allows no motion, but MueLu refuses a mode that is zero throughout an aggregate.
  for (std::size_t i = 0; i < 3 * motions.size(); ++i)
    flat(motions)[i] *= held_[i % (3 * count)] != 0 ? 1e-3 : 1;
  const auto modes = as_vectors(distributed_map(3 * count, ranks_), flat(motions), rigid_modes);
  try {
    levels_ = aggregate(levels_.front().matrix, modes);
  } catch (const std::logic_error& error) {
    // The other ranks may not know, so this is no RunError, and the program ends them.
    throw std::runtime_error(
        fmt::format("{}: MueLu cannot coarsen its mesh. Set Parallel/Split Bodies to Never. {}",
                    name_, error.what()));
  }
  return cycle_.emplace(levels_).compute();
}

std::array<double, rigid_modes> MultigridSolver::amounts_of(std::span<const Vec3> forces) const {
  std::array<double, rigid_modes> amounts{};
  for (std::size_t m = 0; m < modes_.size(); ++m)
    amounts[m] = inner_product(modes_[m].motion, forces);
  if (!modes_.empty()) ranks_.sum_each(amounts);
  return amounts;
}

std::array<double, rigid_modes> MultigridSolver::balance(std::span<Vec3> forces) const {
  const auto amounts = amounts_of(forces);
  for (std::size_t m = 0; m < modes_.size(); ++m)
    add_multiple(-amounts[m], modes_[m].force, forces);
  return amounts;
}

void MultigridSolver::respond_rigidly(std::span<const Vec3> forces, std::span<Vec3> motions) const {
  const auto amounts = amounts_of(forces);
  std::ranges::fill(motions, Vec3{});
  for (std::size_t m = 0; m < modes_.size(); ++m)
    add_multiple(amounts[m], modes_[m].motion, motions);
}

void MultigridSolver::deflate(std::span<Vec3> motion) const {
  if (modes_.empty()) return;
  std::array<double, rigid_modes> amounts{};
  for (std::size_t m = 0; m < modes_.size(); ++m)
    amounts[m] = inner_product(modes_[m].force, motion);
  ranks_.sum_each(amounts);
  for (std::size_t m = 0; m < modes_.size(); ++m)
    add_multiple(-amounts[m], modes_[m].motion, motion);
}

void MultigridSolver::precondition(std::span<Vec3> forces, std::span<Vec3> motion) const {
  balance(forces);  // the cycle would magnify any round-off that pushes a light body
  cycle_.value().apply(forces, motion);
  clear_held(motion);
  deflate(motion);
}

Convergence MultigridSolver::iterate(std::span<const Vec3> b, double accuracy,
                                     std::span<Vec3> x) const {
  const SymmetricSystem system{[&](auto motion, auto forces) { multiply(motion, forces); },
                               [&](auto forces, auto motion) { precondition(forces, motion); }};
  return conjugate_gradients(system, b, accuracy, max_cycles, ranks_, x);
}

bool MultigridSolver::seems_positive_definite() const {
  std::vector<Vec3> forces(nodes_.own());
  for (std::size_t i = 0; i < 3 * forces.size(); ++i)
    flat(forces)[i] = scrambled_share(ids_[i / 3], i % 3) * std::sqrt(flat_view(diagonal_)[i]);
  clear_held(forces);
  balance(forces);
  std::vector<Vec3> motion(forces.size());
  return iterate(forces, probing_accuracy, motion) != Convergence::not_positive;
}

void MultigridSolver::require(Convergence convergence) const {
  if (convergence == Convergence::reached) return;
  throw RunError(fmt::format(
      "{}: multigrid {}. Check the units of its material and loads, and the shapes of its "
      "elements. Or start anew with a shorter Time/Step, or with Parallel/Split Bodies = Never.",
      name_,
      convergence == Convergence::too_slow
          ? fmt::format("did not converge in {} cycles", max_cycles)
      : convergence == Convergence::not_finite ? "met a number that is not finite"
                                               : "met a motion that takes no energy"));
}

void MultigridSolver::solve(std::span<const Vec3> forces, std::span<Vec3> changes) {
  std::vector<Vec3> b(nodes_.own());
  overlap_.collect(forces, b);
  clear_held(b);
  const bool trusts = std::exchange(trusts_guess_, false);
  if (!is_solved_ || ranks_.any(b != rhs_)) {
    rhs_ = b;
    const auto amounts = balance(b);
    deflate(solution_);
    if (!trusts) require(iterate(b, accuracy_, solution_));
    deformation_ = solution_;
    for (std::size_t m = 0; m < modes_.size(); ++m)
      add_multiple(amounts[m], modes_[m].motion, solution_);
    is_solved_ = !trusts;
  }
  overlap_.spread(solution_, changes);
}

void MultigridSolver::start_from(std::span<const Vec3> guess) {
  solution_.assign(guess.begin(), guess.end());
  clear_held(solution_);
  is_solved_ = false;
}

/// The rigid motion is left out, as the round-off in its product would swamp that of the rest.
void MultigridSolver::find_imbalance(std::span<Vec3> imbalance) const {
  multiply(deformation_, imbalance);
  for (std::size_t i = 0; i < rhs_.size(); ++i) imbalance[i] = rhs_[i] - imbalance[i];
  balance(imbalance);
}

}  // namespace cairn
