#pragma once

namespace cairn {

/// Empties the arrays and frees their memory, which clear() would keep.
template <class... Arrays>
void release(Arrays&... arrays) {
  ((arrays = Arrays()), ...);
}

}  // namespace cairn
