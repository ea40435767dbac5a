#include "io/results/pictures/exodus_series.hpp"

#include <utility>

#include "core/scramble.hpp"
#include "io/results/first_rank.hpp"
#include "io/results/layout.hpp"

namespace cairn {

ExodusSeries::ExodusSeries(std::filesystem::path folder, const Model& model,
                           const Communicator& ranks)
    : folder_(std::move(folder)), ranks_(ranks), has_sinks_(!model.sinks.empty()) {
  for (const Group& group : model.groups) group_names_.push_back(group.name);
}

void ExodusSeries::resume() {
  on_first_rank(ranks_, [&] {
    std::error_code ignored;
    while (exists(folder_ / layout::exodus_file(files_), ignored)) ++files_;
    if (files_ > 0) file_.emplace(folder_ / layout::exodus_file(files_ - 1));
  });
}

void ExodusSeries::add_frame(double time, const Fields& fields, const BodyGroups& groups) {
  const ExodusShare share(fields, groups);
  const ExodusSizes sizes = share.sizes(static_cast<int>(group_names_.size()), ranks_);
  if (sizes.nodes == 0) return;
  long long own = 0;
  for (const auto& body : groups) own += static_cast<long long>(scramble(0, body.first) >> 32);
  const long long members = ranks_.count(own);
  // Where no body leaves, an equal count means the same mesh, also after a restart.
  const bool has_same_bodies = std::exchange(members_, members) == members || !has_sinks_;
  on_first_rank(ranks_, [&] {
    if (file_ && file_->node_count() == sizes.nodes && has_same_bodies) return;
    file_.emplace(folder_ / layout::exodus_file(files_++), group_names_, sizes);
  });
  share.gather_in_runs(
      ranks_, [&](const ExodusFrame& run) { on_first_rank(ranks_, [&] { file_->add(run); }); });
  on_first_rank(ranks_, [&] { file_->end_picture(time); });
}

}  // namespace cairn
