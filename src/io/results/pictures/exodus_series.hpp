#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/communicator.hpp"
#include "io/results/pictures/exodus_file.hpp"
#include "model/model.hpp"

namespace cairn {

/// results.e, which rank 0 writes. An Exodus file has one mesh, so each picture that has new bodies
/// starts another file.
class ExodusSeries {
 public:
  ExodusSeries(std::filesystem::path folder, const Model& model, const Communicator& ranks);

  /// Goes on from the files that the folder has. Collective.
  void resume();

  /// A picture without bodies is left out, as no reader takes an empty mesh. Collective.
  void add_frame(double time, const Fields& fields, const BodyGroups& groups);

 private:
  std::filesystem::path folder_;
  std::vector<std::string> group_names_;
  Communicator ranks_;
  bool has_sinks_;
  long long members_ = -1;  ///< a digest of the ids in the last picture

  // On rank 0:
  std::optional<ExodusFile> file_;
  int files_ = 0;
};

}  // namespace cairn
