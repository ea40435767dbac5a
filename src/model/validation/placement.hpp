#pragma once

#include <string>

#include "model/model.hpp"

namespace cairn {

/// Returns the count of copies.
double validate_array(const std::string& path, const Lattice& array);

/// Checks the Rotation, Position, Array and Pour of the group at `path`. Returns the count of the
/// Array's copies or the Pour's bodies, as a double so that products cannot overflow.
double validate_placement(const std::string& path, const Group& group);

/// Refuses an Array whose neighbours overlap deeply, for a group that is sound otherwise.
/// `first_id` is that of its first body.
void validate_spacing(const std::string& path, const Group& group, long long first_id);

}  // namespace cairn
