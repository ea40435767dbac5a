#include "body/iterated/iterated_affine_batch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "body/affine/stretching_batch.hpp"
#include "body/iterated/iterated_solid.hpp"
#include "core/error.hpp"

namespace cairn {
namespace {

double edge_of(double volume) { return std::cbrt(6 * volume); }

class IteratedAffineBatch final : public StretchingBatch {
 public:
  IteratedAffineBatch(BodyArrays& arrays, int first, int count)
      : StretchingBatch(arrays, first, count), starting_velocities_(count), travels_(count) {
    solids_.reserve(count);
  }

  void admit(int member) override {
    solids_.emplace_back(body_of(member).prototype->material_mesh(), Sharers());
  }

  void compute_free_velocity(const StepContext& step) override {
    for (int m = 0; m < count(); ++m) {
      const BodyProperties& properties = body_of(m).prototype->properties();
      const Mat3 start = displacement_at(m, -step.length / 2);
      solids_[m].begin(step, properties.step_weights(step.pace()),
                       properties.temperature_after(step), corners_of(m, start),
                       corners_of(m, start - travels_[m]));
      starting_velocities_[m] = motion_of(m).velocity;
      linearise(m, step);
    }
  }

  void relinearise(const StepContext& step) override {
    for (int m = 0; m < count(); ++m) {
      deformations[m].rate = starting_rates[m];
      motion_of(m).velocity = starting_velocities_[m];
      linearise(m, step);
    }
  }

  double review(std::span<const Vec3> impulses, const StepContext& step) override {
    const double time = step.time_to_end();
    double misfit = 0;
    for (int m = 0; m < count(); ++m) {
      const Mat3& rotation = motion_of(m).rotation;
      const Mat3 change =
          compliance_of(m).stretching(AffineField::read(body_of(m).all_of(impulses)).matrix);
      const Mat3 further =
          time * transposed(rotation) * change * rotation * deformations[m].gradient;
      misfit = std::max(misfit, review(m, displacement_at(m, time) + further).misfit);
    }
    return misfit;
  }

  StepReview review_static(double h) override {
    StepReview all;
    for (int m = 0; m < count(); ++m) all.include(review(m, displacement_at(m, h)));
    return all;
  }

  bool commit_materials(MaterialWork& work) override {
    for (int m = 0; m < count(); ++m) {
      if (!solids_[m].commit(corners_of(m, displacement_at(m, 0)))) return false;
      work += solids_[m].work();
      arrays().surpluses[index_of(m)] += solids_[m].work().surplus;
      travels_[m] = {};
    }
    return true;
  }

  bool shed_surpluses(double h) override {
    bool has_changed = false;
    for (int m = 0; m < count(); ++m) {
      Mat3 swing = 0.5 * (deformations[m].rate - starting_rates[m]);
      travels_[m] = h * (deformations[m].rate - swing);
      const Vibration vibration = vibration_of(m, solids_[m].forces().energy, swing);
      const double share = shed_by_rate(arrays().surpluses[index_of(m)], vibration);
      if (share > 0) calm(m, h, share * swing, {});
      has_changed = has_changed || share > 0;
    }
    return has_changed;
  }

  [[nodiscard]] BodyEnergies energies() const override {
    BodyEnergies sum;
    for (int m = 0; m < count(); ++m) {
      sum.kinetic += kinetic_energy(m);
      sum.strain += solids_[m].forces().energy;
    }
    return sum;
  }

  [[nodiscard]] std::vector<Mat3> stresses(int member, double /*h*/) const override {
    const Corners corners = corners_of(member, displacement_at(member, 0));
    const auto& found = solids_[member].stresses_at(corners);
    return {congruence(motion_of(member).rotation, found.in_elements.front())};
  }

  [[nodiscard]] double internal_force(int member) const override {
    return solids_[member].force_scale();
  }
  [[nodiscard]] std::vector<double> plastic_strains(int member) const override {
    return solids_[member].plastic_strains();
  }

  [[nodiscard]] std::vector<Vec3> pack(int member) const override {
    std::vector<Vec3> state = StretchingBatch::pack(member);
    state.insert(state.end(), travels_[member].rows.begin(), travels_[member].rows.end());
    solids_[member].pack(state);
    return state;
  }

  void unpack(int member, std::span<const Vec3> state) override {
    StretchingBatch::unpack(member, state);
    state = state.subspan(3 * sizeof(Deformation) / sizeof(Mat3));
    travels_[member] = {state[0], state[1], state[2]};
    solids_[member].unpack(state.subspan(3), corners_of(member, displacement_at(member, 0)));
  }

 private:
  using Corners = std::array<Vec3, 4>;

  /// G − I, after that long at its present rate.
  [[nodiscard]] Mat3 displacement_at(int member, double time) const {
    return deformations[member].gradient - Mat3::identity() + time * deformations[member].rate;
  }

  /// The displacements of the tetrahedron for a change of G.
  [[nodiscard]] Corners corners_of(int member, const Mat3& change) const {
    const Mat3 columns = edge_of(body_of(member).prototype->volume()) * transposed(change);
    return {Vec3{}, columns[0], columns[1], columns[2]};
  }
  /// The transpose of that map.
  [[nodiscard]] Mat3 force_of(int member, std::span<const Vec3> forces) const {
    return edge_of(body_of(member).prototype->volume()) *
           transposed({forces[1], forces[2], forces[3]});
  }

  void linearise(int member, const StepContext& step) {
    update_compliance(body_of(member), step.pace());
    PseudoRigidState& state = compliance_of(member);
    const Mat3& rotation = motion_of(member).rotation;
    const Mat3 placing = rotation * deformations[member].gradient;
    const auto dipole_of = [&](const Corners& forces) {
      return rotation * force_of(member, forces) * transposed(placing);
    };
    const auto factorise = [&](std::span<const double> tangent) {
      return state.invert([&](const Mat3& gradient) {
        Corners forces;
        body_of(member).prototype->material_mesh().pattern().multiply(
            tangent, corners_of(member, transposed(rotation) * gradient * placing), forces);
        return dipole_of(forces);
      });
    };
    Corners forces;
    const Corners coasted = corners_of(member, displacement_at(member, step.length / 2));
    if (const char* fault = solids_[member].linearise(coasted, factorise, forces)) {
      throw RunError(
          fmt::format("at time {:g}, body {} {}.", step.start, body_of(member).identity.id, fault));
    }
    const Mat3 turning = step.is_static ? Mat3{} : cross_matrix(spin(member));
    const Mat3 stretching = stretching_of(member);
    take_load(member, step,
              -1 * dipole_of(forces) - state.mass_times(turning * (turning + 2 * stretching)),
              stretching);
  }

  StepReview review(int member, const Mat3& displacement) {
    const Prototype& prototype = *body_of(member).prototype;
    return solids_[member].review(
        corners_of(member, displacement), [&](std::span<const Vec3> corners) {
          const Mat3 change = std::pow(edge_of(prototype.volume()), -2) * force_of(member, corners);
          return contraction(change * prototype.inertia().second_moment, change);
        });
  }

  std::vector<IteratedSolid> solids_;
  std::vector<Vec3> starting_velocities_;  ///< of the step in hand
  std::vector<Mat3> travels_;              ///< of G, in the last step
};

}  // namespace

std::unique_ptr<Batch> iterated_affine_batch(BodyArrays& arrays, int first, int count) {
  return std::make_unique<IteratedAffineBatch>(arrays, first, count);
}

Mesh tetrahedron_of(double volume) {
  const Mat3 axes = Mat3::diagonal(edge_of(volume));
  Mesh mesh;
  mesh.nodes = {Vec3{}, axes[0], axes[1], axes[2]};
  Element& element = mesh.elements.emplace_back();
  element.type = ElementType::tet4;
  element.nodes = {0, 1, 2, 3};
  return mesh;
}

}  // namespace cairn
