#pragma once

#include <string>
#include <variant>
#include <vector>

namespace steward {

// A page for people, to be written for a terminal, as Markdown or as HTML. All its strings are plain text.
struct Document {
  struct Heading {
    std::string text;
  };

  struct Paragraph {
    std::string text;
  };

  // Columns with no content are left out.
  struct Table {
    std::vector<std::string> headings;
    std::vector<std::vector<std::string>> rows;

    Table without_empty_columns() const;
  };

  // The seconds by which 1%, 2%, … of the tasks had ended.
  struct Curve {
    std::string name;
    std::vector<double> seconds;
  };

  struct Chart {
    std::vector<Curve> curves;

    double longest() const;
  };

  std::string title;
  std::vector<std::variant<Heading, Paragraph, Table, Chart>> blocks;

  void heading(std::string text) { blocks.emplace_back(Heading{std::move(text)}); }
  void say(std::string text) { blocks.emplace_back(Paragraph{std::move(text)}); }
  void add(const Table& table);  // Unless it has no rows.
};

std::string as_terminal_text(const Document& document);
std::string as_markdown(const Document& document);
// One file that loads nothing and runs nothing.
std::string as_html(const Document& document);

}  // namespace steward
