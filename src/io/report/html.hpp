#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/results/number_text.hpp"

namespace cairn {

/// Any bytes as text, in an element or in a quoted attribute.
[[nodiscard]] std::string html_text(std::string_view text);

/// Each cell is HTML. The first row is the head, and the first column names the rows.
[[nodiscard]] std::string html_table(const std::vector<std::vector<std::string>>& rows);

}  // namespace cairn
