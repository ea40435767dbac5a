#include "solver/newton/newton_step.hpp"

#include <Tpetra_MultiVector.hpp>
#include <algorithm>
#include <functional>
#include <limits>
#include <optional>

#include "core/chunks.hpp"
#include "solver/delassus_operator.hpp"

namespace cairn {
namespace {

/// Below this, the round-off of single precision would spoil a step.
constexpr double min_packed_delta = 1e-5;

}  // namespace

/// W, with Tpetra vectors that view the memory of its products.
struct NewtonStep::TpetraProduct {
  TpetraProduct(const ContactProblem& problem, PackedDelassus* packed_form,
                std::span<Vec3> velocities)
      : exact(problem.delassus), range(as_vectors(exact.getRangeMap(), flat(velocities))) {
    if (packed_form == nullptr) return;
    packed.emplace(exact.getRangeMap(),
                   [packed_form](auto in, auto out) { packed_form->multiply(in, out); });
  }

  void apply(std::span<const Vec3> impulses, double delta) {
    // The preconditioner leaves each vector in the same place.
    if (domain.is_null() || impulses.data() != viewed) {
      domain = as_vectors(exact.getDomainMap(), flat_view(impulses));
      viewed = impulses.data();
    }
    const SymmetricOperator& exact_form = exact;
    (packed && delta >= min_packed_delta ? *packed : exact_form).apply(*domain, *range);
  }

  DelassusOperator exact;
  std::optional<SymmetricOperator> packed;
  Teuchos::RCP<MultiVector> range;
  Teuchos::RCP<const MultiVector> domain;
  const Vec3* viewed = nullptr;
};

NewtonStep::NewtonStep(const Communicator& ranks, int longest) : gmres_(ranks, longest) {}

NewtonStep::~NewtonStep() = default;

void NewtonStep::begin(const SolveContext& context, PackedDelassus* packed) {
  context_ = &context;
  const int size = context.problem.size();
  velocities_.resize(size);
  delassus_ = std::make_unique<TpetraProduct>(context.problem, packed, velocities_);
  residual_.resize(size);
  scratch_.resize(size);
  if (context.form == PqnForm::koziara_2017) blocks_.resize(size);
  jacobians_.resize(pack_count(size));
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

double NewtonStep::analyse() {
  const ContactProblem& problem = context_->problem;
  const bool fits = factors_.analyse(problem.delassus);
  if (fits) {
    blocks_.resize(problem.size());
    left_terms_.resize(problem.size());
    right_terms_.assign(problem.size(), {1, 1, 1});
  }
  return problem.delassus.ranks().max(fits ? factors_.cost_in_products()
                                           : std::numeric_limits<double>::infinity());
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
  if constexpr (Form == PqnForm::koziara_2017) {
    jacobi_.compute(blocks_);
  } else if (controls.direct) {
    factors_.factorise({.left = left_terms_, .right = right_terms_, .added = blocks_});
  } else {
    jacobi_.compute(scratch_);
  }
}

void NewtonStep::linearise_rows(const Iterate& from, const Controls& controls) {
  const ContactProblem& problem = context_->problem;
  const Merit& merit = context_->merit;
  rows_.linearise(*problem.laws, merit, from.impulses, from.velocities, controls.omega, residual_);
  // The preconditioners leave out what the law passes between a contact and its couple.
  left_terms_.resize(problem.size());
  blocks_.resize(problem.size());
  rows_.diagonal_blocks(left_terms_, blocks_);
  for (int row = 0; row < problem.size(); ++row) {
    const double scale = merit.root_rho(row);
    blocks_[row] = 1 / scale * (controls.delta * left_terms_[row] + blocks_[row]);
    left_terms_[row] = scale * left_terms_[row];
    const Mat3& w = problem.delassus.diagonal()[row];
    for (int i = 0; i < 3; ++i) {
      scratch_[row][i] = std::max(dot(left_terms_[row][i], w[i]) + blocks_[row][i][i],
                                  0.1 * (scale * w[i][i] + controls.delta / scale));
    }
  }
  if (controls.direct) {
    factors_.factorise({.left = left_terms_, .right = right_terms_, .added = blocks_});
  } else {
    jacobi_.compute(scratch_);
  }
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
void NewtonStep::multiply(std::span<const Vec3> change, double delta, std::span<Vec3> product) {
  const Merit& merit = context_->merit;
  delassus_->apply(change, delta);
  if (context_->problem.laws != nullptr) {
    return rows_.multiply(merit, change, velocities_, delta, product);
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
}

template <PqnForm Form>
Gmres::Result NewtonStep::take_as(const Iterate& from, const Controls& controls,
                                  std::span<Vec3> impulses) {
  if (context_->problem.laws != nullptr) {
    linearise_rows(from, controls);
  } else {
    linearise<Form>(from, controls);
  }
  const auto precondition = [&](std::span<const Vec3> x) {
    return controls.direct ? factors_.solve(x) : jacobi_.apply(x);
  };
  const Gmres::Result result = gmres_.solve(
      [&](std::span<const double> x, std::span<double> y) {
        multiply<Form>(precondition(triples_view(x)), controls.delta, triples(y));
      },
      flat_view(residual_), controls.reduction, controls.max_iterations, flat(scratch_));

  const auto change = precondition(scratch_);
  for_each_index(std::ssize(change), min_chunk_doubles,
                 [&](int c) { impulses[c] = from.impulses[c] - change[c]; });
  return result;
}

Gmres::Result NewtonStep::take(const Iterate& from, const Controls& controls,
                               std::span<Vec3> impulses) {
  return context_->form == PqnForm::koziara_2017
             ? take_as<PqnForm::koziara_2017>(from, controls, impulses)
             : take_as<PqnForm::adaptive>(from, controls, impulses);
}

}  // namespace cairn
