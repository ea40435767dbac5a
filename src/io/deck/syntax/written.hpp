#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace cairn {

inline constexpr std::size_t largest_deck_bytes = 64 << 20;
inline constexpr std::size_t max_deck_entries = 250'000;
inline constexpr std::size_t deepest_deck_nesting = 16;

/// A list or a parameter as the user wrote it, before any check of its name or value.
struct WrittenEntry {
  std::string name;
  std::string source;                ///< such as "deck.xml:12"
  std::optional<std::string> value;  ///< a list has none
  std::vector<WrittenEntry> children{};
};

/// Reads a ParameterList in Teuchos's XML format. Teuchos's own reader is not used, as it keeps no
/// line numbers and converts numbers without a check.
[[nodiscard]] WrittenEntry read_xml_deck(const std::filesystem::path& file);

/// The same for Teuchos's YAML format, with or without the name of the whole list.
[[nodiscard]] WrittenEntry read_yaml_deck(const std::filesystem::path& file);

/// As YAML if the file's name ends in .yaml or .yml, and otherwise as XML.
[[nodiscard]] WrittenEntry read_written_deck(const std::filesystem::path& file);

/// Throws an InputError if the file cannot be read, is empty or is too large.
[[nodiscard]] std::string read_deck_bytes(const std::filesystem::path& file);

/// Refuses an entry that has `depth` lists around it and brings the deck's count to `entries`, if
/// either is beyond its limit.
void require_room_in_deck(std::size_t depth, std::size_t entries, const std::string& source);

/// Overrides or adds the parameter that `setting`, PATH=VALUE, names.
void apply_setting(const std::string& setting, WrittenEntry& deck);

}  // namespace cairn
