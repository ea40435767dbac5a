#include "model/validation/values.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/error.hpp"
#include "core/names.hpp"

namespace cairn {
namespace {

/// Between these sizes, products of a few values neither overflow nor underflow.
constexpr double largest_value = 1e50;
constexpr double smallest_positive = 1e-50;

}  // namespace

void require_finite(const std::string& path, double value) {
  if (std::abs(value) <= largest_value) return;
  throw InputError(path, fmt::format("{} is not a number that Cairn can compute with", value),
                   fmt::format("Give a number between -{0} and {0}", largest_value));
}

void require_finite(const std::string& path, const Vec3& vector) {
  for (const double component : vector.components) require_finite(path, component);
}

void require_at_least(const std::string& path, double value, double least) {
  require_finite(path, value);
  if (value >= least) return;
  throw InputError(path, fmt::format("{} is {}", value, value < 0 ? "negative" : "too small"),
                   fmt::format("Give {} or more", least));
}

void require_between(const std::string& path, double value, double least, double most) {
  if (value >= least && value <= most) return;
  throw InputError(path, fmt::format("{} is out of range", value),
                   fmt::format("Give a number from {} to {}", least, most));
}

void require_positive(const std::string& path, double value) {
  if (value <= 0) {
    throw InputError(path, fmt::format("{} is not positive", value), "Give a number above 0");
  }
  require_at_least(path, value, smallest_positive);
}

void require_direction(const std::string& path, const Vec3& vector) {
  require_finite(path, vector);
  if (norm(vector) >= smallest_positive) return;
  throw InputError(path, "a zero vector has no direction", "Give a vector that is not zero");
}

void require_box(const std::string& path, const Vec3& lower, const Vec3& upper) {
  for (int axis = 0; axis < 3; ++axis) {
    if (lower[axis] < upper[axis]) continue;
    throw InputError(path + "/Upper",
                     fmt::format("along {}, {} is not above the {} of Lower", "xyz"[axis],
                                 upper[axis], lower[axis]),
                     "Give the box's least x, y and z in Lower, and its greatest in Upper");
  }
}

void require_few(const std::string& path, double count, double limit, const char* things,
                 const char* remedy) {
  if (count <= limit) return;
  throw InputError(
      path,
      fmt::format("with it the model has {:.3g} {}, and the limit is {:g}", count, things, limit),
      remedy);
}

std::string require_new_name(const std::string& list, const std::string& name,
                             std::set<std::string>& names, const std::string& things) {
  if (name.empty()) throw InputError(list, "one of them has no name", "Name each");
  std::string path = list + "/" + name;
  if (!names.insert(name).second) {
    throw InputError(path, "two " + things + " have this name", "Rename one");
  }
  return path;
}

void refuse_name(const std::string& path, const std::string& name,
                 const std::vector<std::string>& known, const std::string& list) {
  throw InputError(path, fmt::format("{} is not a name under {}", in_quotes(name), list),
                   known.empty() ? "Define it there" : suggest_name(name, known));
}

}  // namespace cairn
