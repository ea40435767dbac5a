#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace cairn {

/// Far more than stand above any table. A file of another kind is then refused at once.
inline constexpr std::size_t max_title_lines = 1000;

/// Such as #N/A.
[[nodiscard]] bool is_spreadsheet_error(std::string_view field);

/// The rows of a table as people save or type it.
///
/// The first row decides the separator: a semicolon, a tab, a bar or a comma, whichever of those it
/// has first in that order, and otherwise white space, as also in "0,1 0,5". Excel's line "sep=;"
/// decides it too. Fields may be in double quotes, and lose the spaces around them. Any line ending
/// will do. Lines that are blank, that hold only separators or that begin with #, %, ! or // are
/// passed over, and so are empty last fields.
class DelimitedRows {
 public:
  /// `text` must outlive this object. `file` is for the messages. Throws an InputError if it
  /// is not text.
  DelimitedRows(std::string_view text, std::string file);

  /// False at the end. Throws an InputError if a quote is not closed.
  bool next();
  /// The same, but this row decides the separator, as the one before may have been a title.
  bool next_afresh();
  /// Moves on as next() does, but leaves the line whole, with no fields.
  bool next_line();

  [[nodiscard]] const std::vector<std::string>& fields() const { return fields_; }
  /// The last line before this row that was a comment, without its mark.
  [[nodiscard]] std::string_view comment() const { return comment_; }
  /// The row's first line, without the space around it.
  [[nodiscard]] std::string_view text() const { return text_; }
  /// On which the row begins.
  [[nodiscard]] std::size_t line() const { return row_line_; }
  /// The file and the line, for a message.
  [[nodiscard]] std::string place_of(std::size_t line) const;
  [[nodiscard]] std::string place() const { return place_of(row_line_); }

  /// The fields of another line, such as a title, at the present separator.
  [[nodiscard]] std::vector<std::string> split(std::string_view line) const;

 private:
  bool find_row();
  void choose_separator();
  void read_row();
  [[nodiscard]] std::string read_quoted();
  [[nodiscard]] std::string_view rest_of_line() const;
  void end_line();

  std::string_view rest_;
  std::string_view comment_;
  std::string_view text_;
  std::string file_;
  char separator_ = 0;  ///< a space stands for any run of white space
  bool separator_is_declared_ = false;
  std::size_t line_ = 1;
  std::size_t row_line_ = 1;
  std::vector<std::string> fields_;
};

}  // namespace cairn
