#pragma once

#include <map>
#include <span>
#include <utility>
#include <vector>

#include "constraint/contact_set.hpp"
#include "constraint/interfaces/bond_law.hpp"
#include "constraint/interfaces/posed_bonds.hpp"
#include "constraint/search/neighbour_lists.hpp"

namespace cairn {

/// Two sides that have touched over a face. It is plain data, as a ContactMemory is.
struct InterfaceRecord {
  PairKey pair{};
  RigidMap placing{};      ///< as they first touched; its points follow from this
  double tolerance = 0;    ///< and from this
  bool is_joined = false;  ///< whether its points are contacts, and are not only watched

  // As they last were near each other; the lengths and the damage are means by area:
  double area = 0;
  double opening = 0;
  double slip = 0;
  double normal_force = 0;  ///< positive in compression
  double shear_force = 0;
  double damage = 0;
};

/// One point of a pair that is joined, or was.
struct BondRecord {
  PairKey pair{};
  int point = 0;
  BondState state{};
};

/// One point of a joint, as it was last measured.
struct MeasuredBond {
  PairKey pair{};
  Vec3 place{};
  double opening = 0;
  double slip = 0;
  double damage = 0;
};

/// One rank's joints between faces, from step to step: tied, mortared, or dry and only watched.
///
/// A joint is made at the start, and its points are material points. They take the place of the
/// search's contacts on those faces, until all are broken and the faces have left each other.
class Interfaces {
 public:
  struct Records {
    std::vector<InterfaceRecord> pairs{};
    std::vector<BondRecord> bonds{};
  };

  /// Both must outlive this object. Dry joints are watched between the groups that have a flag.
  Interfaces(const World& world, const ContactLaws& laws, std::vector<char> watched,
             double flush_tolerance)
      : world_(world),
        laws_(laws),
        watched_(std::move(watched)),
        flush_tolerance_(flush_tolerance) {}

  /// In the whole model.
  [[nodiscard]] bool are_in_use() const { return !watched_.empty(); }

  /// Makes the joints of those pairs that touch.
  void join(std::span<const NearPair> pairs);

  // In the order of a step:

  /// Puts the points of the joined pairs among the contacts that the search has found.
  void add_contacts(std::span<const NearPair> pairs, std::vector<Contact>& contacts);
  /// Gives those points their laws.
  void give_laws(ContactSet& set) const;
  /// The greatest misfit_of_bond() in a solution.
  [[nodiscard]] double misfit(const ContactSet& set, std::span<const Vec3> impulses);
  /// Gives them laws that fit the pressures of that solution.
  void revise(ContactSet& set, std::span<const Vec3> impulses);
  /// For a solution, of whose motion the bodies make that share. Returns the most that any point's
  /// damage has grown.
  double soften(const ContactSet& set, std::span<const Vec3> impulses,
                std::span<const Vec3> velocities, double share = 1);
  /// Renews the records. With `adopts`, it begins to watch the pairs that now bear on a face.
  void measure(std::span<const NearPair> pairs, const ContactSet& set,
               std::span<const Vec3> impulses, bool adopts);

  /// The mean by area, over all joints that have ever had points. Collective.
  [[nodiscard]] double mean_damage() const;
  /// A contact's slip and damage: its own if it is a joint's point, and otherwise its pair's.
  [[nodiscard]] std::pair<double, double> slip_and_damage(const Contact& contact) const;

  /// Of the pairs that were near each other at the last measure().
  [[nodiscard]] std::span<const MeasuredBond> measured() const { return measured_; }

  /// In the order of their pairs.
  [[nodiscard]] Records records() const;
  /// In any order.
  void assign(const Records& records);

 private:
  struct Entry {
    InterfaceRecord record{};
    std::vector<BondState> states{};
    std::vector<BondPoint> points{};  ///< found when they are first needed on this rank
    std::vector<Vec3> separations{};  ///< at each, in this step
  };

  [[nodiscard]] const ContactLaw& law_of(const ContactPartners& pair) const;
  Entry* adopt(const ContactPartners& pair, double flushes);
  static void pose(const PosedBonds& sides, Entry& entry);
  [[nodiscard]] bool stays_joined(const ContactPartners& pair, const PosedBonds& sides,
                                  Entry& entry) const;
  static void release(Entry& entry);
  /// Calls visit(contact, the law of its pair, its state, its stress) for each that is not tied.
  template <class Visit>
  void for_each_bond(const ContactSet& set, std::span<const Vec3> impulses, const Visit& visit);

  const World& world_;
  const ContactLaws& laws_;
  std::vector<char> watched_;
  double flush_tolerance_;
  std::map<PairKey, Entry> entries_;
  std::vector<MeasuredBond> measured_;
};

}  // namespace cairn
