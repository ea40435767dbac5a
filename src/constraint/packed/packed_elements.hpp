#pragma once

#include <array>
#include <span>
#include <vector>

#include "body/elements/compliance/float_columns.hpp"
#include "constraint/packed/packed_kernel.hpp"

namespace cairn {

/// The block of contacts between meshes.
class PackedElements final : public PackedKernel {
 public:
  using PackedKernel::PackedKernel;

  void lay_out(std::span<const Contact> contacts) override;
  void apply_inverse(std::span<const Vec3> impulses, std::span<SimdFloat> states) override;
  void gather(const Colouring::Batch& batch, std::span<const SimdFloat> states,
              BatchVectors& velocities) const override;
  void push(const Colouring::Batch& batch, const BatchVectors& impulses,
            std::span<SimdFloat> states) const override;

 private:
  /// The points of a pack's contacts on one of their two bodies. Each has room for `width` terms,
  /// and those to spare have no weight. So all the lanes take the same branches.
  struct Side {
    std::array<Triple<SimdFloat>, 3> axes{};  ///< of each contact, in the body's frame
    std::array<const FloatColumns*, float_lanes> compliances{};
    std::array<int, float_lanes> places{};  ///< of the body's state
    std::array<int, float_lanes> counts{};  ///< of the terms with weight
    int first_term = 0;
    int width = 0;
  };
  /// The second has the point with more terms.
  using Pack = std::array<Side, 2>;

  /// A contact's point on one body. An obstacle's stands on the other body, and has no terms.
  struct BodyPoint {
    int body = 0;
    int count = 0;  ///< of its terms
    int sign = 0;   ///< of the impulse there
  };
  using RoundedMatrix = std::array<NodeFloats, 3>;

  void note_contact(const Contact& contact, int c);
  void set_pack(std::span<const Contact> contacts, int pack);
  void add_loads(const Side& side, const Triple<SimdFloat>& impulses);
  /// For the group of bodies from `first` on.
  void respond_to_loads(int first, std::span<SimdFloat> states) const;

  std::vector<const FloatColumns*> compliances_;  ///< of each body that has a state
  std::vector<RoundedMatrix> rotations_;
  std::vector<std::array<BodyPoint, 2>> points_;  ///< of each contact, with the fewer terms first
  std::vector<RoundedMatrix> frames_;
  std::vector<Pack> packs_;
  std::vector<FloatColumns::Term> terms_;
  std::vector<NodeFloats> loads_;  ///< of a product
};

}  // namespace cairn
