#pragma once

#include <vector>

#include "observe/observations.hpp"

namespace cairn {

/// The forces in the earlier parts of a step that is taken in several. The scene has only those of
/// the last part, and the tables give the mean over the whole step.
class StepParts {
 public:
  void add(double length, std::vector<GroupState> groups, std::vector<LoadState> loads,
           std::vector<JointState> joints) {
    groups_ = mean_with(length, std::move(groups));
    loads_ = mean_with(length, std::move(loads));
    joints_ = mean_with(length, std::move(joints));
    length_ += length;
  }

  // Each takes the states after a further part of that length.
  [[nodiscard]] std::vector<GroupState> mean_with(double length,
                                                  std::vector<GroupState> states) const {
    return blended(length, std::move(states), groups_, &GroupState::force);
  }
  [[nodiscard]] std::vector<LoadState> mean_with(double length,
                                                 std::vector<LoadState> states) const {
    return blended(length, std::move(states), loads_, &LoadState::force, &LoadState::moment);
  }
  [[nodiscard]] std::vector<JointState> mean_with(double length,
                                                  std::vector<JointState> states) const {
    return blended(length, std::move(states), joints_, &JointState::force, &JointState::moment);
  }

 private:
  template <class State, class... Members>
  [[nodiscard]] std::vector<State> blended(double length, std::vector<State> states,
                                           const std::vector<State>& earlier,
                                           Members... members) const {
    const double share = length_ / (length_ + length);
    for (std::size_t k = 0; k < earlier.size(); ++k)
      ((states[k].*members += share * (earlier[k].*members - states[k].*members)), ...);
    return states;
  }

  double length_ = 0;
  std::vector<GroupState> groups_;
  std::vector<LoadState> loads_;
  std::vector<JointState> joints_;
};

}  // namespace cairn
