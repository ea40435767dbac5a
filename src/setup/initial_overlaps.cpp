#include "setup/initial_overlaps.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "constraint/delassus/held_contact.hpp"
#include "constraint/find_contacts.hpp"
#include "constraint/overlap/starting_problem.hpp"
#include "geometry/faceting.hpp"
#include "solver/contact_solver.hpp"

namespace cairn {
namespace {

/// Of an edge. A shallower overlap is the rounding of the input.
constexpr double min_overlap = 1e-6;

// A pair is wedged if its impulse grows with the hardness of the contacts. Where a move frees it,
// the impulse tends to what that move takes, unless that shifts 100,000 times the pair's mass.
constexpr double first_softness = 1e-3;
constexpr double hardening = 1e3;
constexpr double wedged_growth = 100;
/// Between bodies that cannot deform, so that they leave the overlap to any that can.
constexpr double rigid_softness_share = 1e-3;

/// An interference is taken up while a wave crosses the bodies this often, so that they ring
/// little.
constexpr double wave_crossings = 8;
constexpr int min_take_up_steps = 4;
constexpr int max_take_up_steps = 1000;

/// A pair that is `loaded` has no overlap of its own, but bears another's.
enum class Outcome : std::uint8_t { moved, strained, faceted, ignored, jammed, loaded };

/// The contacts of one pair.
struct Fit {
  int begin = 0;
  int end = 0;
  bool deforms = false;
  double depth = 0;       ///< of the meshes
  double true_depth = 0;  ///< of the surfaces that they stand for
  double doubt = 0;       ///< of that
  bool is_wedged = false;
  Outcome outcome = Outcome::moved;
};

class OverlapJudge {
 public:
  explicit OverlapJudge(Scene& scene) : scene_(scene), contacts_(scene.contacts.contacts) {
    measure();
  }

  /// Collective.
  void find_wedged_pairs();
  void decide(bool may_strain);
  /// Collective.
  [[nodiscard]] int take_up_steps() const;
  [[nodiscard]] std::vector<ContactMemory> offsets(int steps) const;
  [[nodiscard]] std::span<const Fit> fits() const { return fits_; }

 private:
  void measure();
  /// For a rigid move. It also marks the pairs that supports hold in their overlap as wedged.
  [[nodiscard]] std::vector<double> gaps_to_open();
  [[nodiscard]] const ContactLaw& law_of(const Fit& fit) const {
    return scene_.contacts.law_of(fit.begin);
  }

  Scene& scene_;
  std::span<const Contact> contacts_;
  std::vector<Fit> fits_;
  std::vector<double> true_gaps_;
};

void OverlapJudge::measure() {
  const auto bodies = scene_.bodies.all();
  const auto trees = body_trees(contacts_, bodies);
  PairView view;
  for_each_pair(contacts_, [&](int begin, int end) {
    const Contact& lead = contacts_[begin];
    Fit fit{begin, end};
    lead.for_each_side([&](int body, const SurfacePoint& /*point*/, double /*sign*/) {
      fit.deforms =
          fit.deforms || bodies[body].prototype->properties().kinematics != Kinematics::rigid;
    });
    const bool corrects = fit.deforms && law_of(fit).initial_overlap == InitialOverlap::automatic;
    std::array<IndexedShape, 2> shapes;
    if (corrects) {
      view.look_at(lead, scene_.bodies, scene_.obstacles);
      shapes = view.indexed(trees);
    }
    std::vector<ContactPoint> points;
    for (int c = begin; c < end && corrects; ++c)
      points.push_back(view.in_frame(contacts_[c].geometry));
    std::vector<FacetingError> errors = faceting_errors(shapes[0], shapes[1], points);
    errors.resize(end - begin);
    for (int c = begin; c < end; ++c) {
      const ContactPoint& geometry = contacts_[c].geometry;
      const FacetingError& error = errors[c - begin];
      true_gaps_.push_back(geometry.gap + error.correction);
      const auto depth_of = [&](double gap) {
        return -gap > min_overlap * geometry.size ? -gap : 0;
      };
      fit.depth = std::max(fit.depth, depth_of(geometry.gap));
      fit.true_depth = std::max(fit.true_depth, depth_of(true_gaps_[c]));
      fit.doubt = std::max(fit.doubt, error.doubt);
    }
    fits_.push_back(fit);
  });
}

std::vector<double> OverlapJudge::gaps_to_open() {
  std::vector<double> gaps(contacts_.size());
  for (Fit& fit : fits_) {
    const ContactLaw& law = law_of(fit);
    for (int c = fit.begin; c < fit.end; ++c) {
      const ContactPoint& geometry = contacts_[c].geometry;
      gaps[c] = std::min(geometry.gap, true_gaps_[c]);
      if (law.initial_overlap == InitialOverlap::ignore ||
          -gaps[c] <= min_overlap * geometry.size) {
        gaps[c] = std::max(gaps[c], 0.0);
      }
      const bool is_held = has_fixed_gap(contacts_[c], scene_.bodies, Response::rigid);
      fit.is_wedged = fit.is_wedged || (gaps[c] < 0 && is_held);
      if (law.stiffness > 0 || is_held) gaps[c] = geometry.size;  // it takes no part
    }
  }
  return gaps;
}

void OverlapJudge::find_wedged_pairs() {
  StartingProblem moves(gaps_to_open(), scene_.contacts, scene_.joints);
  std::vector<double> softness;
  for (const Fit& fit : fits_)
    softness.resize(fit.end, first_softness * (fit.deforms ? 1 : rigid_softness_share));
  ContactSolver solver({.tolerance = 1e-14, .maximum_iterations = 100}, scene_.ranks);
  const ContactProblem problem = moves.with_softness(softness);
  std::vector<Vec3> soft(problem.size());
  solver.solve(problem, soft);
  std::vector<double> left(contacts_.size());  // of each overlap, as its contact gives way
  for (std::size_t c = 0; c < left.size(); ++c) {
    left[c] = scene_.step.length * softness[c] * soft[c][2] * problem.delassus.diagonal()[c][2][2];
    softness[c] /= hardening;
  }
  std::vector<Vec3> hard = soft;
  const bool has_hardened = solver.solve(moves.with_softness(softness), hard).converged;

  for (Fit& fit : fits_) {
    double soft_sum = 0;
    double hard_sum = 0;
    double max_left = 0;
    for (int c = fit.begin; c < fit.end; ++c) {
      soft_sum += soft[c][2];
      hard_sum += hard[c][2];
      max_left = std::max(max_left, left[c]);
    }
    // A solver that stalls has met an overlap that nothing removes, and the softer one tells where.
    const bool gives_way = max_left > std::max(fit.depth, fit.true_depth) / 10;
    fit.is_wedged =
        fit.is_wedged || (has_hardened ? hard_sum > wedged_growth * soft_sum : gives_way);
    if (fit.is_wedged && !fit.deforms && fit.depth > 0 && gives_way) fit.outcome = Outcome::jammed;
  }
}

void OverlapJudge::decide(bool may_strain) {
  for (Fit& fit : fits_) {
    const ContactLaw& law = law_of(fit);
    if (std::max(fit.depth, fit.true_depth) == 0) {
      if (may_strain && fit.is_wedged) fit.outcome = Outcome::loaded;
      continue;
    }
    const bool is_asked = law.initial_overlap == InitialOverlap::interference && fit.deforms;
    if (law.initial_overlap == InitialOverlap::ignore) {
      fit.outcome = Outcome::ignored;
    } else if (may_strain && law.stiffness == 0 && fit.outcome != Outcome::jammed &&
               (is_asked || fit.is_wedged)) {
      fit.outcome = fit.true_depth > fit.doubt ? Outcome::strained : Outcome::faceted;
    }
  }
}

int OverlapJudge::take_up_steps() const {
  double longest = 0;  // time for a wave to cross a body
  for (const Fit& fit : fits_) {
    if (fit.outcome != Outcome::strained) continue;
    contacts_[fit.begin].for_each_side([&](int index, const SurfacePoint& /*at*/, double /*sign*/) {
      const Body& body = scene_.bodies.all()[index];
      if (body.prototype->properties().kinematics == Kinematics::rigid) return;
      for (const Material& material : body.prototype->properties().materials()) {
        longest = std::max(longest, norm(body.bounds().upper - body.bounds().lower) *
                                        std::sqrt(material.density / material.young_modulus));
      }
    });
  }
  const double steps = std::ceil(wave_crossings * scene_.ranks.max(longest) / scene_.step.length);
  return static_cast<int>(std::clamp<double>(steps, min_take_up_steps, max_take_up_steps));
}

std::vector<ContactMemory> OverlapJudge::offsets(int steps) const {
  std::vector<ContactMemory> memories;
  for (const Fit& fit : fits_) {
    if (fit.outcome == Outcome::moved || fit.outcome == Outcome::jammed) continue;
    for (int c = fit.begin; c < fit.end; ++c) {
      const ContactPoint& geometry = contacts_[c].geometry;
      const double depth = std::max(0.0, -true_gaps_[c]);
      const double pending = fit.outcome == Outcome::strained ? depth : 0;
      const double rate =
          fit.outcome == Outcome::loaded ? min_overlap * geometry.size : pending / steps;
      const OverlapOffset offset{true_gaps_[c] - geometry.gap + depth - pending, pending, rate};
      memories.push_back(
          {contacts_[c].pair, geometry.key, geometry.point, geometry.normal, offset.history()});
    }
  }
  return memories;
}

}  // namespace

std::set<PairKey> settle_initial_overlaps(const Model& model, double reach, Scene& scene,
                                          StartingOverlaps& overlaps) {
  StepContext at_rest = scene.step;
  at_rest.gravity = {};
  scene.bodies.prepare_responses(at_rest.pace());
  find_contacts(at_rest, reach, scene.options, scene.search, scene.history, scene.joints,
                scene.interfaces, scene.contacts);
  OverlapJudge judge(scene);
  // Under the penalty law an overlap is a force already.
  const bool may_strain =
      scene.bodies.kinds().deform() && model.solver.method != SolverMethod::penalty;
  if (model.solver.method != SolverMethod::penalty) judge.find_wedged_pairs();
  judge.decide(may_strain);

  std::set<PairKey> unmoved;
  std::array<double, 6> counts{};
  for (const Fit& fit : judge.fits()) {
    ++counts[static_cast<int>(fit.outcome)];
    if (fit.outcome != Outcome::moved && fit.outcome != Outcome::jammed) {
      unmoved.insert(scene.contacts[fit.begin].pair);
    }
    if (fit.outcome != Outcome::strained) continue;
    overlaps.interference = std::max(overlaps.interference, fit.true_depth);
  }
  scene.ranks.sum_each(counts);
  const auto count_of = [&](Outcome outcome) {
    return std::llround(counts[static_cast<int>(outcome)]);
  };
  overlaps.strained = count_of(Outcome::strained);
  overlaps.faceted = count_of(Outcome::faceted);
  overlaps.ignored = count_of(Outcome::ignored);
  overlaps.jammed = count_of(Outcome::jammed);
  overlaps.interference = scene.ranks.max(overlaps.interference);
  overlaps.take_up_steps = judge.take_up_steps();
  scene.history.assign(judge.offsets(overlaps.take_up_steps), scene.ranks);
  scene.contacts.clear();
  scene.search.start_over();
  return unmoved;
}

}  // namespace cairn
