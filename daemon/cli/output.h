#pragma once

#include <exception>
#include <string>
#include <string_view>
#include <vector>

namespace steward {

// The reader of stdout has gone, as `head` does. That needs no message.
struct OutputClosed : std::exception {};

// To stdout. Throws Error if it cannot be written, so that a full disk never leaves a short export unnoticed.
void print(std::string_view text);

// To a file that the user named, which may be a device or a pipe. Throws Error.
void save(const std::string& file, std::string_view text);

// One line to stderr.
void print_note(std::string_view text);

// Aligned columns for people. Cells are made safe for a terminal, and a column with no content is left out.
class TextTable {
 public:
  explicit TextTable(std::vector<std::string> headings) : rows_{std::move(headings)} {}

  void add(const std::vector<std::string>& cells);
  std::string text() const;
  // Prints the table, or `when_empty` if it has no rows.
  void print_or(std::string_view when_empty) const;

 private:
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace steward
