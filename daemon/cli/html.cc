#include <fmt/format.h>

#include "base/calendar.h"
#include "base/text.h"
#include "daemon/cli/document.h"

namespace steward {
namespace {

constexpr std::string_view kHead = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 76rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2.2rem; }
.wide { overflow-x: auto; margin: 1rem 0; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem 1.2rem .3rem 0; border-bottom: 1px solid #8884; text-align: left; vertical-align: top; }
svg { width: 100%; max-width: 56rem; font-size: 13px; }
svg text { fill: currentColor; }
svg line { stroke: #8884; }
svg polyline { fill: none; stroke-width: 2; }
.legend span { margin-right: 1.5rem; white-space: nowrap; }
</style>
)";

// Told apart with any colour vision.
constexpr std::array<std::string_view, 7> kColours{"#888888", "#0072b2", "#d55e00", "#009e73",
                                                   "#cc79a7", "#e69f00", "#56b4e9"};

std::string escape(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    const bool is_special = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
    escaped += is_special ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return escaped;
}

std::string row_of(const std::vector<std::string>& cells, std::string_view tag) {
  std::string row = "<tr>";
  for (const std::string& cell : cells) row += fmt::format("<{0}>{1}</{0}>", tag, escape(cell));
  return row + "</tr>\n";
}

// A round length of time that gives the axis at most eight ticks.
double tick_for(double longest) {
  for (const double seconds : {1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400, 43200}) {
    if (longest <= 8 * seconds) return seconds;
  }
  return std::ceil(longest / 8 / 86400) * 86400;
}

std::string draw(const Document::Chart& chart) {
  const double longest = chart.longest();
  const auto x = [&](double seconds) { return 50 + 780 * std::max(0.0, seconds) / longest; };
  const auto y = [](double percent) { return 310 - 3 * percent; };
  std::string svg =
      R"(<svg viewBox="0 0 870 340" role="img" aria-label="The share of tasks that have ended, over time">)";
  for (const int percent : {0, 25, 50, 75, 90, 100}) {
    svg +=
        fmt::format(R"(<line x1="50" x2="830" y1="{0}" y2="{0}"/><text x="42" y="{1}" text-anchor="end">{2}%</text>)",
                    y(percent), y(percent) + 4, percent);
  }
  for (int tick = 0; tick * tick_for(longest) <= longest; ++tick) {
    const double seconds = tick * tick_for(longest);
    svg += fmt::format(
        R"(<line x1="{0:.1f}" x2="{0:.1f}" y1="10" y2="310"/><text x="{0:.1f}" y="330" text-anchor="middle">{1}</text>)",
        x(seconds), format_seconds(seconds));
  }
  std::string legend;
  for (std::size_t i = 0; i < chart.curves.size(); ++i) {
    const Document::Curve& curve = chart.curves[i];
    const std::string_view colour = kColours.at((i + (chart.curves.size() == 1 ? 1 : 0)) % kColours.size());
    std::string points = fmt::format("{},{}", x(0), y(0));
    double percent = 0;
    for (const double seconds : curve.seconds) points += fmt::format(" {:.1f},{}", x(seconds), y(++percent));
    svg += fmt::format("\n<polyline stroke=\"{}\" points=\"{}\"><title>{}</title></polyline>", colour, points,
                       escape(curve.name));
    legend += fmt::format(R"(<span><b style="color: {}">━</b> {}</span> )", colour, escape(curve.name));
  }
  return fmt::format("{}</svg>\n<p class=\"legend\">{}</p>\n", svg, legend);
}

struct HtmlWriter {
  std::string operator()(const Document::Heading& heading) const { return "<h2>" + escape(heading.text) + "</h2>\n"; }
  std::string operator()(const Document::Paragraph& paragraph) const {
    return "<p>" + escape(paragraph.text) + "</p>\n";
  }
  std::string operator()(const Document::Chart& chart) const { return draw(chart); }

  std::string operator()(const Document::Table& table) const {
    std::string text = "<div class=\"wide\"><table>\n" + row_of(table.headings, "th");
    for (const std::vector<std::string>& row : table.rows) text += row_of(row, "td");
    return text + "</table></div>\n";
  }
};

}  // namespace

std::string as_html(const Document& document) {
  std::string page = fmt::format("{0}<title>{1}</title>\n<h1>{1}</h1>\n", kHead, escape(document.title));
  for (const auto& block : document.blocks) page += std::visit(HtmlWriter(), block);
  return page + "</html>\n";
}

}  // namespace steward
