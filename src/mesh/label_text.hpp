#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "core/names.hpp"
#include "mesh/mesh.hpp"

namespace cairn {

/// Such as "side set 2 ('top')", where `kind` is "side set".
[[nodiscard]] inline std::string label_text(std::string_view kind, const Label& label) {
  return label.name.empty() ? fmt::format("{} {}", kind, label.id)
                            : fmt::format("{} {} ({})", kind, label.id, in_quotes(label.name));
}

}  // namespace cairn
