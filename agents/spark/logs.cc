#include "agents/spark/logs.h"

#include <fmt/format.h>

#include <algorithm>

#include "agents/spark/codecs.h"
#include "agents/spark/patterns.h"
#include "base/text.h"

namespace steward::spark {
namespace {

using Parts = std::multimap<std::int64_t, FileEntry>;

// A compacted part stands for itself and all before it, which Spark may have yet to delete.
void choose_parts(const Parts& parts, Log& log) {
  std::int64_t last = 0;
  for (const auto& [index, part] : parts) {
    if (contains(part.name(), ".compact")) {
      log.parts.clear();
      log.is_compacted = true;
      log.lacks_parts = false;
    } else if (index == last) {
      continue;
    } else if (index != last + 1) {
      log.lacks_parts = true;
    }
    log.parts.push_back(part);
    log.modified = std::max(log.modified, part.modified);
    last = index;
  }
}

// Cuts one file's text into lines for the reader.
class Lines {
 public:
  Lines(const std::string& location, EventReader& reader, Reading& reading)
      : location_(location), reader_(reader), reading_(reading) {}

  void add(std::string_view text) {
    for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
      if (held_.empty() && !is_too_long_) {
        take(text.substr(0, end), text.size() - end);
      } else {
        hold(text.substr(0, end));
        take_held();
      }
      text.remove_prefix(end + 1);
    }
    hold(text);
  }

  // While Spark writes, the last line may be incomplete.
  void finish(bool may_be_cut) {
    may_be_cut_ = may_be_cut;
    take_held();
  }

  // So that a large file of another kind is not read to its end.
  bool is_hopeless() const { return !reading_.has_events && (number_ > 10 || is_too_long_); }

 private:
  void hold(std::string_view text) {
    is_too_long_ = is_too_long_ || held_.size() + text.size() > kMostEventBytes;
    if (!is_too_long_) held_ += text;
  }

  void take_held() {
    take(held_, held_.capacity() - held_.size());
    held_.clear();
    is_too_long_ = false;
  }

  void take(std::string_view line, std::size_t spare) {
    if (++number_ == 1 && line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    if (trim(line).empty()) return;
    const std::optional<std::string> fault =
        is_too_long_ ? "it is longer than the limit of " + format_bytes(kMostEventBytes) : reader_.read(line, spare);
    if (!fault) {
      reading_.has_events = true;
    } else if (reading_.damage.empty() && !may_be_cut_) {
      reading_.damage = fmt::format("{}:{}: the line is left out, since {}", location_, number_, *fault);
    }
  }

  const std::string& location_;
  EventReader& reader_;
  Reading& reading_;
  std::string held_;
  std::int64_t number_ = 0;
  bool is_too_long_ = false;
  bool may_be_cut_ = false;
};

}  // namespace

std::vector<Log> find_logs(FileSystem& files, const FileEntry& target) {
  static const RE2 part_name(R"(events_(\d{1,9})_.*)");
  std::map<std::string, Log> logs;
  std::map<std::string, Parts> rolling;
  for (const FileEntry& file : target.is_folder ? files.list(target.location, true) : std::vector{target}) {
    const std::string_view below = std::string_view(file.location).substr(target.location.size() - 1);
    if (file.is_folder || contains(below, "/.") || file.name().starts_with('_')) continue;
    const std::string folder = file.location.substr(0, file.location.rfind('/'));
    const bool is_in_progress = contains(file.name(), ".inprogress");
    if (std::int64_t index = 0; RE2::FullMatch(file.name(), part_name, &index)) {
      rolling[folder].emplace(index, file);
    } else if (file.name().starts_with("appstatus_")) {
      logs[folder].is_in_progress = is_in_progress;
    } else {
      logs[file.location] = {.parts = {file}, .is_in_progress = is_in_progress, .modified = file.modified};
    }
  }
  for (const auto& [folder, parts] : rolling) choose_parts(parts, logs[folder]);
  std::vector<Log> found;
  found.reserve(logs.size());
  for (auto& [location, log] : logs) {
    log.location = location;
    if (!log.parts.empty()) found.push_back(std::move(log));
  }
  std::ranges::sort(found, std::greater(), [](const Log& log) { return std::tie(log.modified, log.location); });
  return found;
}

Reading read_log(FileSystem& files, const Log& log, Application& application,
                 const std::function<void()>& on_progress) {
  Reading reading;
  if (log.lacks_parts) reading.damage = log.location + ": some of the log's numbered parts are missing";
  EventReader reader(application);
  for (const FileEntry& part : log.parts) {
    const std::unique_ptr<ByteSource> source = log_source(files.open(part));
    Lines lines(part.location, reader, reading);
    for (auto text = source->read(true); text && !text->empty() && !lines.is_hopeless(); text = source->read(true)) {
      lines.add(*text);
      on_progress();
    }
    const bool is_last = &part == &log.parts.back();
    const bool may_be_cut = is_last && (log.is_in_progress || application.ended);
    const std::string damage = source->damage();
    if (reading.damage.empty() && !damage.empty() && !(may_be_cut && damage == kCutShort)) {
      reading.is_packing_damaged = true;
      reading.damage = fmt::format("{}: {}", part.location, damage);
    }
    lines.finish(may_be_cut);
  }
  application.is_partial = log.is_compacted || !reading.damage.empty();
  application.activity.finish(application.ended.has_value());
  return reading;
}

}  // namespace steward::spark
