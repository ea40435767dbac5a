#pragma once

#include <map>
#include <memory>
#include <vector>

#include "body/prototype.hpp"

namespace cairn {

/// The distinct kinds of body in a model. A prototype is assembled and factorised when it is first
/// asked for, so a rank pays only for the bodies that it holds or touches.
class PrototypeLibrary {
 public:
  explicit PrototypeLibrary(double time_step) : time_step_(time_step) {}

  /// The index of the prototype that `solid` is a shifted copy of. It is added if it is new.
  int index_of(const Solid& solid, const Make& make);

  [[nodiscard]] const Prototype& prototype(int index);

 private:
  struct Entry {
    Solid solid;
    Make make;
    std::unique_ptr<Prototype> built;
  };

  double time_step_;
  std::vector<Entry> entries_;
  std::multimap<double, int> by_spread_;  ///< narrows the search for a match
};

}  // namespace cairn
