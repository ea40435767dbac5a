#include "io/results/pictures/base64.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace cairn {
namespace {

/// The two letters for each twelve bits, which halves the look-ups.
constexpr auto base64_pairs = [] {
  constexpr std::string_view letters =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<std::array<char, 2>, 4096> pairs{};
  for (int bits = 0; bits < 4096; ++bits) pairs[bits] = {letters[bits / 64], letters[bits % 64]};
  return pairs;
}();

void encode_three(const char* bytes, char* letters) {
  const auto byte = [&](int i) -> std::uint32_t { return static_cast<unsigned char>(bytes[i]); };
  const std::uint32_t bits = byte(0) << 16 | byte(1) << 8 | byte(2);
  std::memcpy(letters, base64_pairs[bits >> 12].data(), 2);
  std::memcpy(letters + 2, base64_pairs[bits & 0xFFF].data(), 2);
}

}  // namespace

void append_base64(std::string_view bytes, std::string& text) {
  const std::size_t start = text.size();
  text.resize(start + (bytes.size() + 2) / 3 * 4);
  char* letters = &text[start];
  for (; bytes.size() >= 3; bytes.remove_prefix(3), letters += 4)
    encode_three(bytes.data(), letters);
  if (bytes.empty()) return;
  std::array<char, 3> last{};
  std::ranges::copy(bytes, last.begin());
  encode_three(last.data(), letters);
  std::fill(letters + 1 + bytes.size(), letters + 4, '=');
}

}  // namespace cairn
