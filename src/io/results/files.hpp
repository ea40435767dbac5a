#pragma once

#include <filesystem>
#include <string_view>

// Whatever fails here throws a RunError that names the file and the system's reason.

namespace cairn {

/// What a file's name ends with until the file is complete.
inline constexpr std::string_view draft_suffix = ".part";

/// A file that takes its name only once it is complete, so that no reader sees half of it.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path file);

  /// Removes the draft, unless it was published.
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  void append(std::string_view bytes);

  /// Gives the draft its name, in place of any older file.
  void publish();

 private:
  std::filesystem::path file_;
  std::filesystem::path draft_;
};

void write_atomically(const std::filesystem::path& file, std::string_view bytes);

/// Adds all of `bytes` to the end of a file that exists, or none of them.
void append_to_file(const std::filesystem::path& file, std::string_view bytes);

/// Makes a folder and its parents, unless they exist.
void make_folder(const std::filesystem::path& folder);

/// Removes a file, if there is one.
void remove_file(const std::filesystem::path& file);

}  // namespace cairn
