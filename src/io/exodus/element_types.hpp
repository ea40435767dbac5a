#pragma once

#include <optional>

#include "io/exodus/reader.hpp"
#include "mesh/element.hpp"

namespace cairn {

// Programs spell a type as they like: HEX, hex8, TETRA, TET10. So the first letters of a block's
// type and its count of nodes decide what it holds.

enum class ElementFamily { solid, shell, beam, sphere, unknown };

[[nodiscard]] ElementFamily family_of(const ExodusBlock& block);

/// The type of the block's elements, if Cairn has it.
[[nodiscard]] std::optional<ElementType> element_type(const ExodusBlock& block);

/// The linear element on the corners of a solid element of any order, which are its first nodes.
[[nodiscard]] std::optional<ElementType> corner_type(const ExodusBlock& block);

/// The spelling in the Exodus manual, such as "TETRA10".
[[nodiscard]] const char* exodus_name(ElementType type);

}  // namespace cairn
