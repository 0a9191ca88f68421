// Makes a run of each Spark event log that is new or has changed.

#include <fmt/format.h>

#include "agents/kit/s3_options.h"
#include "agents/spark/logs.h"
#include "agents/spark/patterns.h"
#include "agents/spark/report.h"
#include "base/error.h"
#include "base/text.h"

namespace steward {
namespace spark {
namespace {

// A log's bookmark is a digest of its files' names, sizes and times, and then what was wrong with it, if anything.
constexpr std::string_view kLogPrefix = "log ";

std::optional<Duration> duration_option(const Pass& pass, const std::string& name) {
  const std::optional<std::string> text = pass.option(name);
  if (!text) return std::nullopt;
  if (const std::optional<Duration> duration = parse_duration(*text)) return duration;
  throw Error(fmt::format("'{}' takes a duration such as 7d, not '{}'", name, printable(*text, 80)),
              Error::Kind::usage);
}

std::string version_of(const Log& log, bool is_silent) {
  std::string text = fmt::format("{} {}", log.is_in_progress, log.is_in_progress && is_silent);
  for (const FileEntry& part : log.parts) {
    text += fmt::format("\n{} {} {}", part.name(), part.bytes, to_micros(part.modified));
  }
  return fmt::format("{:016x}", digest(text));
}

bool is_named_like_a_log(const Log& log) {
  static const RE2 form(R"((application_|app-|local-|spark-|events_).*|.*\.(zstd|lz4|lzf|snappy|inprogress))");
  return RE2::FullMatch(log.parts.front().name(), form);
}

class Scanner {
 public:
  explicit Scanner(Pass& pass)
      : pass_(pass),
        files_(s3_settings(pass)),
        naming_{pass.ns(), pass.option("jdbc_url").value_or(""), pass.option("topic_servers").value_or("")},
        abandoned_after_(duration_option(pass, "abandoned_after")) {
    duration_option(pass, "horizon");
    if (!naming_.jdbc_url.empty() && naming_.jdbc_table("t", "").ref.ns == "jdbc") {
      throw Error("'jdbc_url' takes a URL such as jdbc:postgresql://host:5432/database", Error::Kind::usage);
    }
  }

  void scan() {
    std::optional<FileEntry> target;
    std::vector<Log> logs;
    pass_.retrying([&] {
      target = files_.find(pass_.target());
      if (!target) throw Error(pass_.shown_target() + ": there is no such file or folder", Error::Kind::not_found);
      logs = find_logs(files_, *target);
    });
    is_one_log_ = !target->is_folder || (logs.size() == 1 && logs.front().location == target->location);
    if (logs.empty()) pass_.warn(pass_.shown_target() + ": it holds no event logs");
    total_ = logs.size();
    std::set<std::string> keys;
    for (const Log& log : logs) {
      const std::string& key = *keys.insert(std::string(kLogPrefix) + log.location).first;
      try {
        scan_log(log, key);
      } catch (const Error& error) {
        if (error.kind() == Error::Kind::unavailable) throw;
        // Spark renames a log when its application ends, and the next pass will find it.
        if (error.kind() != Error::Kind::not_found) pass_.problem(error.what());
      }
      ++done_;
    }
    for (const std::string& key : pass_.bookmark_keys(std::string(kLogPrefix))) {
      if (!keys.contains(key)) pass_.set_bookmark(key, "");
    }
    if (!is_one_log_ && has_met_a_log_) pass_.observes("runs", pass_.ns());
  }

 private:
  // A damaged log fails one pass. Reading it again would not mend it, so later passes only warn.
  void scan_log(const Log& log, const std::string& key) {
    const bool is_silent = abandoned_after_ && pass_.now() - log.modified > *abandoned_after_;
    const std::string version = version_of(log, is_silent);
    if (const std::string known = pass_.bookmark(key).value_or(""); known.starts_with(version)) {
      has_met_a_log_ |= known == version;
      if (known != version) pass_.warn(known.substr(version.size()));
      return;
    }
    Application application;
    Reading reading;
    pass_.retrying([&] {
      application = {.naming = naming_};
      reading = read_log(files_, log, application, [&] { pass_.progress(done_, total_, "logs"); });
    });
    const bool has_started = application.started && !application.id.empty();
    if (has_started) report(pass_, application, is_silent && !application.ended);
    const std::string fault = fault_of(log, reading, has_started, application.ended.has_value());
    has_met_a_log_ |= fault.empty();
    if (!fault.empty() && (reading.has_events || is_one_log_ || is_named_like_a_log(log))) {
      pass_.problem(fault);
    } else if (!fault.empty()) {
      pass_.warn(fault);
    }
    pass_.set_bookmark(key, version + fault);
  }

  static std::string fault_of(const Log& log, const Reading& reading, bool has_started, bool has_ended) {
    if (log.is_in_progress && reading.damage.empty()) return {};
    if (!reading.has_events && !reading.is_packing_damaged) {
      return log.location + ": it is not a Spark event log";
    }
    if (!reading.damage.empty()) return reading.damage;
    if (!has_started) return log.location + ": it does not say when which application started";
    return has_ended ? ""
                     : log.location + ": it ends before its application does, though it is not marked as in progress";
  }

  Pass& pass_;
  FileSystem files_;
  Naming naming_;
  std::optional<Duration> abandoned_after_;
  bool is_one_log_ = false;
  bool has_met_a_log_ = false;  // A folder of other files shows nothing about runs.
  std::size_t done_ = 0;
  std::size_t total_ = 0;
};

void scan_logs(Pass& pass) {
  Scanner(pass).scan();
}

}  // namespace
}  // namespace spark

const AgentKind& spark_logs_agent() {
  static const AgentKind kind{
      "spark-logs", "A folder of Spark event logs, or one log", AgentKind::Target::path_or_uri,
      with_s3_options({{"jdbc_url", "The database of JDBC tables, where a Spark log does not name it"},
                       {"topic_servers", "HOST:PORT of the Kafka cluster, where a Spark log does not name it"},
                       {"abandoned_after", "An unfinished Spark log that is unchanged for this long is an aborted run"},
                       {"horizon", "Spark logs this much older than the newest give no run; 400d by default"}}),
      spark::scan_logs};
  return kind;
}

}  // namespace steward
