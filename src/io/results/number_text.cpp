#include "io/results/number_text.hpp"

#include <fmt/core.h>

#include <cmath>

namespace cairn {

std::string count_text(double count) {
  std::string digits = fmt::format("{:.0f}", std::abs(count));
  for (auto place = std::ssize(digits) - 3; place > 0; place -= 3)
    digits.insert(digits.begin() + place, ',');
  return (count < 0 ? "−" : "") + digits;
}

std::string number_text(double value, int digits) {
  const double size = std::abs(value);
  if (size >= 999.5 && size < 1e6 && digits <= 4) return count_text(value);
  std::string text = fmt::format("{:.{}g}", size, digits);
  if (const std::size_t e = text.find('e'); e != std::string::npos) {
    text = text.substr(0, e + 1) + std::to_string(std::stoi(text.substr(e + 1)));
  }
  return (value < 0 ? "−" : "") + text;
}

std::string percent_text(double share) {
  return number_text(100 * share, std::abs(share) < 0.1 ? 2 : 3) + '%';
}

}  // namespace cairn
