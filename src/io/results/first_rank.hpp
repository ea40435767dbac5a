#pragma once

#include "core/communicator.hpp"

namespace cairn {

/// Runs `work` on rank 0 alone. Collective: if it throws, every rank does.
template <class Work>
void on_first_rank(const Communicator& ranks, const Work& work) {
  ranks.agree_on_failure([&] {
    if (ranks.rank() == 0) work();
  });
}

}  // namespace cairn
