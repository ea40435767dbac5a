#pragma once

#include <functional>
#include <string>

#include "core/error.hpp"

namespace cairn {

/// The message of the InputError that `work` throws, or "accepted".
inline std::string refusal(const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace cairn
