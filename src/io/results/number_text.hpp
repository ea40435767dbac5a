#pragma once

#include <string>

// Numbers as a sentence gives them.

namespace cairn {

/// To that many significant digits, as in "0.25", "1,234", "−1.5e-6".
[[nodiscard]] std::string number_text(double value, int digits = 3);
/// Whole, as in "6,000".
[[nodiscard]] std::string count_text(double count);
/// Of a share, as in "0.12%".
[[nodiscard]] std::string percent_text(double share);

}  // namespace cairn
