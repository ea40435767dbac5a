#pragma once

#include "core/communicator.hpp"

namespace cairn {

/// From now on SIGINT and SIGTERM only ask the run to stop, and a file that passes the limit on
/// size is an error like a full disk. Each would otherwise end the program at once.
void catch_stop_signals();

/// Whether any rank has been asked to stop. Collective.
[[nodiscard]] bool stop_requested(const Communicator& ranks);

}  // namespace cairn
