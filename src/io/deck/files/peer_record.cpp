#include "io/deck/files/peer_record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/names.hpp"
#include "io/text/table_numbers.hpp"

namespace cairn {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Columns of fixed width leave no space before a sign, as in -.12E-02-.34E-02. Such a sign follows
/// a digit, and has a decimal mark before the next one.
std::size_t length_of_first_number(std::string_view word) {
  for (std::size_t at = 1; at < word.size(); ++at) {
    if ((word[at] != '-' && word[at] != '+') || !is_digit(word[at - 1])) continue;
    const std::size_t end = word.find_first_not_of("0123456789", at + 1);
    if (end < word.size() && (word[end] == '.' || word[end] == ',')) return at;
  }
  return word.size();
}

/// The first word of `line`, which loses it; empty at the end.
std::string_view take_word(std::string_view& line, bool commas_separate) {
  const std::string_view breaks = commas_separate ? " \t;|\"=," : " \t;|\"=";
  while (!line.empty()) {
    // A whole record may run together on one line, which must not be searched for each word.
    const std::string_view near = line.substr(0, 100);
    const std::size_t length = length_of_first_number(near.substr(0, near.find_first_of(breaks)));
    std::string_view word = line.substr(0, length);
    line.remove_prefix(std::max<std::size_t>(length, 1));
    word = word.substr(0, word.find_last_not_of(',') + 1);
    if (!word.empty()) return word;
  }
  return {};
}

/// In "NPTS=4000,DT=0,01 SEC" only the comma between digits is a decimal one.
std::vector<std::string> header_words(std::string_view written) {
  std::string line = lower_case(written);
  const bool has_points = line.find('.') != std::string::npos;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == ',' && (has_points || !is_digit(line[at + 1]))) line[at] = ' ';
  }
  std::vector<std::string> words;
  std::string_view rest = line;
  for (auto word = take_word(rest, false); !word.empty(); word = take_word(rest, false)) {
    words.emplace_back(word);
  }
  return words;
}

}  // namespace

std::optional<PeerHeader> peer_header(const DelimitedRows& rows) {
  constexpr std::size_t longest_header = 500;
  const std::vector<std::string> words = header_words(rows.text().substr(0, longest_header));
  const auto place_of = [&](const char* key) -> std::size_t {
    return std::ranges::find(words, key) - words.begin();
  };
  const std::size_t npts = place_of("npts");
  const std::size_t dt = place_of("dt");
  if (npts == words.size() || dt == words.size()) return std::nullopt;

  const auto number = [&](std::size_t at) {
    std::string_view word = at < words.size() ? std::string_view(words[at]) : "";
    if (word.ends_with("sec")) word.remove_suffix(3);
    return TableNumbers::is_number(word) ? TableNumbers(rows).read(word) : 0;
  };
  const bool numbers_come_first = npts == 2 && dt == 3;
  const double count = number(numbers_come_first ? 0 : npts + 1);
  const double step = number(numbers_come_first ? 1 : dt + 1);
  if (count < 1 || count != std::trunc(count) || step <= 0) {
    throw InputError(rows.place(),
                     in_quotes(rows.text()) + " does not give a whole NPTS and a positive DT",
                     "Write it like 'NPTS= 4000, DT= .01 SEC'");
  }
  constexpr double beyond_any_limit = 1e15;
  return PeerHeader{static_cast<std::size_t>(std::min(count, beyond_any_limit)), step};
}

std::vector<double> read_peer_values(DelimitedRows& rows, std::size_t count) {
  const std::size_t header_line = rows.line();
  TableNumbers numbers(rows);
  std::vector<double> values;
  while (rows.next_line()) {
    std::string_view line = rows.text();
    // Only words, such as "*** End Data ***", and zeros that fill the last row may follow the end.
    if (values.size() == count && std::ranges::none_of(line, is_digit)) continue;
    const bool has_points = line.find('.') != std::string_view::npos;
    for (auto word = take_word(line, has_points); !word.empty();
         word = take_word(line, has_points)) {
      const double value = numbers.read(word);
      if (values.size() < count) {
        values.push_back(value);
      } else if (value != 0) {
        throw InputError(
            rows.place(),
            fmt::format("there are more values than the {} of NPTS on line {}", count, header_line),
            "Correct NPTS, or if the rows give times too, begin that line with #");
      }
    }
  }
  if (values.size() == count) return values;
  throw InputError(rows.place(),
                   fmt::format("the record is truncated: it ends after {} values, and NPTS on line "
                               "{} is {}",
                               values.size(), header_line, count),
                   "Download or copy it again, or correct NPTS");
}

}  // namespace cairn
