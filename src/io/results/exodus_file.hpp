#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/results/exodus_frame.hpp"

namespace cairn {

/// One mesh and its pictures in an Exodus file. It lists only complete pictures, whether a write
/// fails, which throws a RunError, or the process is killed.
class ExodusFile {
 public:
  /// Writes the mesh of `frame`, and the frame as the first picture.
  ExodusFile(std::filesystem::path path, const std::vector<std::string>& group_names, double time,
             const ExodusFrame& frame);
  ~ExodusFile();
  ExodusFile(const ExodusFile&) = delete;
  ExodusFile& operator=(const ExodusFile&) = delete;

  /// `frame` has the first one's mesh.
  void add(double time, const ExodusFrame& frame);

 private:
  void close();
  [[noreturn]] void fail();

  std::filesystem::path path_;
  int id_ = -1;  ///< the library's; negative once the file is closed
  int pictures_ = 0;
};

}  // namespace cairn
