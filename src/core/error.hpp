#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace cairn {

/// Input that Cairn refuses. The program ends with status 2.
class InputError : public std::runtime_error {
 public:
  /// `place` is a file, a parameter's path such as "Time/Step", or both. `cause` is a clause, and
  /// `remedy` a sentence without its full stop.
  InputError(std::string place, std::string cause, std::string remedy)
      : std::runtime_error(place + ": " + cause + ". " + remedy + "."),
        place_(std::move(place)),
        cause_(std::move(cause)),
        remedy_(std::move(remedy)) {}

  [[nodiscard]] const std::string& place() const { return place_; }
  [[nodiscard]] const std::string& cause() const { return cause_; }
  [[nodiscard]] const std::string& remedy() const { return remedy_; }

 private:
  std::string place_;
  std::string cause_;
  std::string remedy_;
};

/// A run that cannot go on. The program ends with status 1.
class RunError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace cairn
