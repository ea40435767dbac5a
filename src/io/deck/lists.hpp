#pragma once

#include <Teuchos_ParameterList.hpp>
#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "core/lattice.hpp"
#include "model/validation/values.hpp"

/// Values from lists that have passed conform(), and so have every parameter that applies and is
/// not optional, with the right type.
namespace cairn::lists {

template <class T>
std::vector<T> array_at(const Teuchos::ParameterList& list, const std::string& name) {
  return list.get<Teuchos::Array<T>>(name).toVector();
}

/// Zero where the parameter does not apply.
inline Vec3 vector_at(const Teuchos::ParameterList& list, const std::string& name) {
  if (!list.isParameter(name)) return {};
  const auto values = array_at<double>(list, name);
  return {values[0], values[1], values[2]};
}

inline std::array<int, 3> counts_at(const Teuchos::ParameterList& list, const std::string& name) {
  const auto values = array_at<int>(list, name);
  return {values[0], values[1], values[2]};
}

/// Empty where the parameter is left out.
inline std::string text_at(const Teuchos::ParameterList& list, const std::string& name) {
  return list.isParameter(name) ? list.get<std::string>(name) : "";
}

template <class T>
std::optional<T> optional_at(const Teuchos::ParameterList& list, const std::string& name) {
  if (!list.isParameter(name)) return std::nullopt;
  return list.get<T>(name);
}

inline std::vector<Vec3> points_at(const Teuchos::ParameterList& list, const std::string& name) {
  const auto values = array_at<double>(list, name);
  const auto points = triples_view(values);
  return {points.begin(), points.end()};
}

inline Lattice read_array(const Teuchos::ParameterList& parent) {
  if (!parent.isSublist("Array")) return {};
  const Teuchos::ParameterList& list = parent.sublist("Array");
  // In the model, zero stands for no limit.
  const auto limit = optional_at<int>(list, "Limit");
  if (limit) require_at_least(list.name() + "/Limit", *limit, 1);
  return {counts_at(list, "Count"), vector_at(list, "Spacing"), limit.value_or(0)};
}

/// Makes the path in a parameter absolute, and returns it.
inline std::filesystem::path resolve_file(Teuchos::ParameterList& list, const std::string& name,
                                          const std::filesystem::path& folder) {
  const std::filesystem::path written = folder / text_at(list, name);
  std::error_code error;
  std::filesystem::path file = weakly_canonical(written, error);
  if (error) file = written;  // Opening it will give the cause.
  list.get<std::string>(name) = file.string();
  return file;
}

/// read(name, list) of each list under `key`, in the deck's order.
template <class T>
std::vector<T> read_each(const Teuchos::ParameterList& parent, const std::string& key,
                         T (*read)(const std::string&, const Teuchos::ParameterList&)) {
  std::vector<T> things;
  if (!parent.isSublist(key)) return things;
  const Teuchos::ParameterList& named = parent.sublist(key);
  for (const auto& entry : named) things.push_back(read(entry.first, named.sublist(entry.first)));
  return things;
}

}  // namespace cairn::lists
