#pragma once

#include <array>
#include <span>
#include <vector>

#include "constraint/delassus/contact_rows.hpp"
#include "core/simd/simd.hpp"
#include "solver/sweeps/relaxer.hpp"

namespace cairn {

/// SOR for a model of rigid spheres alone, a vector register of contacts at a time.
///
/// It works in space, and keeps a sphere's changes of velocity v and of s = radius · ω in one cache
/// line. For the normal n and an impulse p on the first sphere,
///
///   u = v₁ − v₂ + n × (s₁ + s₂),   Δv = ± p / m,   Δs = (5 / 2m) p × n.
///
/// The contacts of a pack share no sphere, and those of each sphere keep their order in the Tiling.
/// So the result is that of a plain sweep in that order.
class SphereRelaxer final : public Relaxer {
 public:
  /// All three must outlive this object.
  SphereRelaxer(const ContactRows& rows, const Bodies& bodies, GhostExchange& ghosts)
      : rows_(rows), bodies_(bodies), ghosts_(ghosts) {}

  void start(const RelaxationStart& start, bool has_other_ranks);
  void sweep(bool backwards) override;
  void read_impulses(std::span<Vec3> impulses) const override;

  /// Frees its memory, until the next start.
  void release();

 private:
  static constexpr int inverse_mass = 6;

  /// v, s, 1 / m, and one number to spare.
  struct alignas(64) Sphere {
    std::array<double, 8> numbers{};
  };

  /// An obstacle, and any lane without a contact, has a sphere that cannot move. Each part of the
  /// tiling has its own, after the true ones.
  struct Pack {
    Triple<SimdDouble> normal{};
    Triple<SimdDouble> impulse{};
    Triple<SimdDouble> velocity{};  ///< at the start
    SimdDouble friction{};
    SimdDouble step{};
    std::array<std::array<int, simd_width>, 2> spheres{};
  };

  /// What a pack carries from one stage of its visit to the next.
  struct Trial {
    Triple<SimdDouble> slip{};
    Triple<SimdDouble> sideways{};
    SimdDouble shrink{};  ///< of that, by the projection
    SimdDouble normal{};
  };

  /// A sphere that other ranks have too.
  struct Shared {
    int body = 0;
    Sphere agreed{};  ///< after the last exchange
  };

  /// Fills places_ and first_packs_.
  void place_contacts();
  void fill_packs(int part, const RelaxationStart& start);
  void sweep_part(int part, bool backwards);

  // The stages: R − step · U, its projection, and the change of the impulses and the spheres.
  void step(const Pack& pack, Trial& trial) const;
  void project(const Pack& pack, Trial& trial) const;
  void push(Pack& pack, const Trial& trial);

  void prefetch(const Pack& next, const Pack& later) const;
  void exchange_changes();

  const ContactRows& rows_;
  const Bodies& bodies_;
  GhostExchange& ghosts_;
  double de_saxce_factor_ = 1;
  double lambda_ = 1;
  std::vector<Sphere> spheres_;
  std::vector<Pack> packs_;
  std::vector<int> places_;       ///< of each contact: its pack times simd_width, plus its lane
  std::vector<int> first_packs_;  ///< of each part, and then the count of all
  std::vector<Shared> shared_;
  std::vector<Vec3> nodal_;  ///< for the exchange; empty on one rank
};

}  // namespace cairn
