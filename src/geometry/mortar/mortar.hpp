#pragma once

#include <array>
#include <span>
#include <vector>

#include "geometry/faceted/feature_contact.hpp"
#include "geometry/faceted/near_features.hpp"
#include "geometry/mortar/mortar_rows.hpp"

namespace cairn {

/// The whole faces of `first` and `second` that are within `distance` and look at each other, each
/// by one of its facets. They are in the order of the first's faces, and then of the second's
/// patches.
[[nodiscard]] std::vector<FeaturePair> facing_faces(const Surface& first,
                                                    const SurfaceIndex& second, double distance);

/// Segment-to-segment contact (Puso and Laursen, "A mortar segment-to-segment contact method for
/// large deformation solid mechanics"). Faces that lie against each other are clipped in the plane
/// of the first surface's face. It keeps scratch memory, so use one for each thread.
class Mortar {
 public:
  /// `pairs` come from facing_faces. The rows last until the next call.
  MortarRows& integrate(const Surface& first, const Surface& second,
                        std::span<const FeaturePair> pairs, const ContactLimits& limits);

  /// The same for the quadratic faces of `first` on a plane. A linear face's rows there would be
  /// those of its nodes.
  MortarRows& integrate(const Surface& first, const Plane& plane, const ContactLimits& limits);

  /// Whether the last two surfaces are convex, and lie so flat against each other that no point of
  /// them can be deeper than the rows by its slack.
  [[nodiscard]] bool needs_no_points() const { return needs_no_points_; }

 private:
  /// A face of the first surface, and its segments on one patch of the second.
  struct Cover {
    int facet = 0;
    FlatFace flat{};
    int interface = 0;
    int begin = 0;
    int end = 0;
    double min_gap = BoundingBox::far;  ///< or less
    bool is_creased = false;
  };

  /// All the segments between one patch of the first surface and one of the second.
  struct Interface {
    std::pair<int, int> patches{};
    double area = 0;
    double gap_integral = 0;
    BoundingBox bounds{};
    double conforming = 0;  ///< see MortarRows::Face
  };

  struct KnownCurving {
    long long call = 0;  ///< in which it was found
    Curving curving{};
  };

  [[nodiscard]] Conformity conformity_of(const Surface& first, const Surface& second,
                                         const FeaturePair& pair);
  void clip(const Surface& first, const Surface& second, std::span<const FeaturePair> pairs,
            int patch, bool is_round, const ContactLimits& limits);
  [[nodiscard]] int interface_between(std::pair<int, int> patches);

  std::vector<Segment> segments_;
  std::vector<Cover> covers_;
  std::vector<Interface> interfaces_;
  std::array<std::vector<KnownCurving>, 2> curvings_;  ///< of each surface's facets
  long long call_ = 0;
  MortarRows rows_;
  bool needs_no_points_ = false;
};

}  // namespace cairn
