#include "solver/newton/newton_step.hpp"

#include <algorithm>
#include <utility>

#include "core/chunks.hpp"

namespace cairn {

void NewtonStep::begin(const SolveContext& context, SolverSpace space) {
  context_ = &context;
  packed_ = nullptr;
  has_scaled_blocks_ = false;
  factors_.begin(context.problem.delassus, space);
}

void NewtonStep::scale_blocks() {
  const SolveContext& context = *context_;
  const int size = context.problem.size();
  scaled_blocks_.resize(pack_count(size));
  const auto blocks = context.problem.delassus.diagonal();
  for_each_index(pack_count(size), min_threaded_packs, [&](int p) {
    auto& scaled = scaled_blocks_[p];
    for (int lane = 0; lane < simd_width; ++lane) {
      const double scale = context.merit.scale(p)[lane];
      const Mat3& block = blocks[std::min(p * simd_width + lane, size - 1)];
      for (int i = 0; i < 3; ++i) {
        for (int j = 0; j < 3; ++j) scaled[i][j][lane] = scale * scale * block[i][j];
      }
    }
  });
}

template <PqnForm Form>
void NewtonStep::linearise(const Iterate& from, const Controls& controls) {
  const Merit& merit = context_->merit;
  for_each_index(std::ssize(jacobians_), min_threaded_packs, [&](int p) {
    const auto [residual, jacobian] = linearise_law(
        merit.inverse_scale(p) * load_pack(from.impulses, p),
        merit.scale(p) * load_pack(from.velocities, p), merit.friction_pack(p), controls.omega);
    store_pack(residual_, p, residual);
    jacobians_[p] = jacobian;

    if constexpr (Form == PqnForm::koziara_2017) {
      store_blocks(p, controls.delta);
    } else if (controls.direct) {
      store_terms(p, controls.delta);
    } else {
      // High friction can make an entry of the diagonal small or negative, and so no guide.
      Triple<SimdDouble> diagonal;
      for (int i = 0; i < 3; ++i) {
        Triple<SimdDouble> unit;
        unit[i] += 1;
        const Triple<SimdDouble> column =
            scaled_blocks_[p][i] + (SimdDouble{} + controls.delta) * unit;
        const SimdDouble entry = jacobian(unit, column)[i];
        diagonal[i] = entry > 0.1 * column[i] ? entry : 0.1 * column[i];
      }
      // With the scale in it, the preconditioner gives impulses that W can take as they are.
      store_pack(scratch_, p, merit.inverse_scale(p) * diagonal);
    }
  });
  if (context_->problem.laws != nullptr) linearise_rows(from, controls);
  if constexpr (Form == PqnForm::koziara_2017) {
    jacobi_.compute(blocks_);
  } else if (controls.direct) {
    factors_.factorise(left_terms_, blocks_);
  } else {
    jacobi_.compute(scratch_);
  }
}

void NewtonStep::linearise_rows(const Iterate& from, const Controls& controls) {
  const Merit& merit = context_->merit;
  rows_.linearise(merit, from.impulses, from.velocities, controls.omega, residual_);
  const auto diagonal = context_->problem.delassus.diagonal();
  // The preconditioners leave out what the law passes between a contact and its couple.
  rows_.for_each_block(merit, [&](int row, const Mat3& x, const Mat3& y) {
    const double scale = merit.root_rho(row);
    const Mat3 left = scale * x;
    const Mat3 added = 1 / scale * (controls.delta * x + y);
    if (controls.direct) {
      left_terms_[row] = left;
      blocks_[row] = added;
      return;
    }
    const Mat3& w = diagonal[row];
    for (int i = 0; i < 3; ++i) {
      scratch_[row][i] = std::max(dot(left[i], w[i]) + added[i][i],
                                  0.1 * (scale * w[i][i] + controls.delta / scale));
    }
  });
}

void NewtonStep::store_blocks(int pack, double delta) {
  const int lanes = std::min(simd_width, context_->problem.size() - pack * simd_width);
  for (int j = 0; j < 3; ++j) {
    Triple<SimdDouble> unit;
    unit[j] += 1;
    Triple<SimdDouble> column = jacobians_[pack](unit, scaled_blocks_[pack][j]);
    column[j] += delta;
    for (int lane = 0; lane < lanes; ++lane) {
      for (int i = 0; i < 3; ++i) blocks_[pack * simd_width + lane][i][j] = column[i][lane];
    }
  }
}

void NewtonStep::store_terms(int pack, double delta) {
  const int lanes = std::min(simd_width, context_->problem.size() - pack * simd_width);
  const Merit& merit = context_->merit;
  for (int j = 0; j < 3; ++j) {
    const Triple<SimdDouble> x = jacobians_[pack].x_column(j);
    const Triple<SimdDouble> left = merit.scale(pack) * x;
    const Triple<SimdDouble> added =
        merit.inverse_scale(pack) * ((SimdDouble{} + delta) * x + jacobians_[pack].y_column(j));
    for (int lane = 0; lane < lanes; ++lane) {
      for (int i = 0; i < 3; ++i) {
        left_terms_[pack * simd_width + lane][i][j] = left[i][lane];
        blocks_[pack * simd_width + lane][i][j] = added[i][lane];
      }
    }
  }
}

template <PqnForm Form>
void NewtonStep::multiply(std::span<const Vec3> change, const Controls& controls,
                          std::span<Vec3> product) {
  const Merit& merit = context_->merit;
  const Delassus& delassus = context_->problem.delassus;
  const double delta = controls.delta;
  if (packed_ == nullptr || controls.direct || delta < tuning::min_packed_delta) {
    delassus.multiply(change, velocities_);
  } else {
    packed_->multiply(change, velocities_);
    const auto springs = flat_view(delassus.compliances());
    for (std::size_t i = 0; i < springs.size(); ++i)
      flat(velocities_)[i] += springs[i] * flat_view(change)[i];
  }
  for_each_index(std::ssize(jacobians_), min_threaded_packs, [&](int p) {
    const Triple<SimdDouble> dr = merit.inverse_scale(p) * load_pack(change, p);
    const Triple<SimdDouble> du = merit.scale(p) * load_pack(velocities_, p);
    if constexpr (Form == PqnForm::koziara_2017) {
      store_pack(product, p, jacobians_[p](dr, du) + (SimdDouble{} + delta) * dr);
    } else {
      store_pack(product, p, jacobians_[p](dr, du + (SimdDouble{} + delta) * dr));
    }
  });
  if (context_->problem.laws != nullptr) rows_.multiply(merit, change, velocities_, delta, product);
}

template <PqnForm Form>
Gmres::Result NewtonStep::take_as(const Iterate& from, const Controls& controls,
                                  std::span<Vec3> impulses) {
  const int size = context_->problem.size();
  for (auto* rows : {&velocities_, &residual_, &scratch_}) rows->resize(size);
  jacobians_.resize(pack_count(size));
  if (Form == PqnForm::koziara_2017 || controls.direct) blocks_.resize(size);
  if (controls.direct) left_terms_.resize(size);
  if (!controls.direct && !std::exchange(has_scaled_blocks_, true)) scale_blocks();

  linearise<Form>(from, controls);
  std::span<const Vec3> change;
  const auto precondition = [&](std::span<const Vec3> x) {
    return change = controls.direct ? factors_.solve(x) : jacobi_.apply(x);
  };
  const Gmres::Result result = gmres_.solve(
      [&](std::span<const double> x, std::span<double> y) {
        multiply<Form>(precondition(triples_view(x)), controls, triples(y));
      },
      flat_view(residual_), controls.reduction, controls.max_iterations, flat(scratch_));

  // After one iteration the solution is a multiple of the vector that was preconditioned.
  const bool is_known = result.products == 1 && controls.direct;
  const double factor = is_known ? result.first_weight : 1;
  if (!is_known) precondition(scratch_);
  for_each_index(std::ssize(change), min_chunk_doubles,
                 [&](int c) { impulses[c] = from.impulses[c] - factor * change[c]; });
  return result;
}

Gmres::Result NewtonStep::take(const Iterate& from, const Controls& controls,
                               std::span<Vec3> impulses) {
  return context_->form == PqnForm::koziara_2017
             ? take_as<PqnForm::koziara_2017>(from, controls, impulses)
             : take_as<PqnForm::adaptive>(from, controls, impulses);
}

}  // namespace cairn
