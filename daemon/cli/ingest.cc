#include "daemon/cli/ingest.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/json.h"
#include "base/progress.h"
#include "base/text.h"
#include "daemon/cli/output.h"
#include "daemon/cli/sink.h"
#include "protocol/message_reader.h"

namespace steward {
namespace {

// A file that cannot be read costs only itself. Gives the cause if so.
std::optional<std::string> send_file(const Path& file, Sink& sink) {
  std::optional<MessageReader> reader;
  for (std::size_t count = 0;; ++count) {
    std::optional<Message> message;
    try {
      if (!reader) reader.emplace(MessageReader::open(file));
      message = reader->next();
    } catch (const Error& error) {
      return error.what();
    }
    if (!message) return std::nullopt;
    if (count % 1024 == 0) tell_progress(message->place);
    sink.send(std::move(*message));
    if (!reader->ready()) sink.flush();
  }
}

int report(const Invocation& invocation, const Totals& totals, const std::vector<std::string>& problems) {
  for (const std::string& problem : problems) print_note(printable(problem));
  if (totals.rejected > 0 && invocation.parameter("to") != "kafka") {
    print_note("Refused messages are kept; see 'steward rejected'.");
  }
  if (totals.dropped_facets > 0) {
    print_note(fmt::format("{} oversized or malformed facets were dropped; their events' edges are kept.",
                           totals.dropped_facets));
  }
  if (totals.beyond_horizon > 0) {
    print_note(
        fmt::format("{} runs, accesses or hops are older than the horizon or their window, and were not recorded.",
                    totals.beyond_horizon));
  }
  const Json document{{"accepted", totals.accepted},
                      {"rejected", totals.rejected},
                      {"dropped_facets", totals.dropped_facets},
                      {"beyond_horizon", totals.beyond_horizon},
                      {"problems", problems}};
  const std::string for_people = fmt::format("{} accepted, {} rejected", totals.accepted, totals.rejected);
  print((invocation.json ? to_json_text(document) : for_people) + '\n');
  return totals.rejected == 0 && problems.empty() ? 0 : 1;
}

}  // namespace

int run_ingest(const Invocation& invocation) {
  const std::unique_ptr<Sink> sink = open_sink(invocation);
  std::vector<std::string> problems;
  for (const std::string& file : invocation.files) {
    if (std::optional<std::string> problem = send_file(file, *sink)) problems.push_back(std::move(*problem));
  }
  return report(invocation, sink->finish(), problems);
}

}  // namespace steward
