#pragma once

#include <memory>
#include <vector>

#include "geometry/curved/curved_contact.hpp"
#include "geometry/faceted/convex_pair.hpp"
#include "geometry/faceted/narrow_phase.hpp"
#include "geometry/mortar/mortar.hpp"
#include "geometry/shapes/posed_shape.hpp"

namespace cairn {

/// A shape with its search trees, which only a surface has.
struct IndexedShape {
  PosedShape posed;
  const SurfaceIndex* index = nullptr;
};

/// What a pair of shapes keeps from step to step.
struct PairMemory {
  struct Lists {
    NearFeatures features{};                 ///< of two surfaces
    std::vector<int> faces{};                ///< of a surface, near an ellipsoid
    std::vector<FeaturePair> facing{};       ///< the faces for mortar contact
    std::vector<NodeWeight> terms{};         ///< of the means in the last mortar contacts
    std::vector<NodeWeight> curved_terms{};  ///< of the last contacts on curved faces
    double mismatch = 0;  ///< MortarRows::greatest_sag() of the last mortar contacts
  };

  [[nodiscard]] double mismatch() const { return lists ? lists->mismatch : 0; }

  Vec3 axis{};  ///< that best parts two convex shapes, unless both are spheres
  std::unique_ptr<Lists> lists{};

  /// Whether list_near() is needed, and the shapes' trees with it.
  [[nodiscard]] static bool has_lists(const PosedShape& first, const PosedShape& second);

  /// Lists the features that are within `distance` of the other shape. With `mortar`, the faces
  /// of a first surface that can bend are listed too, and the pair then gets mortar contact.
  void list_near(const IndexedShape& first, const IndexedShape& second, double distance,
                 bool mortar = false);

  // The entries of shape_pair_rules:
  void list_faces(const IndexedShape& round, const IndexedShape& surface, double distance,
                  bool mortar);
  void list_own_faces(const IndexedShape& surface, const IndexedShape& round, double distance,
                      bool mortar) {
    list_faces(round, surface, distance, mortar);
  }
  void list_features(const IndexedShape& first, const IndexedShape& second, double distance,
                     bool mortar);
};

/// Finds where two shapes of any kinds touch. It keeps scratch memory, so use one for each
/// thread.
class ShapeContact {
 public:
  /// See NarrowPhase for `flush_tolerance`.
  explicit ShapeContact(double flush_tolerance) : surfaces_(flush_tolerance) {}

  /// The pair's lengths.
  struct Scale {
    double reach = 0;
    double flush = 0;
    double size = 0;  ///< of a contact point that has an ellipsoid in it
  };

  /// Replaces `contacts` with those that are flush or at most `reach` from it, ordered by key, and
  /// returns the deepest overlap, or zero. Only the second shape may be a plane.
  double find(const PosedShape& first, const PosedShape& second, PairMemory& memory,
              const Scale& scale, std::vector<ContactPoint>& contacts);

  // The entries of shape_pair_rules, which take the same arguments and need `contacts` empty:
  using Finder = double(const PosedShape& first, const PosedShape& second, PairMemory& memory,
                        const Scale& scale, std::vector<ContactPoint>& contacts);
  Finder ellipsoid_on_ellipsoid;
  Finder ellipsoid_on_surface;
  Finder ellipsoid_on_plane;
  Finder surface_on_ellipsoid;
  Finder surface_on_surface;
  Finder surface_on_plane;

 private:
  /// The contacts of nodes and edges, without mortar.
  double at_points(const Surface& first, const Surface& second, PairMemory::Lists& lists,
                   double reach, std::vector<ContactPoint>& contacts);

  ConvexPair convex_;
  NarrowPhase surfaces_;
  CurvedContact curves_;
  Mortar mortar_;
};

/// The surface of the second shape, where the contact point's own point is on the first.
inline Vec3 second_point(const ContactPoint& contact) {
  return contact.point - contact.gap * contact.normal;
}

}  // namespace cairn
