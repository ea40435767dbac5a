#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/vec3.hpp"

namespace cairn {

/// Rows of comma-separated values (RFC 4180), as text in memory.
class CsvRows {
 public:
  /// Each argument gives one field, and a vector or a span one for each of its numbers.
  template <class... Values>
  void add_row(const Values&... values) {
    (add(values), ...);
    text_.back() = '\n';  // in place of the last field's comma
  }

  /// Adds more fields to the last row.
  template <class... Values>
  void extend_row(const Values&... values) {
    text_.back() = ',';
    add_row(values...);
  }

  [[nodiscard]] const std::string& text() const { return text_; }
  void clear() { text_.clear(); }

 private:
  /// The shortest digits that read back as the same number.
  void add(double number);
  void add(long long number);
  void add(int number) { add(static_cast<long long>(number)); }
  void add(std::span<const double> numbers);
  void add(const Vec3& vector) { add(std::span<const double>(vector.components)); }
  void add(std::string_view words);

  std::string text_;
};

}  // namespace cairn
