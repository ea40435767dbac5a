#include "linear/aggregation.hpp"

#include <MueLu_CreateTpetraPreconditioner.hpp>
#include <Xpetra_CrsMatrixWrap.hpp>
#include <Xpetra_TpetraCrsMatrix.hpp>

namespace cairn {
namespace {

/// The unknowns of a level that is factorised, and not coarsened further.
constexpr int coarsest_size = 120;

Teuchos::ParameterList aggregation_parameters() {
  Teuchos::ParameterList list;
  list.set("verbosity", "none");
  list.set("number of equations", 3);
  list.set("multigrid algorithm", "sa");
  list.set("coarse: max size", coarsest_size);
  list.set("aggregation: min agg size", 3);  // fewer nodes cannot carry six modes
  list.set("rap: fix zero diagonals", true);
  list.set("transpose: use implicit", true);
  list.set("smoother: pre or post", "none");  // VCycle has them, as contacts change the matrices
  list.set("coarse: type", "none");
  return list;
}

using XpetraMatrix = Xpetra::Matrix<double, int, long long, TpetraNode>;

Teuchos::RCP<const CrsMatrix> unwrapped(const Teuchos::RCP<XpetraMatrix>& matrix) {
  using Wrap = Xpetra::CrsMatrixWrap<double, int, long long, TpetraNode>;
  using OfTpetra = Xpetra::TpetraCrsMatrix<double, int, long long, TpetraNode>;
  return dynamic_cast<OfTpetra&>(*dynamic_cast<Wrap&>(*matrix).getCrsMatrix())
      .getTpetra_CrsMatrix();
}

}  // namespace

std::vector<GridLevel> aggregate(const Teuchos::RCP<const CrsMatrix>& matrix,
                                 const Teuchos::RCP<MultiVector>& modes) {
  Teuchos::ParameterList parameters = aggregation_parameters();
  parameters.sublist("user data").set("Nullspace", modes);
  const Teuchos::RCP<Operator> fine = Teuchos::rcp_const_cast<CrsMatrix>(matrix);
  const auto hierarchy = MueLu::CreateTpetraPreconditioner(fine, parameters)->GetHierarchy();

  std::vector<GridLevel> levels{{matrix}};
  for (int l = 1; l < hierarchy->GetNumLevels(); ++l) {
    const auto matrix_named = [&](const char* name) {
      return unwrapped(hierarchy->GetLevel(l)->Get<Teuchos::RCP<XpetraMatrix>>(name));
    };
    levels.back().prolongator = matrix_named("P");
    levels.push_back({matrix_named("A")});
  }
  return levels;
}

}  // namespace cairn
