#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/vec3.hpp"

namespace cairn {

// Each throws an InputError at `path` unless the value is as its name says. A NaN fails them all.

void require_finite(const std::string& path, double value);
void require_finite(const std::string& path, const Vec3& vector);
void require_at_least(const std::string& path, double value, double least);
void require_between(const std::string& path, double value, double least, double most);
void require_positive(const std::string& path, double value);
void require_direction(const std::string& path, const Vec3& vector);

/// For the parameters Lower and Upper under `path`.
void require_box(const std::string& path, const Vec3& lower, const Vec3& upper);

/// With the entry at `path`, the model has `count` of the `things`, which must be within `limit`.
void require_few(const std::string& path, double count, double limit, const char* things,
                 const char* remedy);

/// Adds the name of an entry of the deck's `list` to those so far, and returns the entry's path.
std::string require_new_name(const std::string& list, const std::string& name,
                             std::set<std::string>& names, const std::string& things = "entries");

/// Refuses a name that is not among `known`, the names under the deck's list `list`.
[[noreturn]] void refuse_name(const std::string& path, const std::string& name,
                              const std::vector<std::string>& known, const std::string& list);

/// The entry called `name` in the deck's list `list`, such as "Materials".
template <class T>
const T& require_entry(const std::string& path, const std::string& name,
                       const std::map<std::string, T>& entries, const std::string& list) {
  if (const auto found = entries.find(name); found != entries.end()) return found->second;
  std::vector<std::string> known;
  known.reserve(entries.size());
  for (const auto& entry : entries) known.push_back(entry.first);
  refuse_name(path, name, known, list);
}

}  // namespace cairn
