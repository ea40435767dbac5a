#include "io/results/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

#include "core/error.hpp"

namespace cairn {
namespace {

namespace fs = std::filesystem;

void check(const std::error_code& error, const std::string& action, const fs::path& path) {
  if (!error) return;
  throw RunError("cannot " + action + " " + path.string() + ": " + error.message() +
                 ". Make room, or choose another folder with --output.");
}

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno != EINTR) {
      return last_error();
    }
  }
  return {};
}

/// Opens the file with `flags` added, and appends. A failure leaves the file as long as it was.
std::error_code open_and_append(const fs::path& file, int flags, std::string_view bytes) {
  const int descriptor = open(file.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC | flags, 0666);
  if (descriptor < 0) return last_error();
  const off_t length = lseek(descriptor, 0, SEEK_END);
  std::error_code error = write_all(descriptor, bytes);
  // A network file system may report a full disk only now.
  if (close(descriptor) != 0 && !error) error = last_error();
  if (error) {
    std::error_code ignored;
    fs::resize_file(file, length, ignored);
  }
  return error;
}

}  // namespace

AtomicFile::AtomicFile(fs::path file) : file_(std::move(file)), draft_(file_) {
  draft_ += draft_suffix;
  check(open_and_append(draft_, O_CREAT | O_TRUNC, {}), "write", file_);
}

AtomicFile::~AtomicFile() {
  std::error_code ignored;
  fs::remove(draft_, ignored);
}

void AtomicFile::append(std::string_view bytes) {
  check(open_and_append(draft_, 0, bytes), "write", file_);
}

void AtomicFile::publish() {
  std::error_code error;
  fs::rename(draft_, file_, error);
  check(error, "write", file_);
}

void write_atomically(const fs::path& file, std::string_view bytes) {
  AtomicFile draft(file);
  draft.append(bytes);
  draft.publish();
}

void append_to_file(const fs::path& file, std::string_view bytes) {
  check(open_and_append(file, 0, bytes), "write", file);
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  check(error, "make the folder", folder);
}

void remove_file(const fs::path& file) {
  std::error_code error;
  fs::remove(file, error);
  check(error, "remove", file);
}

}  // namespace cairn
