#pragma once

#include <cstddef>
#include <vector>

#include "body/elements/solid_element.hpp"

namespace cairn {

/// Carries a tensor field from the elements' quadrature points to the nodes. Each element fits a
/// field that is linear along its edges by least squares, and a node takes the mean of its
/// elements.
class NodalSmoothing {
 public:
  explicit NodalSmoothing(std::size_t node_count) : sums_(node_count), counts_(node_count) {}

  void add(const Element& element, const PointTensors& values);

  /// Zero at a node that no element uses.
  [[nodiscard]] std::vector<Mat3> means() const;

 private:
  std::vector<Mat3> sums_;
  std::vector<int> counts_;
};

}  // namespace cairn
