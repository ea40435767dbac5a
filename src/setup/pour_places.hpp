#pragma once

#include <array>
#include <cstdint>
#include <functional>

#include "core/lattice.hpp"
#include "geometry/bounding_box.hpp"

namespace cairn {

/// A box that is cut into cells, each with room for one body.
struct PourCells {
  BoundingBox box{};
  Vec3 size{};                       ///< of a body's bounds
  std::array<int, 3> axes{0, 1, 2};  ///< of space, along which the lattice's own run
  Lattice lattice{};
};

/// Random places for bodies, in different cells. The cells are cut into as many even runs as there
/// are places, and each run has one. So a rank can find any place, and those in a region, without
/// drawing the others.
class PourPlaces {
 public:
  /// `count` is positive, and no more than the cells. `cells` must outlive this object.
  PourPlaces(const PourCells& cells, long long count, std::uint64_t key)
      : cells_(cells), count_(count), key_(key) {}

  [[nodiscard]] long long count() const { return count_; }
  [[nodiscard]] BoundingBox operator[](long long place) const;

  /// Calls visit(place, its box) once for each that overlaps `region`.
  void for_each_overlap(const BoundingBox& region,
                        const std::function<void(long long, const BoundingBox&)>& visit) const;

 private:
  [[nodiscard]] long long first_cell(long long place) const;
  /// The place whose run has the cell.
  [[nodiscard]] long long place_of(const std::array<long long, 3>& cell) const;

  const PourCells& cells_;
  long long count_;
  std::uint64_t key_;
};

}  // namespace cairn
