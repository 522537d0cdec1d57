#include "report/chart.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "report/wording.h"

namespace smartest {
namespace {

// The plot's edges, in a picture of 900 by 280.
constexpr double plot_left = 90, plot_right = 870, plot_top = 28, plot_bottom = 236;

// Covers some values with round ticks.
class Axis {
 public:
  Axis(const std::vector<double>& values, double start, double end) : start_(start), end_(end) {
    const auto [minimum, maximum] = std::ranges::minmax(values);
    const double raw_step =
        (maximum > minimum ? maximum - minimum : std::max(std::abs(maximum) / 10, 1e-9)) / 5;
    const double power = std::pow(10, std::floor(std::log10(raw_step)));
    for (const double factor : {10, 5, 2, 1}) {
      if (factor * power >= raw_step) step_ = factor * power;
    }
    const auto is_whole = [](double value) { return value == std::round(value); };
    if (std::ranges::all_of(values, is_whole)) step_ = std::max(step_, 1.0);
    low_ = std::floor(minimum / step_) * step_;
    steps_ = std::max(1, static_cast<int>(std::ceil((maximum - low_) / step_)));
  }

  double get_coordinate(double value) const {
    return start_ + (end_ - start_) * (value - low_) / (step_ * steps_);
  }

  std::vector<double> get_ticks() const {
    std::vector<double> values;
    for (int i = 0; i <= steps_; ++i) values.push_back(low_ + step_ * i);
    return values;
  }

 private:
  double start_, end_;
  double low_ = 0, step_ = 1;
  int steps_ = 1;
};

Html render_chart_text(const char* anchor, double x, double y, const std::string& text) {
  return html(R"(<text text-anchor="{}" x="{:.1f}" y="{:.1f}">{}</text>)", anchor, x, y, text);
}

Html render_chart_rule(const char* style, double y) {
  return html(R"(<path class="{}" d="M{} {:.1f}H{}"/>)", style, plot_left, y, plot_right);
}

Html render_chart_frame(const Chart& chart, const Axis& x_axis, const Axis& y_axis) {
  Html svg = render_chart_text("start", 0, 12, chart.y_title);
  svg += render_chart_text("middle", (plot_left + plot_right) / 2, plot_bottom + 38, chart.x_title);
  for (const double tick : y_axis.get_ticks()) {
    svg += render_chart_rule("grid", y_axis.get_coordinate(tick));
    svg +=
        render_chart_text("end", plot_left - 8, y_axis.get_coordinate(tick) + 4, format_cost(tick));
  }
  for (const double tick : x_axis.get_ticks()) {
    svg += render_chart_text("middle", x_axis.get_coordinate(tick), plot_bottom + 18,
                             format_cost(tick));
  }
  double label_end = plot_right;  // Side by side, since the levels may be close.
  for (const auto& [name, y] : chart.levels) {
    svg += render_chart_rule("level", y_axis.get_coordinate(y));
    svg += render_chart_text("end", label_end, y_axis.get_coordinate(y) - 5,
                             name + ": " + format_cost(y));
    label_end -= 190;
  }
  return svg;
}

Html render_chart_staircase(const Chart& chart, const Axis& x_axis, const Axis& y_axis) {
  std::string path;
  Html dots;
  const Chart::Mark* previous = nullptr;
  for (const auto& mark : chart.marks) {
    const double x = x_axis.get_coordinate(mark.x);
    const double y = y_axis.get_coordinate(mark.y);
    path += previous == nullptr ? std::format("M{:.1f} {:.1f}", x, y)
                                : std::format("H{:.1f}V{:.1f}", x, y);
    if (previous == nullptr || previous->y != mark.y || mark.is_highlighted) {
      dots += html(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}"><title>{} {}: {} {}</title></circle>)",
                   x, y, mark.is_highlighted ? 6 : 3, format_cost(mark.x), chart.x_title,
                   format_cost(mark.y), chart.y_title);
    }
    previous = &mark;
  }
  return html(R"(<path class="curve" d="{}"/>{})", path, dots);
}

}  // namespace

Html draw_chart(Chart chart) {
  std::erase_if(chart.marks, [](const auto& mark) { return !std::isfinite(mark.y); });
  if (chart.marks.empty()) return {};
  std::ranges::stable_sort(chart.marks, {}, &Chart::Mark::x);
  std::vector<double> xs;
  std::vector<double> ys;
  for (const auto& mark : chart.marks) {
    xs.push_back(mark.x);
    ys.push_back(mark.y);
  }
  for (const auto& level : chart.levels) ys.push_back(level.y);
  const Axis x_axis(xs, plot_left, plot_right);
  const Axis y_axis(ys, plot_bottom, plot_top);
  return html(R"(<svg viewBox="0 0 900 280" role="img" aria-label="{} against {}">{}{}</svg>)",
              chart.y_title, chart.x_title, render_chart_frame(chart, x_axis, y_axis),
              render_chart_staircase(chart, x_axis, y_axis));
}

}  // namespace smartest
