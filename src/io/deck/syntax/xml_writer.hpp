#pragma once

#include <Teuchos_ParameterList.hpp>
#include <string>

namespace cairn {

/// A deck in Teuchos's XML format. Each number has the fewest digits that read back as itself.
[[nodiscard]] std::string write_xml_deck(const Teuchos::ParameterList& deck);

}  // namespace cairn
