#include "io/report/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "geometry/bounding_box.hpp"
#include "io/report/html.hpp"

namespace cairn {
namespace {

// In the drawing's units, which are about pixels:
constexpr double chart_height = 210;
constexpr double left_margin = 58;
constexpr double right_margin = 16;
constexpr double top_margin = 8;
constexpr double bottom_margin = 36;

/// A logarithmic axis shows no more powers of ten, so that round-off does not flatten the rest.
constexpr double max_decades = 12;

/// Takes the values from `low` to `high` to the places from `start` to `end`.
struct ChartAxis {
  double low = 0;
  double high = 1;
  double start = 0;
  double end = 1;

  [[nodiscard]] double place(double value) const {
    return start + (end - start) * std::clamp((value - low) / (high - low), 0.0, 1.0);
  }

  /// 1, 2 or 5 times a power of ten, for at most about `count` intervals.
  [[nodiscard]] double step(int count) const {
    const double rough = (high - low) / count;
    const double power = std::pow(10.0, std::floor(std::log10(rough)));
    for (const double factor : {1.0, 2.0, 5.0}) {
      if (factor * power >= 0.999 * rough) return factor * power;
    }
    return 10 * power;
  }

  [[nodiscard]] std::vector<double> ticks(double interval) const {
    std::vector<double> values;
    const double first = std::ceil(low / interval - 1e-6);
    for (int i = 0; i < 20 && (first + i - 1e-6) * interval <= high; ++i) {
      values.push_back((first + i) * interval);
    }
    return values;
  }
};

class ChartDrawing {
 public:
  explicit ChartDrawing(const Chart& chart) : chart_(chart), width_(chart.is_narrow ? 350 : 530) {
    BoundingBox box;
    for (const Chart::Curve& curve : chart.curves) {
      for (const Sample& sample :
           outlines_.emplace_back(curve.trace != nullptr ? curve.trace->outline() : curve.points)) {
        if (chart.is_logarithmic && sample.value <= 0) continue;
        box.include(Vec3{sample.time, height_of(sample.value), 0});
      }
    }
    is_empty_ = box.lower[0] > box.upper[0];
    if (is_empty_) return;
    // A table begins after the first step, and a restarted run's may begin much later.
    const double begin = box.lower[0] <= box.upper[0] / 2 || box.lower[0] == box.upper[0]
                             ? std::min(box.lower[0], 0.0)
                             : box.lower[0];
    time_ = {begin, box.upper[0] > begin ? box.upper[0] : begin + 1, left_margin,
             width_ - right_margin};
    const double level = chart.tolerance ? height_of(*chart.tolerance) : 0;
    fit_values(std::min(box.lower[1], level), std::max(box.upper[1], level));
  }

  [[nodiscard]] std::string svg() const {
    if (is_empty_) return {};
    std::string svg = fmt::format(
        "<svg viewBox='0 0 {} {}' role=img aria-label='{}' data-time='{} {} {} {}' "
        "data-value='{} {} {} {}' data-log={}>",
        width_, chart_height, html_text(chart_.title), time_.low, time_.high, time_.start,
        time_.end, values_.low, values_.high, values_.start, values_.end,
        chart_.is_logarithmic ? 1 : 0);
    svg += grid();
    for (std::size_t c = 0; c < outlines_.size(); ++c) svg += curve(c);
    if (chart_.tolerance) {
      svg += fmt::format("<path class=limit d='M{} {:.1f}H{}'/>", time_.start,
                         values_.place(height_of(*chart_.tolerance)), time_.end);
    }
    return svg + "</svg>";
  }

 private:
  [[nodiscard]] double height_of(double value) const {
    return chart_.is_logarithmic ? std::log10(std::max(value, 1e-300)) : value;
  }

  void fit_values(double low, double high) {
    if (chart_.is_logarithmic) low = std::max(low, high - max_decades);
    values_ = {low, high - low > 1e-300 ? high : low + 1, chart_height - bottom_margin, top_margin};
    value_step_ = std::max(values_.step(5), chart_.is_logarithmic ? 1.0 : 0.0);
    // A curve that strays a hair past a tick does not earn another.
    values_.low = std::min(values_.low, value_step_ * std::floor(values_.low / value_step_ + 0.02));
    values_.high =
        std::max(values_.high, value_step_ * std::ceil(values_.high / value_step_ - 0.02));
  }

  [[nodiscard]] std::string grid() const {
    std::string svg;
    for (const double tick : values_.ticks(value_step_)) {
      const bool is_zero = tick == 0 && !chart_.is_logarithmic;
      svg += fmt::format(
          "<path class={0} d='M{1} {2:.1f}H{3}'/><text class=y x={4} y={2:.1f}>{5}</text>",
          is_zero ? "zero" : "grid", time_.start, values_.place(tick), time_.end, time_.start - 6,
          chart_.is_logarithmic ? fmt::format("1e{}", std::lround(tick)) : number_text(tick));
    }
    for (const double tick : time_.ticks(time_.step(chart_.is_narrow ? 5 : 7))) {
      svg +=
          fmt::format("<path class=zero d='M{0:.1f} {1}v4'/><text x={0:.1f} y={2}>{3}</text>",
                      time_.place(tick), values_.start, values_.start + 16, number_text(tick, 6));
    }
    return svg + fmt::format("<text x={} y={}>{}</text>", (time_.start + time_.end) / 2,
                             chart_height - 4, html_text(chart_.across));
  }

  [[nodiscard]] std::string curve(std::size_t index) const {
    std::vector<std::pair<double, double>> points;
    for (const Sample& sample : outlines_[index]) {
      const double y = std::round(100 * values_.place(height_of(sample.value))) / 100;
      // A level stretch needs only its ends.
      const std::size_t count = points.size();
      if (count > 1 && points[count - 1].second == y && points[count - 2].second == y) {
        points.pop_back();
      }
      points.emplace_back(std::round(10 * time_.place(sample.time)) / 10, y);
    }
    if (points.size() == 1) points.push_back(points.front());  // its round ends make a dot
    std::string svg = fmt::format("<polyline class=c{} points='", chart_.curves[index].colour);
    for (const auto& [x, y] : points) svg += fmt::format("{},{} ", x, y);
    return svg + "'/>";
  }

  const Chart& chart_;
  double width_;
  bool is_empty_ = true;
  std::vector<std::vector<Sample>> outlines_;
  ChartAxis time_;
  ChartAxis values_;
  double value_step_ = 1;
};

}  // namespace

std::string chart_html(const Chart& chart) {
  const std::string svg = ChartDrawing(chart).svg();
  if (svg.empty()) return {};
  std::string legend;
  for (const Chart::Curve& curve : chart.curves) {
    legend += fmt::format("<span class=c{}><i></i>{} <output></output></span>", curve.colour,
                          html_text(curve.label));
  }
  if (chart.tolerance) legend += "<span class=limit><i></i>tolerance</span>";
  return fmt::format(
      "<figure class={}><figcaption><b>{}</b><output></output></figcaption>{}"
      "<div class=legend>{}</div></figure>\n",
      chart.across == "time" ? "chart" : "'chart loop'", html_text(chart.title), svg, legend);
}

}  // namespace cairn
