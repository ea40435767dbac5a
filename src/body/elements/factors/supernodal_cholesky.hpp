#pragma once

#include <memory>

#include "body/elements/factors/cholesky.hpp"
#include "body/elements/factors/dissection.hpp"
#include "body/elements/factors/matrix_pattern.hpp"

namespace cairn {

/// Factors in dense panels, for large bodies. Some unknown must be free.
[[nodiscard]] std::unique_ptr<Cholesky> supernodal_cholesky(const MatrixPattern& pattern,
                                                            const Dissection& dissection);

}  // namespace cairn
