#pragma once

#include <Teuchos_ParameterList.hpp>
#include <filesystem>

#include "model/model.hpp"

namespace cairn {

/// Gives the model's signals the waves of their files, which are found from `folder`. The deck must
/// have passed conform(). It fills in each file's Outside, whose default depends on how the groups
/// use it.
void read_signal_files(Teuchos::ParameterList& deck, const std::filesystem::path& folder,
                       Model& model);

}  // namespace cairn
