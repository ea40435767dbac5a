#include "io/deck/syntax/written.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "core/error.hpp"
#include "core/names.hpp"
#include "io/text/numbers.hpp"

namespace cairn {

std::string read_deck_bytes(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string bytes;
  std::string chunk(1 << 16, '\0');
  while (stream && bytes.size() <= largest_deck_bytes) {
    stream.read(chunk.data(), std::ssize(chunk));
    bytes.append(chunk, 0, stream.gcount());
  }
  if (bytes.size() > largest_deck_bytes) {
    throw InputError(file,
                     fmt::format("the deck is over the limit of {} MiB", largest_deck_bytes >> 20),
                     "Check that this file is a deck");
  }
  if (!stream.eof()) {
    throw InputError(file, "cannot read the deck: " + std::generic_category().message(errno),
                     "Check the path");
  }
  if (trimmed(bytes).empty()) {
    throw InputError(file, "the deck is empty", "Start from one of the decks in inputs/");
  }
  return bytes;
}

void require_room_in_deck(std::size_t depth, std::size_t entries, const std::string& source) {
  if (depth >= deepest_deck_nesting) {
    throw InputError(source,
                     fmt::format("lists are nested beyond the limit of {}", deepest_deck_nesting),
                     "End each list before the next begins");
  }
  if (entries > max_deck_entries) {
    throw InputError(
        source,
        fmt::format("the deck has over the limit of {} lists and parameters", max_deck_entries),
        "Describe many bodies by an Array, or put them in one mesh");
  }
}

WrittenEntry read_written_deck(const std::filesystem::path& file) {
  const std::string ending = lower_case(file.extension().string());
  return ending == ".yaml" || ending == ".yml" ? read_yaml_deck(file) : read_xml_deck(file);
}

}  // namespace cairn
