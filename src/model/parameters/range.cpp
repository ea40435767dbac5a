#include "model/parameters/range.hpp"

#include <fmt/format.h>
#include <cmath>

#include "core/error.hpp"
#include "model/validation/values.hpp"

namespace cairn {

void Range::check(const std::string& path, double value) const {
  if (zero != Zero::nowhere && value == 0) return;
  const bool is_below = excludes_lower ? value <= lower : value < lower;
  const bool is_above = excludes_upper ? value >= upper : value > upper;
  if (takes_any_size && std::isfinite(value) && !is_below && !is_above) return;
  const Complaint& complaint = is_below ? below : above;
  if ((is_below || is_above) && std::isfinite(value) && complaint.cause != nullptr) {
    throw InputError(path, fmt::format("{} {}", value, complaint.cause), complaint.remedy);
  }
  if (lower == 0 && excludes_lower) require_positive(path, value);
  if (upper != unbounded && !excludes_upper) require_between(path, value, lower, upper);
  require_at_least(path, value, lower);
  if (!is_below && !is_above) return;
  throw InputError(path, fmt::format("{} is out of range", value),
                   "Give a number that is " + description());
}

std::string Range::description() const {
  if (is_direction) return "not all zero";
  if (lower == -unbounded) return "";
  if (upper == unbounded)
    return excludes_lower ? fmt::format("above {}", lower) : fmt::format("{} or more", lower);
  if (!excludes_lower && !excludes_upper) return fmt::format("from {} to {}", lower, upper);
  return fmt::format("{} {} and {} {}", excludes_lower ? "above" : "at least", lower,
                     excludes_upper ? "below" : "at most", upper);
}

}  // namespace cairn
