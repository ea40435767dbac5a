#pragma once

#include <string>
#include <vector>

#include "mesh/mesh.hpp"

namespace cairn {

/// Refuses a name or id that none of `labels` has. `kind` is such as "side set", and `otherwise` is
/// the remedy if there are none.
[[noreturn]] void refuse_label(const std::string& path, const std::string& name_or_id,
                               const std::vector<Label>& labels, const std::string& kind,
                               const std::string& otherwise);

/// Throws an InputError at `path` if several of `labels` answer equally well to the name.
void require_unambiguous(const std::string& path, const std::string& name,
                         const std::vector<Label>& labels, const std::string& kind);

}  // namespace cairn
