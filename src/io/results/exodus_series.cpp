#include "io/results/exodus_series.hpp"

#include <utility>

#include "io/results/first_rank.hpp"
#include "io/results/layout.hpp"

namespace cairn {

ExodusSeries::ExodusSeries(std::filesystem::path folder, const Model& model,
                           const Communicator& ranks)
    : folder_(std::move(folder)), ranks_(ranks) {
  for (const Group& group : model.groups) group_names_.push_back(group.name);
}

void ExodusSeries::add_frame(double time, const Fields& fields, const BodyGroups& groups) {
  const ExodusFrame frame = gather_frame(fields, groups, ranks_);
  on_first_rank(ranks_, [&] { write(time, frame); });
}

void ExodusSeries::write(double time, const ExodusFrame& frame) {
  if (frame.nodes.empty()) return;
  // Bodies enter and never leave, so an equal count means the same mesh.
  if (file_ && frame.nodes.size() == nodes_in_file_) {
    file_->add(time, frame);
    return;
  }
  file_.emplace(folder_ / layout::exodus_file(files_++), group_names_, time, frame);
  nodes_in_file_ = frame.nodes.size();
}

}  // namespace cairn
