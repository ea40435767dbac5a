#pragma once

#include <Teuchos_ParameterList.hpp>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

/// Values from lists that have passed conform(), and so have every parameter that applies and is
/// not optional, with the right type.
namespace cairn::lists {

template <class T>
std::vector<T> array_at(const Teuchos::ParameterList& list, const std::string& name) {
  return list.get<Teuchos::Array<T>>(name).toVector();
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

}  // namespace cairn::lists
