#include "io/report/html.hpp"

#include <fmt/core.h>

namespace cairn {

std::string html_text(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    if (std::string_view("&<>\"'").find(c) != std::string_view::npos) {
      safe += fmt::format("&#{};", static_cast<int>(c));
    } else {
      safe += c;
    }
  }
  return safe;
}

std::string html_table(const std::vector<std::vector<std::string>>& rows) {
  std::string html = "<div class=scroll><table>";
  for (const std::vector<std::string>& row : rows) {
    html += "<tr>";
    for (const std::string& cell : row) {
      html += fmt::format("<{0}>{1}</{0}>", &row == rows.data() ? "th" : "td", cell);
    }
    html += "</tr>\n";
  }
  return html + "</table></div>\n";
}

}  // namespace cairn
