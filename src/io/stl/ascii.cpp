#include "io/stl/ascii.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/names.hpp"
#include "io/text/numbers.hpp"

namespace cairn {
namespace {

/// Control characters count, as some writers pad names and files with them.
bool is_space(unsigned char byte) { return byte <= ' '; }

/// A place in a text, which moves on a word at a time. A copy can look ahead.
class Words {
 public:
  explicit Words(std::string_view text) : rest_(text) { advance(); }

  /// Empty at the end of the text.
  [[nodiscard]] std::string_view word() const { return word_; }

  /// Of the word, or of the last one at the end of the text.
  [[nodiscard]] long long line() const { return line_; }

  void advance() {
    long long line = line_;
    for (; !rest_.empty() && is_space(rest_[0]); rest_.remove_prefix(1)) {
      if (rest_[0] == '\n' || (rest_[0] == '\r' && !rest_.starts_with("\r\n"))) ++line;
    }
    word_ = rest_.substr(0, std::ranges::find_if(rest_, is_space) - rest_.begin());
    rest_.remove_prefix(word_.size());
    if (!word_.empty()) line_ = line;
  }

  /// Moves past `keyword` if it comes next, in any letter case. Writers differ on the space in such
  /// as "end loop", so it may be missing.
  bool take(std::string_view keyword) {
    Words ahead = *this;
    while (!keyword.empty()) {
      if (ahead.word_.empty()) return false;
      for (const char letter : ahead.word_) {
        if (keyword.starts_with(' ')) keyword.remove_prefix(1);
        if (!keyword.starts_with(static_cast<char>(letter | ('a' - 'A')))) return false;
        keyword.remove_prefix(1);
      }
      ahead.advance();
    }
    *this = ahead;
    return true;
  }

  [[nodiscard]] bool is_at(std::string_view keyword) const { return Words(*this).take(keyword); }

 private:
  std::string_view rest_;
  std::string_view word_;
  long long line_ = 1;
};

class Parser {
 public:
  Parser(std::string_view text, std::string file) : words_(text), file_(std::move(file)) {}

  std::vector<Triangle> triangles(std::size_t most) {
    if (words_.word().empty())
      throw InputError(file_, "the file is empty", "Export it again as STL");
    if (!take_with_name("solid")) {
      refuse(fmt::format("the file is not an STL, as its text starts with {} and not 'solid'",
                         in_quotes(words_.word())),
             "Export the surface as STL");
    }
    std::vector<Triangle> found;
    while (!words_.word().empty()) {
      if (take_with_name("solid") || take_with_name("end solid")) continue;
      const Triangle triangle = facet();
      if (found.size() == most) {
        refuse(fmt::format("there are more triangles than the limit of {}", most),
               "Export a coarser surface");
      }
      found.push_back(triangle);
    }
    return found;
  }

 private:
  [[noreturn]] void refuse(const std::string& cause, const std::string& remedy) const {
    throw InputError(fmt::format("{}:{}", file_, words_.line()), cause, remedy);
  }

  [[noreturn]] void refuse_in_place_of(const std::string& expected) const {
    if (words_.word().empty()) {
      refuse(fmt::format("the file is truncated, as it ends before {}", expected),
             "Export or copy it again");
    }
    Words ahead = words_;
    while (!ahead.word().empty() && ahead.line() == words_.line()) ahead.advance();
    refuse(fmt::format(
               "{} stands where {} should{}", in_quotes(words_.word()), expected,
               ahead.word().empty() ? ", on the last line of a file that may be truncated" : ""),
           "Correct the line, or export the file again");
  }

  /// A name is the rest of the line, unless the facets follow on the same line.
  bool take_with_name(std::string_view keyword) {
    const long long line = words_.line();
    if (!words_.take(keyword)) return false;
    while (!words_.word().empty() && words_.line() == line && !words_.is_at("facet normal")) {
      words_.advance();
    }
    return true;
  }

  void expect(std::string_view keyword, const char* shown) {
    if (!words_.take(keyword)) refuse_in_place_of(shown);
  }

  Triangle facet() {
    expect("facet", "'facet' or 'endsolid'");
    // The normal is not used, and may be anything from nothing to "1.#QNAN".
    words_.take("normal");
    for (int i = 0; i < 3 && !words_.is_at("outer loop"); ++i) words_.advance();
    expect("outer loop", "'outer loop'");
    Triangle triangle;
    for (Vec3& corner : triangle) {
      expect("vertex", "one of a facet's three vertices");
      for (double& component : corner.components) component = coordinate();
    }
    if (words_.is_at("vertex")) {
      refuse("the facet has more than three vertices", "Export the surface as triangles");
    }
    expect("end loop", "'endloop'");
    expect("end facet", "'endfacet'");
    return triangle;
  }

  double coordinate() {
    const std::string_view word = words_.word();
    const std::optional<double> number = spelled_number(word);
    if (!number) refuse_in_place_of("a coordinate such as -0.5 or 2e-3");
    if (!std::isfinite(*number)) {
      refuse(fmt::format("the vertex has {}, which is not a finite number in double precision",
                         in_quotes(word)),
             "Repair the surface, and export it again");
    }
    words_.advance();
    return *number;
  }

  Words words_;
  std::string file_;
};

}  // namespace

std::vector<Triangle> parse_ascii_stl(std::string_view text, const std::string& file,
                                      std::size_t max_triangles) {
  return Parser(text, file).triangles(max_triangles);
}

}  // namespace cairn
