#pragma once

#include <string>

namespace cairn {

/// A Markdown page on every parameter of a deck: its type, its default and its meaning.
[[nodiscard]] std::string parameter_reference();

}  // namespace cairn
