#include "io/deck/sources.hpp"

namespace cairn {

InputError Sources::locate(const InputError& error) const {
  std::string path = error.place();
  while (!path.empty() && !sources_.contains(path)) {
    const auto slash = path.rfind('/');
    path.resize(slash == std::string::npos ? 0 : slash);
  }
  const auto source = sources_.find(path);
  if (source == sources_.end()) return error;
  return {source->second + ": " + error.place(), error.cause(), error.remedy()};
}

}  // namespace cairn
