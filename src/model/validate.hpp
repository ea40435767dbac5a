#pragma once

#include "model/model.hpp"

namespace cairn {

/// Throws an InputError at the first value that Cairn cannot simulate. Its place is the path of
/// the deck's parameter, such as "Materials/steel/Poisson Ratio".
void validate(const Model& model);

}  // namespace cairn
