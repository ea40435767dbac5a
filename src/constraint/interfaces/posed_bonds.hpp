#pragma once

#include "constraint/interfaces/bond_points.hpp"
#include "constraint/world.hpp"

namespace cairn {

/// The two sides of a pair where they are now, and the points of a joint between them.
class PosedBonds {
 public:
  /// The world must outlive this object.
  PosedBonds(const World& world, const ContactPartners& pair);

  /// Takes the first side's own frame to the second's.
  [[nodiscard]] RigidMap placing() const;
  /// Of their undeformed shapes, in such a placing.
  [[nodiscard]] std::vector<BondPoint> find_points(const RigidMap& placing, double tolerance) const;

  [[nodiscard]] Vec3 normal_at(const BondPoint& point) const {
    return normalized(second_.rotation * point.normal);
  }
  [[nodiscard]] Vec3 place_of(const BondPoint& point) const { return first_.place_of(point.first); }
  /// How far the first end has moved from the second, in space.
  [[nodiscard]] Vec3 separation_at(const BondPoint& point) const;
  /// It views the point's terms.
  [[nodiscard]] Contact contact_at(const BondPoint& point, int index) const;

  /// Whether a contact lies on the part of the joint that `bond` stands for. `placing` is the one
  /// that the joint was made in.
  [[nodiscard]] bool repeats(const ContactPoint& contact, const ContactPoint& bond,
                             const BondPoint& point, const RigidMap& placing) const;

 private:
  struct Side {
    const Body* body = nullptr;
    std::span<const Vec3> nodes{};  ///< of finite elements
    Mat3 rotation{};                ///< or a pseudo-rigid body's F
    Vec3 origin{};

    [[nodiscard]] Vec3 place_of(const BondEnd& end) const;
    [[nodiscard]] SurfacePoint point_of(const BondEnd& end) const;
    [[nodiscard]] RigidMap frame() const;
  };

  [[nodiscard]] Side side_of(int body) const;

  const World& world_;
  ContactPartners pair_;
  Side first_;
  Side second_;
};

}  // namespace cairn
