// Runs every *.cases file below this folder. A file holds cases such as:
//
//   == what the case shows
//   1 UPSERT task load "inputs":["a"]              a command on day 1: op, type, name ("-" for an edge), further JSON
//   2..9 UPSERT run r$ "attrs":{"task":"load"}     one a day, with $ for the day
//   ? edges = a>load                               a question from answer(), and its answer
//   ? @1.5 tables = a                              the same, as of day 1.5
//
// Each case must hold in the given order, reversed and doubled, after a restart, and after an export and import.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "models/grading.h"
#include "models/tables/lifecycle.h"
#include "tests/estate/estate.h"

namespace steward::testing {
namespace {

struct Question {
  std::string place;
  std::string text;
  std::string expected;
};

struct Case {
  std::string title;
  std::vector<std::string> commands;
  std::vector<Question> questions;
};

void read_commands(const std::string& line, Case& into) {
  std::istringstream words(line);
  std::string days;
  std::string op;
  std::string type;
  std::string name;
  std::string rest;
  std::getline(words >> days >> op >> type >> name >> std::ws, rest);
  const std::size_t dots = days.find("..");
  const double first = std::stod(days.substr(0, dots));
  const int further = dots == std::string::npos ? 0 : static_cast<int>(std::stod(days.substr(dots + 2)) - first);
  for (int step = 0; step <= further; ++step) {
    std::string text = command(first + step, op, type, name == "-" ? "" : name, rest);
    for (std::size_t at = text.find('$'); at != std::string::npos; at = text.find('$')) {
      text.replace(at, 1, fmt::format("{}", first + step));
    }
    into.commands.push_back(text);
  }
}

std::vector<Case> read_cases(const Path& file) {
  std::vector<Case> cases;
  std::ifstream input(file);
  int number = 0;
  for (std::string line; std::getline(input, line);) {
    ++number;
    if (line.starts_with("== ")) {
      cases.push_back({line.substr(3)});
    } else if (line.starts_with("? ")) {
      const std::size_t equals = line.find(" =");
      cases.back().questions.push_back({fmt::format("{}:{}", file.filename().string(), number),
                                        line.substr(2, equals - 2), std::string(trim(line.substr(equals + 2)))});
    } else if (!line.empty() && !line.starts_with('#')) {
      read_commands(line, cases.back());
    }
  }
  return cases;
}

std::string sorted_words(std::vector<std::string> words) {
  sort_unique(words);
  return fmt::format("{}", fmt::join(words, " "));
}

std::string names_of(const Snapshot& snapshot, const std::vector<NodeId>& ids) {
  std::vector<std::string> names;
  names.reserve(ids.size());
  for (const NodeId id : ids) names.push_back(snapshot.key(id).ref.name);
  return fmt::format("{}", fmt::join(names, " "));
}

std::string edges_of(const Snapshot& snapshot) {
  std::vector<std::string> words;
  for (const auto& [from, to] : snapshot.arcs()) {
    words.push_back(snapshot.key(from).ref.name + '>' + snapshot.key(to).ref.name);
  }
  return sorted_words(words);
}

std::string sightings_into(const Snapshot& snapshot, NodeId id) {
  const auto day = [](Time time) { return day_of(time) - day_of(on_day(0)); };
  std::vector<std::string> words;
  for (const Edge& edge : snapshot.edges(id, Direction::upstream)) {
    words.push_back(fmt::format("{}:{}:{}:{}-{}", snapshot.key(edge.from).ref.name, edge.observed ? "seen" : "said",
                                edge.agent.text(), day(edge.seen.first), day(edge.seen.last)));
  }
  return sorted_words(words);
}

std::string columns_into(const Snapshot& snapshot, NodeId table) {
  std::vector<std::string> words;
  for (const ColumnEdge& edge : snapshot.column_edges(table, Direction::upstream)) {
    words.push_back(fmt::format("{}.{}{}{}", snapshot.key(edge.from.table).ref.name, edge.from.name,
                                edge.indirect ? '~' : '>', edge.to.name));
  }
  return sorted_words(words);
}

std::string answer_about_node(const Snapshot& snapshot, const std::string& what, NodeId id) {
  if (what == "sightings") return sightings_into(snapshot, id);
  if (what == "columns") return columns_into(snapshot, id);
  if (what == "means") return snapshot.key(id).ref.name;
  if (what == "grade") {
    const Grading grading(snapshot);
    return fmt::format("{} {}", name_of(grading.grade(id)), names_of(snapshot, grading.explain(id, 100).path));
  }
  if (what == "count") {
    std::uint32_t count = 0;
    for (const DayCount& day : snapshot.days(id)) count += day.count;
    return std::to_string(count);
  }
  if (what != "attrs") throw Error("unknown question " + what);
  std::string attributes;
  snapshot.attributes(id).append_json(attributes);
  return attributes;
}

std::string answer_of_models(Estate& estate, Time now, const std::string& what, const std::string& name) {
  const auto snapshot = estate.snapshot();
  const ModelSettings settings;
  const History history = estate.store().history(*snapshot, now, settings.history_needed());
  const ModelInput input{*snapshot, history, settings, now};
  const Platform platform(input);
  if (what == "heat") {
    const std::vector<Verdict> verdicts = judge_lifecycle(platform).tables;
    const auto verdict = std::ranges::find(verdicts, node_named(input.snapshot, name), &Verdict::table);
    return fmt::format("{}: {}", name_of(verdict->heat), verdict->reason);
  }
  std::vector<std::string> words;
  for (const Finding& finding : run_models(platform)) {
    words.push_back(fmt::format("{}:{}{}{}", finding.kind, input.snapshot.key(finding.subject).ref.name,
                                finding.blocked.empty() ? "" : ":blocked", finding.hold.empty() ? "" : ":held"));
  }
  return sorted_words(words);
}

std::string answer(Estate& estate, const std::string& question) {
  std::istringstream words(question);
  std::string what;
  std::string name;
  std::optional<Time> time;
  words >> what;
  if (what.starts_with('@')) {
    time = on_day(std::stod(what.substr(1)));
    words >> what;
  }
  words >> name;
  if (what == "heat" || what == "findings") return answer_of_models(estate, time.value(), what, name);

  const auto snapshot = time ? estate.store().view().at(*time) : estate.snapshot();
  if (what == "edges") return edges_of(*snapshot);
  if (what == "tables") return names_of(*snapshot, snapshot->all(EntityType::table));
  if (what == "tasks") return names_of(*snapshot, snapshot->all(EntityType::task));
  return answer_about_node(*snapshot, what, node_named(*snapshot, name));
}

void check(const Case& each, Estate& estate, std::string_view how) {
  for (const Question& question : each.questions) {
    EXPECT_EQ(answer(estate, question.text), question.expected) << question.place << ", " << how << ": " << each.title;
  }
}

void send_in_pieces(Estate& estate, const std::vector<std::string>& commands) {
  const std::size_t piece = commands.size() / 8 + 1;
  for (std::span<const std::string> rest = commands; !rest.empty(); rest = rest.subspan(std::min(piece, rest.size()))) {
    const auto some = rest.first(std::min(piece, rest.size()));
    for (const Refusal& refusal : estate.send({some.begin(), some.end()}).refusals) ADD_FAILURE() << refusal.cause;
    estate.snapshot();  // What is derived must follow step by step too.
  }
}

std::vector<Path> case_files() {
  std::vector<Path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path("tests/cases"))) {
    if (entry.path().extension() == ".cases") files.push_back(entry.path());
  }
  sort_unique(files);
  return files;
}

class CaseFile : public ::testing::TestWithParam<Path> {};

TEST_P(CaseFile, HoldsInAnyOrderAndAfterRestartAndExport) {
  const std::vector<Case> cases = read_cases(GetParam());
  ASSERT_FALSE(cases.empty());
  for (const Case& each : cases) {
    ASSERT_FALSE(each.questions.empty()) << each.title;
    Estate forward;
    send_in_pieces(forward, each.commands);
    check(each, forward, "in order");
    forward.restart();
    check(each, forward, "after a restart");

    Estate backward;
    send_in_pieces(backward, {each.commands.rbegin(), each.commands.rend()});
    send_in_pieces(backward, each.commands);
    check(each, backward, "reversed and doubled");

    Estate copy;
    send_in_pieces(copy, forward.export_lines());
    check(each, copy, "after an export");
  }
}

INSTANTIATE_TEST_SUITE_P(Cases, CaseFile, ::testing::ValuesIn(case_files()),
                         [](const auto& file) { return file.param.stem().string(); });

}  // namespace
}  // namespace steward::testing
