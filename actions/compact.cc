#include "actions/compact.h"

#include <fmt/format.h>

#include "actions/location.h"
#include "base/json.h"
#include "base/text.h"
#include "base/yaml.h"
#include "models/tables/small_files.h"
#include "storage/compaction.h"

namespace steward {
namespace {

CompactionJob job_of(const std::string& id, const std::string& intent) {
  const Json paths = parse_json(intent);
  return {id, paths.at("table").get<std::string>(), paths.at("root").get<std::string>()};
}

std::string describe(std::string_view verb, const CompactionReport& report) {
  std::string text = fmt::format("{} {} files ({}) into {}", verb, report.files_before,
                                 format_bytes(report.bytes_before), report.files_after);
  if (!report.skipped.empty()) text += fmt::format("; left alone: {}", report.skipped.front());
  if (report.skipped.size() > 1) text += fmt::format(", and {} more", report.skipped.size() - 1);
  return text;
}

class Compact : public Action {
 public:
  explicit Compact(const Yaml& with) {
    with.read({
        {"quiet_for", [&](const Yaml& value) { options_.quiet_for = value.duration(); }},
        {"target_file_bytes", [&](const Yaml& value) { options_.target_file_bytes = value.bytes(); }},
    });
  }

  Preview preview(const Occasion& occasion) const override {
    const GovernedFolder place = locate(occasion);
    if (!place.refusal.empty()) return {place.refusal};
    const CompactionReport report =
        preview_compaction({"preview", place.folder, place.root}, options_for(occasion), occasion.clock);
    if (!report.refusal.empty()) return {report.refusal};
    return {.summary = describe("merge", report), .fingerprint = report.fingerprint, .intent = intent_of(place)};
  }

  Outcome perform(const Occasion& occasion, const std::string& id, const std::string& intent) const override {
    if (intent_of(locate(occasion)) != intent) return {"its location has moved since the plan was made"};
    const CompactionReport report = compact(job_of(id, intent), options_for(occasion), occasion.clock);
    if (!report.refusal.empty()) return {report.refusal};
    const Json result{{"partitions", report.partitions},
                      {"rows", report.rows},
                      {"files_before", report.files_before},
                      {"files_after", report.files_after},
                      {"bytes_before", report.bytes_before},
                      {"bytes_after", report.bytes_after},
                      {"skipped", report.skipped}};
    return {.summary = describe("merged", report), .result = to_json_text(result)};
  }

 private:
  static GovernedFolder locate(const Occasion& occasion) {
    return locate_in_roots(occasion.snapshot.attributes(occasion.finding.subject).text("location"), occasion.roots);
  }

  static std::string intent_of(const GovernedFolder& place) {
    return to_json_text({{"table", place.folder.string()}, {"root", place.root.string()}});
  }

  CompactionOptions options_for(const Occasion& occasion) const {
    CompactionOptions options = options_;
    options.small_file_bytes = occasion.settings.small_file_bytes;
    return options;
  }

  CompactionOptions options_;
};

}  // namespace

ActionKind compact_action() {
  return {
      .name = "compact",
      .only_for = kSmallFiles,
      .configure = [](const Yaml& with) -> std::shared_ptr<const Action> { return std::make_shared<Compact>(with); },
      .roll_back = [](const std::string& id, const std::string& intent) { roll_back_compaction(job_of(id, intent)); },
      .release = [](const std::string& id, const std::string& intent) { discard_originals(job_of(id, intent)); },
  };
}

}  // namespace steward
