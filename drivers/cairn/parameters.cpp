#include <cstdio>

#include "commands.hpp"
#include "io/deck/reference.hpp"

namespace cairn {

int parameters_command(const Communicator& ranks) {
  if (ranks.rank() == 0) std::fputs(parameter_reference().c_str(), stdout);
  return 0;
}

}  // namespace cairn
