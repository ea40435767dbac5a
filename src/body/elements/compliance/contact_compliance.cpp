#include "body/elements/compliance/contact_compliance.hpp"

#include <algorithm>

namespace cairn {

void ContactCompliance::expect(std::span<const char> used, const Compliance& source, int version) {
  if (&source == source_ && version == version_ && std::ranges::equal(used, used_)) return;
  source_ = &source;
  version_ = version;
  used_.assign(used.begin(), used.end());
  nodes_.clear();
  slots_.resize(used.size());
  for (int node = 0; node < std::ssize(used); ++node) {
    slots_[node] = static_cast<int>(nodes_.size());
    if (used[node] != 0) nodes_.push_back(node);
  }
  matrix_.clear();
  columns_.reset();
}

void ContactCompliance::prepare() const {
  if (!matrix_.empty() || nodes_.empty()) return;
  matrix_.resize(9 * nodes_.size() * nodes_.size());
  source_->copy_blocks(nodes_, matrix_);
}

const FloatColumns& ContactCompliance::columns() const {
  if (columns_) return *columns_;
  prepare();
  const int size = 3 * static_cast<int>(nodes_.size());
  return columns_.emplace(matrix_, size, size);
}

void ContactCompliance::respond(const Mat3& rotation, std::span<Vec3> surface) const {
  velocities_.assign(nodes_.size(), {});
  const auto sums = flat(velocities_);
  const std::size_t size = sums.size();
  for (std::size_t slot = 0; slot < nodes_.size(); ++slot) {
    if (surface[nodes_[slot]] == Vec3{}) continue;
    const auto [x, y, z] = transpose_times(rotation, surface[nodes_[slot]]).components;
    const double* const lines = &matrix_[3 * slot * size];
    for (std::size_t i = 0; i < size; ++i)
      sums[i] += x * lines[i] + y * lines[size + i] + z * lines[2 * size + i];
  }
  for (std::size_t slot = 0; slot < nodes_.size(); ++slot)
    surface[nodes_[slot]] = rotation * velocities_[slot];
}

}  // namespace cairn
