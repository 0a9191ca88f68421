#include "daemon/cli/output.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "base/error.h"
#include "base/progress.h"
#include "base/text.h"
#include "daemon/result_printer.h"

namespace steward {

void print(std::string_view text) {
  end_progress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
  if (errno == EPIPE) throw OutputClosed();
  throw_errno("cannot write the output");
}

void save(const std::string& file, std::string_view text) {
  std::FILE* stream = std::fopen(file.c_str(), "we");
  if (stream == nullptr) throw_errno("cannot write " + file);
  const bool is_whole = std::fwrite(text.data(), 1, text.size(), stream) == text.size();
  if (std::fclose(stream) != 0 || !is_whole) throw_errno("cannot write " + file);
}

void print_note(std::string_view text) {
  const std::string line = std::string(text) + '\n';
  const std::unique_lock pause = pause_progress();
  std::fwrite(line.data(), 1, line.size(), stderr);
}

void TextTable::add(const std::vector<std::string>& cells) {
  std::vector<std::string>& row = rows_.emplace_back();
  for (const std::string& cell : cells) row.push_back(printable(cell));
}

void TextTable::print_or(std::string_view when_empty) const {
  print(rows_.size() == 1 ? std::string(when_empty) + '\n' : text());
}

std::string TextTable::text() const {
  std::vector<std::size_t> widths(rows_.front().size());
  for (auto row = rows_.begin() + 1; row != rows_.end(); ++row) {
    for (std::size_t column = 0; column < widths.size(); ++column) {
      if ((*row)[column].empty()) continue;
      widths[column] = std::max({widths[column], display_width((*row)[column]), rows_.front()[column].size()});
    }
  }
  std::string text;
  for (const std::vector<std::string>& row : rows_) {
    std::string line;
    for (std::size_t column = 0; column < widths.size(); ++column) {
      if (widths[column] > 0) line += row[column] + std::string(widths[column] - display_width(row[column]) + 2, ' ');
    }
    text.append(line, 0, line.find_last_not_of(' ') + 1).append("\n");
  }
  return text;
}

}  // namespace steward
