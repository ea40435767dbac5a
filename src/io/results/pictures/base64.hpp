#pragma once

#include <string>
#include <string_view>

namespace cairn {

/// Adds `bytes` to `text` in Base64 (RFC 4648), with padding.
void append_base64(std::string_view bytes, std::string& text);

[[nodiscard]] inline std::string base64_of(std::string_view bytes) {
  std::string text;
  append_base64(bytes, text);
  return text;
}

}  // namespace cairn
