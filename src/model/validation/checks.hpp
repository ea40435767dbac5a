#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/validate.hpp"

namespace cairn {

// The parts of validate(), which check what involves more than one parameter. The ranges of single
// ones have been checked. Each throws an InputError whose place is a parameter's path.

/// Checks the signal at `path`, which is sampled once in each time `step`.
void validate_signal(const std::string& path, const Signal& signal, double step);

using GroupsByName = std::map<std::string, const Group*>;
[[nodiscard]] GroupsByName groups_by_name(const Model& model);

/// Checks each group, and the size of them all. The model's materials and signals must be sound.
void validate_groups(const Model& model);

/// Checks that each element of a group of moving bodies has one material that suits it.
/// The group's shape must be sound.
void validate_materials(const std::string& path, const Group& group, const Model& model);

/// Checks the Motion of the group at `path`. A group that is not an obstacle must have none.
void validate_motion(const std::string& path, const Group& group, const Model& model);

/// Returns the count of copies.
double validate_array(const std::string& path, const Lattice& array);

/// Checks the Rotation, Position, Array and Pour of the group at `path`. Returns the count of the
/// Array's copies or the Pour's bodies, as a double so that products cannot overflow.
double validate_placement(const std::string& path, const Group& group);

/// Refuses an Array whose neighbours overlap deeply, for a group that is sound otherwise.
/// `first_id` is that of its first body.
void validate_spacing(const std::string& path, const Group& group, long long first_id);

/// Refuses a name or id that none of `labels` has. `kind` is such as "side set", and `otherwise` is
/// the remedy if there are none.
[[noreturn]] void refuse_label(const std::string& path, const std::string& name_or_id,
                               const std::vector<Label>& labels, const std::string& kind,
                               const std::string& otherwise);

/// Throws an InputError at `path` if several of `labels` answer equally well to the name.
void require_unambiguous(const std::string& path, const std::string& name,
                         const std::vector<Label>& labels, const std::string& kind);

/// Checks each load against its group, whose shape must be sound, and against the other supports.
void validate_loads(const Model& model);

/// The groups must be valid.
void validate_joints(const Model& model);

/// Checks the sinks, gauges and probes.
void validate_flows(const Model& model);

/// Checks the law of contact, and that its pairs name groups that can touch.
void validate_contact(const Model& model);

/// Checks Hertz's law, clumps and the periodic box, in a model that is sound otherwise.
void validate_grains(const Model& model);

/// Refuses a contact law that the model's method cannot solve.
void validate_method_suits_laws(const Model& model);

}  // namespace cairn
