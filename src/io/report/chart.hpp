#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/report/trace.hpp"

namespace cairn {

/// Curves over time, or over another quantity.
struct Chart {
  struct Curve {
    std::string label;
    const Trace* trace = nullptr;
    int colour = 0;                ///< the page's style has eight
    std::vector<Sample> points{};  ///< in place of a trace, with that quantity for their `time`
  };

  std::string title;
  std::vector<Curve> curves;
  bool is_narrow = false;  ///< for three in a row, and otherwise two
  bool is_logarithmic = false;
  std::optional<double> tolerance{};  ///< drawn as a level line
  std::string across = "time";
};

/// A figure with its title, its legend and an SVG drawing, or nothing if no curve has a sample.
[[nodiscard]] std::string chart_html(const Chart& chart);

}  // namespace cairn
