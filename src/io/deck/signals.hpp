#pragma once

#include <Teuchos_ParameterList.hpp>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "model/model.hpp"

namespace cairn {

/// The signals of a deck that has passed conform(), with their files, which are found from
/// `folder`. It fills in each file's Outside, whose default depends on how `groups` use it.
[[nodiscard]] std::map<std::string, Signal> read_signals(Teuchos::ParameterList& deck,
                                                         const std::vector<Group>& groups,
                                                         const std::filesystem::path& folder);

}  // namespace cairn
