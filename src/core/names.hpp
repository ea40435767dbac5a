#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cairn {

/// `text` with its ASCII letters in lower case.
[[nodiscard]] std::string lower_case(std::string_view text);

/// A user's text as a message shows it: in quotes, on one line, and cut short if it is long.
[[nodiscard]] std::string in_quotes(std::string_view text);

/// The remedy for a `name` that is not among `known`, which must not be empty. It gives the nearest
/// known name, and others too where none is near.
[[nodiscard]] std::string suggest_name(std::string_view name, std::vector<std::string> known);

}  // namespace cairn
