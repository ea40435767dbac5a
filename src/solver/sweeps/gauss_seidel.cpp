#include "solver/sweeps/gauss_seidel.hpp"

#include <optional>

#include "solver/sweeps/one_contact.hpp"
#include "solver/sweeps/row_sweep.hpp"
#include "solver/sweeps/sweep.hpp"

namespace cairn {
namespace {

/// A contact with a couple or a cap has no closed form for sticking, so it takes projected steps.
constexpr int steps_on_a_yield_set = 3;

/// Solves one row, while the others are held.
class PointSolver {
 public:
  PointSolver(const SolveContext& context, PointFormulation formulation)
      : context_(context), formulation_(formulation) {
    if (context.problem.laws != nullptr) rows_.emplace(context, RelaxationSettings{});
  }

  void operator()(int row, Iterate& iterate) const {
    if (rows_ && !is_plain_cone(row)) {
      const int steps =
          row < std::ssize(context_.problem.laws->contacts) ? steps_on_a_yield_set : 1;
      for (int step = 0; step < steps; ++step) rows_->visit(row, iterate);
      return;
    }
    const Delassus& delassus = context_.problem.delassus;
    visit_contact(delassus, row, iterate, [&](int, const Vec3& impulse, const Vec3& velocity) {
      const Mat3 block = delassus.sweep_block(row);
      return solve_one_contact({block, velocity - block * impulse, context_.merit.friction(row)},
                               impulse, formulation_);
    });
  }

 private:
  [[nodiscard]] bool is_plain_cone(int row) const {
    const std::vector<ContactYield>& contacts = context_.problem.laws->contacts;
    return row < std::ssize(contacts) && contacts[row].is_cone();
  }

  const SolveContext& context_;
  PointFormulation formulation_;
  std::optional<RowSweep> rows_;
};

}  // namespace

void gauss_seidel(SolveContext& context, Iterate& best, PointFormulation formulation) {
  sweep_until_done(context, best, false, PointSolver(context, formulation));
}

void sweep_contacts(SolveContext& context, Iterate& current, PointFormulation formulation,
                    int sweeps) {
  const PointSolver visit(context, formulation);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    context.problem.delassus.begin_sweep();
    for (int row = 0; row < context.problem.size(); ++row) visit(row, current);
    ++context.report.iterations;
    context.count(1, tuning::plain_sweep_effort);
    context.project_and_evaluate(current);
  }
}

}  // namespace cairn
