#include "body/elements/nodal_smoothing.hpp"

namespace cairn {
namespace {

/// k(a, b) = Σ φ(a) φ(b) over an orthonormal basis φ of the linear functions on the unit simplex
/// with this many axes. The best linear fit of f is ∫ k(a, b) f(b) db.
double simplex_kernel(int axes, const Vec3& a, const Vec3& b) {
  double products = 0;  // of the barycentric coordinates
  double rest_of_a = 1;
  double rest_of_b = 1;
  for (int axis = 0; axis < axes; ++axis) {
    products += a[axis] * b[axis];
    rest_of_a -= a[axis];
    rest_of_b -= b[axis];
  }
  const double volume = axes == 2 ? 1.0 / 2 : 1.0 / 6;
  return (axes + 1) * ((axes + 2) * (products + rest_of_a * rest_of_b) - 1) / volume;
}

/// The same on a whole element, which is a product of a simplex and intervals [−1, 1].
double kernel(ElementType type, const Vec3& a, const Vec3& b) {
  const auto along = [&](int axis) { return (1 + 3 * a[axis] * b[axis]) / 2; };
  if (linear_type(type) == ElementType::tet4) return simplex_kernel(3, a, b);
  if (type == ElementType::wedge6) return simplex_kernel(2, a, b) * along(2);
  return along(0) * along(1) * along(2);
}

}  // namespace

void NodalSmoothing::add(const Element& element, const PointTensors& values) {
  const auto rule = stiffness_rule(element.type);
  for (int i = 0; i < element.size(); ++i) {
    const Vec3 node = natural_node(element.type, i);
    for (std::size_t p = 0; p < rule.size(); ++p) {
      sums_[element[i]] +=
          rule[p].weight * kernel(element.type, node, rule[p].position) * values[p];
    }
    ++counts_[element[i]];
  }
}

std::vector<Mat3> NodalSmoothing::means() const {
  std::vector<Mat3> means(sums_.size());
  for (std::size_t node = 0; node < means.size(); ++node) {
    if (counts_[node] > 0) means[node] = 1.0 / counts_[node] * sums_[node];
  }
  return means;
}

}  // namespace cairn
