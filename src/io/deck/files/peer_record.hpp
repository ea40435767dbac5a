#pragma once

#include <optional>
#include <vector>

#include "io/text/delimited.hpp"

// The AT2, VT2 and DT2 files of the PEER strong-motion database: lines of text, a line with the
// count of values and their time step, and then the values, any number to a line.

namespace cairn {

struct PeerHeader {
  std::size_t count = 0;
  double step = 0;
};

/// From the present row, if it is such as "NPTS= 4000, DT= .01 SEC" or "4000 .01 NPTS, DT". Throws
/// an InputError if it is one of those with a fault.
[[nodiscard]] std::optional<PeerHeader> peer_header(const DelimitedRows& rows);

/// The values after the present row. Throws an InputError unless there are `count`.
[[nodiscard]] std::vector<double> read_peer_values(DelimitedRows& rows, std::size_t count);

}  // namespace cairn
