#include "io/results/stop_request.hpp"

#include <atomic>
#include <csignal>

namespace cairn {
namespace {

// The signal may arrive on any thread.
std::atomic<bool> signalled = false;
static_assert(std::atomic<bool>::is_always_lock_free);

void note_signal(int) { signalled = true; }

}  // namespace

void catch_stop_signals() {
  std::signal(SIGINT, note_signal);
  std::signal(SIGTERM, note_signal);
  std::signal(SIGXFSZ, SIG_IGN);
}

bool stop_requested(const Communicator& ranks) { return ranks.any(signalled); }

}  // namespace cairn
