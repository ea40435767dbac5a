#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/communicator.hpp"

namespace cairn {

/// The folder that takes one run's results. It may also hold the user's files, which it leaves.
class ResultFolder {
 public:
  /// Changes nothing. Collective: throws an InputError if `path` cannot be a folder, or if it holds
  /// results and `overwrite` is false.
  ResultFolder(std::filesystem::path path, std::vector<std::string> group_names, bool overwrite,
               const Communicator& ranks);

  /// Makes the folder, removes an earlier run's files and saves the deck. Collective.
  void begin_run(std::string_view deck_xml) const;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const std::vector<std::string>& group_names() const { return group_names_; }

  /// One for each group, relative to path().
  [[nodiscard]] const std::vector<std::string>& group_files() const { return group_files_; }

 private:
  void check(bool overwrite) const;
  void replace_results(std::string_view deck_xml) const;

  /// The results that the folder holds or that this run would replace, the deck aside.
  [[nodiscard]] std::vector<std::filesystem::path> existing_results() const;

  std::filesystem::path path_;
  std::vector<std::string> group_names_;
  std::vector<std::string> group_files_;
  Communicator ranks_;
};

}  // namespace cairn
