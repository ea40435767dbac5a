#pragma once

#include "model/model.hpp"

namespace cairn {

/// Throws an InputError at the first value that Cairn cannot simulate. Its place is the path of
/// the deck's parameter, such as "Materials/steel/Poisson Ratio".
void validate(const Model& model);

/// The same, for a solver that is used without a model.
void validate_solver(const SolverSettings& solver);

/// Of a valid group of moving bodies, with those that its Pour adds later.
[[nodiscard]] double body_count(const Group& group);

/// Checks that the shape of the group at `path` is sound, and suits the group's kinematics. Returns
/// the shape's count of nodes, as a double so that products cannot overflow.
double validate_shape(const std::string& path, const Group& group);

}  // namespace cairn
