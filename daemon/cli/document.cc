#include "daemon/cli/document.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/calendar.h"
#include "base/text.h"
#include "daemon/cli/output.h"

namespace steward {
namespace {

std::string plot(const Document::Chart& chart) {
  constexpr std::size_t kWidth = 64;
  constexpr std::size_t kHeight = 10;
  constexpr std::string_view kSigns = "*o+x#@%&";
  const double longest = chart.longest();
  std::vector<std::string> rows(kHeight, std::string(kWidth + 1, ' '));
  const std::size_t shown = std::min(chart.curves.size(), kSigns.size());
  std::string legend;
  for (std::size_t i = 0; i < shown; ++i) {
    const Document::Curve& curve = chart.curves[i];
    bool is_seen = false;
    for (std::size_t percent = 0; percent < curve.seconds.size(); ++percent) {
      const auto column =
          static_cast<std::size_t>(std::lround(std::max(0.0, curve.seconds[percent]) / longest * kWidth));
      char& sign = rows[percent * kHeight / 100][column];
      if (sign != ' ') continue;
      sign = kSigns[i];
      is_seen = true;
    }
    legend += fmt::format("   {} {}{}", kSigns[i], printable(curve.name, 40), is_seen ? "" : " (under the others)");
  }
  std::string text;
  for (std::size_t row = kHeight; row-- > 0;) {
    text += fmt::format("{:>4}% |{}\n", (row + 1) * 100 / kHeight,
                        rows[row].substr(0, rows[row].find_last_not_of(' ') + 1));
  }
  return text + fmt::format("      +{}\n       0{:>{}}{:>{}}\n    {}\n", std::string(kWidth + 1, '-'),
                            format_seconds(longest / 2), kWidth / 2 + 2, format_seconds(longest), kWidth / 2 - 2,
                            legend);
}

struct TerminalWriter {
  std::string operator()(const Document::Heading& heading) const { return "== " + printable(heading.text) + '\n'; }
  std::string operator()(const Document::Paragraph& paragraph) const { return printable(paragraph.text) + '\n'; }
  std::string operator()(const Document::Chart& chart) const { return plot(chart); }

  std::string operator()(const Document::Table& table) const {
    std::vector<std::string> headings(table.headings.size());
    std::ranges::transform(table.headings, headings.begin(),
                           [](const std::string& each) { return to_upper(printable(each)); });
    TextTable text(headings);
    for (const std::vector<std::string>& row : table.rows) text.add(row);
    return text.text();
  }
};

// An underscore inside a word means nothing to Markdown, and names are full of them.
std::string escape_markdown(std::string_view raw) {
  constexpr std::string_view kSpecial = "\\`*_[]<>|&~#$!";
  const std::string text = printable(raw);
  const auto is_letter = [&](std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  std::string escaped;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool is_in_word = text[at] == '_' && is_letter(at - 1) && is_letter(at + 1);
    if (!is_in_word && kSpecial.find(text[at]) != std::string_view::npos) escaped += '\\';
    escaped += text[at];
  }
  return escaped;
}

std::string markdown_row(const std::vector<std::string>& cells) {
  std::string row = "|";
  for (const std::string& cell : cells) row += ' ' + escape_markdown(cell) + " |";
  return row + '\n';
}

struct MarkdownWriter {
  std::string operator()(const Document::Heading& heading) const {
    return "## " + escape_markdown(heading.text) + '\n';
  }
  std::string operator()(const Document::Paragraph& paragraph) const { return escape_markdown(paragraph.text) + '\n'; }
  std::string operator()(const Document::Chart& chart) const { return "```\n" + plot(chart) + "```\n"; }

  std::string operator()(const Document::Table& table) const {
    std::string text =
        markdown_row(table.headings) + markdown_row(std::vector<std::string>(table.headings.size(), "---"));
    for (const std::vector<std::string>& row : table.rows) text += markdown_row(row);
    return text;
  }
};

std::string write_blocks(const Document& document, std::string text, const auto& writer) {
  for (const auto& block : document.blocks) text += '\n' + std::visit(writer, block);
  return text;
}

}  // namespace

Document::Table Document::Table::without_empty_columns() const {
  Table kept{{}, std::vector<std::vector<std::string>>(rows.size())};
  for (std::size_t column = 0; column < headings.size(); ++column) {
    if (std::ranges::all_of(rows, [&](const auto& row) { return row[column].empty(); })) continue;
    kept.headings.push_back(headings[column]);
    for (std::size_t row = 0; row < rows.size(); ++row) kept.rows[row].push_back(rows[row][column]);
  }
  return kept;
}

double Document::Chart::longest() const {
  double longest = 1;
  for (const Curve& curve : curves) {
    if (!curve.seconds.empty()) longest = std::max(longest, curve.seconds.back());
  }
  return longest;
}

void Document::add(const Table& table) {
  if (!table.rows.empty()) blocks.emplace_back(table.without_empty_columns());
}

std::string as_terminal_text(const Document& document) {
  return write_blocks(document, printable(document.title) + '\n', TerminalWriter());
}

std::string as_markdown(const Document& document) {
  return write_blocks(document, "# " + escape_markdown(document.title) + '\n', MarkdownWriter());
}

}  // namespace steward
