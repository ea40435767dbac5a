#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "body/body.hpp"

namespace cairn {

/// What a model has, on any rank and at any time.
struct BodyKinds {
  bool has_rigid = false;
  bool has_pseudo_rigid = false;
  bool has_elements = false;
  bool has_clumps = false;
  bool has_sparse_compliance = false;
  bool has_contact_compliance = false;  ///< some mesh may have one
  bool has_facets = false;              ///< some body is not round
  bool iterate = false;                 ///< see BodyProperties::iterates()
  bool may_yield = false;
  bool touch_themselves = false;

  [[nodiscard]] bool deform() const { return has_pseudo_rigid || has_elements; }
};

/// The distinct kinds of body in a model, by the same indices on every rank. A prototype is
/// assembled and factorised when it is first asked for, so a rank pays only for the bodies that it
/// holds or touches. It need not even keep the meshes of the others.
class PrototypeLibrary {
 public:
  /// Without a first step, the prototypes wait for factorise_for().
  explicit PrototypeLibrary(const std::optional<Pace>& first_step) : factorised_step_(first_step) {}

  /// Makes the factors of A those for steps of this length, unless they are.
  void factorise_for(const Pace& pace);

  [[nodiscard]] bool is_factorised() const { return factorised_step_.has_value(); }

  /// The index of the prototype that `solid` is a shifted copy of. It is added if it is new. Unless
  /// some call for it says `everywhere`, keep_only() may drop a mesh.
  int index_of(const Solid& solid, const BodyProperties& properties, bool everywhere = true);

  struct TurnedCopy {
    int index = 0;
    Mat3 turn{};  ///< from the prototype's frame to the mesh's
  };
  /// One of the prototypes `among` that the mesh is a turned and shifted copy of, node for node.
  [[nodiscard]] std::optional<TurnedCopy> turned_copy(const Mesh& piece,
                                                      const BodyProperties& properties,
                                                      const std::set<int>& among) const;

  /// Makes a mesh's prototype that of a skin, before it is first asked for. The mesh goes at
  /// keep_only_skin(), once the bodies are split.
  void make_skin(int index);
  void keep_only_skin(int index);
  [[nodiscard]] const BodyProperties& properties(int index) const {
    return entries_[index].properties;
  }

  /// It must not be lacking.
  [[nodiscard]] const Prototype& prototype(int index);
  [[nodiscard]] int size() const { return static_cast<int>(entries_.size()); }

  /// Drops the meshes and matrices of the prototypes that are not `used`. No body may refer to
  /// them, and index_of() may not follow.
  void keep_only(std::span<const int> used);

  [[nodiscard]] const BodyKinds& kinds() const { return kinds_; }
  [[nodiscard]] bool has_only_rigid_spheres() const { return has_only_rigid_spheres_; }

  /// Whether any rank may lack a mesh.
  [[nodiscard]] bool is_divided() const { return is_divided_; }
  [[nodiscard]] bool lacks(int index) const {
    return !entries_[index].solid && !entries_[index].built;
  }
  [[nodiscard]] const Mesh& mesh(int index) const { return std::get<Mesh>(*entries_[index].solid); }
  void supply(int index, Mesh mesh);

  /// See Compliance::history(). It is empty for a body without elements.
  [[nodiscard]] std::vector<int> history(int index) const;
  /// For a prototype that no contact has met. It takes effect when that is built.
  void replay(int index, std::vector<int> history);

 private:
  struct Entry {
    std::unique_ptr<Solid> solid;
    BodyProperties properties;
    bool everywhere = true;
    std::unique_ptr<Prototype> built{};
    std::vector<int> history{};  ///< to replay
  };

  std::optional<Pace> factorised_step_;
  std::vector<Entry> entries_;
  std::multimap<double, int> by_spread_;  ///< narrows the search for a match
  bool is_divided_ = false;
  BodyKinds kinds_;
  bool has_only_rigid_spheres_ = true;
};

/// The distinct prototypes of some bodies, in order.
[[nodiscard]] std::vector<int> prototypes_of(std::span<const Body> bodies);

}  // namespace cairn
