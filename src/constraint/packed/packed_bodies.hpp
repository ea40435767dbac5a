#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "constraint/delassus/contact_rows.hpp"
#include "core/simd/transposes.hpp"
#include "solver/packed/packed_delassus.hpp"

namespace cairn {

/// What the packed forms of W do alike, whatever a body's state is.
class PackedBodies : public PackedDelassus {
 public:
  /// The first three arguments must outlive this object.
  PackedBodies(const ContactRows& rows, const Bodies& bodies, GhostExchange& ghosts,
               const Communicator& ranks)
      : rows_(rows), bodies_(bodies), ghosts_(ghosts), ranks_(ranks) {}

  /// Lays out the rows. False, on all ranks, if the form does not suit them. Collective.
  [[nodiscard]] bool assign(std::span<const Contact> contacts);

  void multiply(std::span<const Vec3> impulses, std::span<Vec3> velocities) final;
  [[nodiscard]] const Tiling& tiling() const final { return rows_.tiling(); }
  [[nodiscard]] const Colouring& colouring() const final { return colouring_; }
  [[nodiscard]] int state_size() const final { return static_cast<int>(states_.size()); }
  void note_shared(std::span<const SimdFloat> states) final;
  void reconcile(std::span<SimdFloat> states) final;

 protected:
  static constexpr int min_threaded_float_packs = 256;

  /// The registers of a body's state, or zero if this form cannot hold the body.
  [[nodiscard]] virtual int registers_of(int body) const = 0;
  /// Once the packs and the states have their places.
  virtual void lay_out(std::span<const Contact> contacts) = 0;
  /// Sets the states from the impulses of this rank's contacts.
  virtual void apply_inverse(std::span<const Vec3> impulses, std::span<SimdFloat> states) = 0;

  [[nodiscard]] const ContactRows& rows() const { return rows_; }
  [[nodiscard]] const Bodies& bodies() const { return bodies_; }
  /// In an array of states. It is negative for a body that needs none.
  [[nodiscard]] int place_of(int body) const { return places_[body]; }
  [[nodiscard]] int sharers_of(int body) const {
    return ranks_.size() == 1 ? 1 : std::max(1, ghosts_.sharers(body));
  }
  /// √k, on both H and Hᵀ, makes a body k times lighter.
  [[nodiscard]] double root_of_sharers(int body) const { return std::sqrt(sharers_of(body)); }

  /// Calls add(pack, its impulses) for each pack, on all threads. An idle lane has any impulse.
  template <class Add>
  void for_each_pack(std::span<const Vec3> impulses, const Add& add) const {
    tiling().for_each_part([&](int part) {
      for (int p = colouring_.first_pack(part); p < colouring_.first_pack(part + 1); ++p) {
        NodesByLane given{};
#pragma GCC unroll 8
        for (int lane = 0; lane < float_lanes; ++lane)
          given[lane] = rounded(impulses[colouring_.contact_or_first(p, lane)]);
        add(p, by_component(given));
      }
    });
  }

 private:
  /// In the order of the parts, so that the states of a part lie together. False if one cannot be.
  [[nodiscard]] bool place_states();
  void list_shared();

  const ContactRows& rows_;
  const Bodies& bodies_;
  GhostExchange& ghosts_;
  Communicator ranks_;
  Colouring colouring_;
  std::vector<int> places_;
  std::vector<SimdFloat> states_;  ///< of a product

  // For each register of the shared bodies' states:
  std::vector<int> shared_;    ///< its place
  std::vector<float> shares_;  ///< 1 / k
  std::vector<SimdFloat> agreed_;
  std::vector<SimdFloat> changes_;
};

}  // namespace cairn
