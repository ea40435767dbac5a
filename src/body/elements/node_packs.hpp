#pragma once

#include "core/mat3.hpp"
#include "core/simd/simd.hpp"

/// Vectors with a lane for each of some nodes of an element.
namespace cairn::node_packs {

using Pack = Triple<SimdDouble>;

inline Pack scaled(double s, const Pack& v) { return {s * v[0], s * v[1], s * v[2]}; }
inline Pack scaled(const SimdDouble& s, const Vec3& v) { return {s * v[0], s * v[1], s * v[2]}; }
inline SimdDouble dots(const Vec3& a, const Pack& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
inline Pack times(const Mat3& m, const Pack& v) {
  return {dots(m[0], v), dots(m[1], v), dots(m[2], v)};
}

/// From the pack that has that node.
inline Vec3 lane_of(const Pack& pack, int node) {
  const unsigned lane = static_cast<unsigned>(node) % simd_width;
  return {pack[0][lane], pack[1][lane], pack[2][lane]};
}

}  // namespace cairn::node_packs
