#pragma once

#include <memory>
#include <vector>

#include "geometry/curved/curved_contact.hpp"
#include "geometry/mortar/mortar.hpp"
#include "geometry/narrow_phase.hpp"
#include "geometry/outline.hpp"

namespace cairn {

/// An outline with its search trees, which only a surface has.
struct IndexedOutline {
  Outline outline;
  const SurfaceIndex* index = nullptr;
};

/// What a pair of outlines keeps from step to step.
struct PairMemory {
  struct Lists {
    NearFeatures features{};                 ///< of two surfaces
    std::vector<int> faces{};                ///< of a surface, near an ellipsoid
    std::vector<FeaturePair> facing{};       ///< the faces for mortar contact
    std::vector<NodeWeight> terms{};         ///< of the means in the last mortar touches
    std::vector<NodeWeight> curved_terms{};  ///< of the last touches on curved faces
    double mismatch = 0;  ///< MortarRows::greatest_sag() of the last mortar touches
  };

  [[nodiscard]] double mismatch() const { return lists ? lists->mismatch : 0; }

  Vec3 axis{};  ///< between two ellipsoids, unless both are spheres
  std::unique_ptr<Lists> lists{};

  /// Lists the features that are within `distance` of the other outline. With `mortar`, the faces
  /// of a first surface that can bend are listed too, and the pair then gets mortar contact.
  void list_near(const IndexedOutline& first, const IndexedOutline& second, double distance,
                 bool mortar = false);
};

/// Finds where two outlines of any kinds touch. It keeps scratch memory, so use one for each
/// thread.
class OutlineContact {
 public:
  /// See NarrowPhase for `flush_tolerance`.
  explicit OutlineContact(double flush_tolerance) : surfaces_(flush_tolerance) {}

  /// The pair's lengths.
  struct Scale {
    double reach = 0;
    double flush = 0;
    double size = 0;  ///< of a touch that has an ellipsoid in it
  };

  /// Replaces `touches` with those that are flush or at most `reach` from it, ordered by key, and
  /// returns the deepest overlap, or zero. Only the second outline may be a plane.
  double find(const Outline& first, const Outline& second, PairMemory& memory, const Scale& scale,
              std::vector<Touch>& touches);

 private:
  double ellipsoid_on(const Ellipsoid& round, const Outline& other, PairMemory& memory,
                      const Scale& scale, std::vector<Touch>& touches);
  /// The touches of nodes and edges, without mortar.
  double at_points(const Surface& first, const Surface& second, PairMemory::Lists& lists,
                   double reach, std::vector<Touch>& touches);
  double on_plane(const Surface& surface, const Plane& plane, PairMemory& memory,
                  const Scale& scale, std::vector<Touch>& touches);
  double on_surface(const Surface& first, const Surface& second, PairMemory::Lists& lists,
                    double reach, std::vector<Touch>& touches);

  NarrowPhase surfaces_;
  CurvedContact curves_;
  Mortar mortar_;
};

/// The surface of the second outline, where the touch's own point is on the first.
inline Vec3 second_point(const Touch& touch) { return touch.point - touch.gap * touch.normal; }

}  // namespace cairn
