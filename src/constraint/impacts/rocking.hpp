#pragma once

#include <optional>
#include <span>

#include "body/bodies.hpp"
#include "constraint/contact.hpp"

namespace cairn {

/// A pair that rests on some of its contacts while others land, as a block does that rocks from one
/// edge on to the other.
///
/// A step stops a contact up to 3 h / 2 before it would really land. The resting contacts would
/// lift off that much too soon, and the weight would brake the spin where it should still drive it:
/// an error of the order of h at each impact, and always a loss. So they go on giving their last
/// forces until the true time of the impact, as a preload.
class Rocking {
 public:
  /// What is known of each of the pair's contacts. Vectors are in its frame.
  struct Past {
    Vec3 load{};         ///< its mean impulse in the last two steps
    double growth = 0;   ///< of its normal impulse over those steps
    double gap = 0;      ///< at the half step
    double parting = 0;  ///< its normal velocity at the start of the step
  };

  /// None, unless some contacts may land within the step and that would lift the resting ones.
  [[nodiscard]] static std::optional<Rocking> of(std::span<const Contact> contacts,
                                                 std::span<const Past> pasts, const Bodies& bodies,
                                                 double friction, double time_step);

  /// Of the contacts, the one that lands fastest.
  [[nodiscard]] int landing() const { return landing_; }

  /// Times the impact, from the change `gain` of the landing contact's velocity in a step. False if
  /// it comes in a later step, or if the steps do not resolve the approach: the block is then about
  /// to come to rest, or only trembles.
  [[nodiscard]] bool confirm(double gain);

  /// The preload of a contact. With restitution, the resting contacts also push off hard enough to
  /// give back e² of the energy that the impact loses. A rebound of the landing ones would not do
  /// that: they would bounce until it was all lost, at the same angular momentum about them.
  [[nodiscard]] Vec3 preload(const Past& past, double restitution) const;

 private:
  int landing_ = 0;
  double speed_ = 0;       ///< of that contact's approach
  double closing_ = 0;     ///< the speed that would just close its gap in the step
  double lead_ = 0;        ///< the time from the start of the step to the impact, over h
  double min_load_ = 0;    ///< of a resting contact
  double load_ = 0;        ///< the sum of the resting contacts' normal loads
  double loss_ = 0;        ///< of energy, in an impact without restitution
  double lift_ = 0;        ///< the speed at which the resting contacts then part
  double compliance_ = 0;  ///< theirs, while the landing ones are held
};

}  // namespace cairn
