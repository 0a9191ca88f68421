#include "lineage/summary.h"

#include <simdjson.h>

#include <array>
#include <bit>

#include "base/text.h"
#include "lineage/codec.h"

namespace steward {
namespace {

template <class Record>
struct Figure {
  std::string_view key;
  double Record::* member;
};

// Their order is stored, so a new one goes at the end.
constexpr auto kRunFigures = std::to_array<Figure<RunMetrics>>({
    {"cpu_seconds", &RunMetrics::cpu_seconds},
    {"task_seconds", &RunMetrics::task_seconds},
    {"core_seconds", &RunMetrics::core_seconds},
    {"executor_seconds", &RunMetrics::executor_seconds},
    {"executors_peak", &RunMetrics::executors_peak},
    {"memory_requested_mb", &RunMetrics::memory_requested_mb},
    {"memory_peak_mb", &RunMetrics::memory_peak_mb},
    {"memory_mb_seconds", &RunMetrics::memory_mb_seconds},
    {"spill_bytes", &RunMetrics::spill_bytes},
    {"memory_spill_bytes", &RunMetrics::memory_spill_bytes},
    {"input_bytes", &RunMetrics::input_bytes},
    {"files_written", &RunMetrics::files_written},
    {"bytes_written", &RunMetrics::bytes_written},
});

constexpr auto kStageFigures = std::to_array<Figure<Stage>>({
    {"id", &Stage::id},
    {"tasks", &Stage::tasks},
    {"total_seconds", &Stage::total_seconds},
    {"median_seconds", &Stage::median_seconds},
    {"max_seconds", &Stage::max_seconds},
    {"largest_task_seconds", &Stage::largest_task_seconds},
    {"total_records", &Stage::total_records},
    {"median_records", &Stage::median_records},
    {"max_records", &Stage::max_records},
    {"input_bytes", &Stage::input_bytes},
    {"shuffle_read_bytes", &Stage::shuffle_read_bytes},
    {"spill_bytes", &Stage::spill_bytes},
});

constexpr double kThousandths = 1000;
constexpr double kLargestFigure = 1e16;
constexpr std::uint64_t kHasStages = 1;
constexpr std::uint64_t kOutOfMemory = 2;
constexpr std::size_t kLongestBatch = 256;

// A mask of the figures that are known, then each in thousandths.
void write_figures(const auto& record, const auto& figures, std::string& out) {
  std::uint64_t mask = 0;
  for (std::size_t i = 0; i < figures.size(); ++i) mask |= std::uint64_t{is_known(record.*figures[i].member)} << i;
  append_varint(out, mask);
  for (const auto& figure : figures) {
    const double value = record.*figure.member;
    if (is_known(value)) append_varint(out, static_cast<std::uint64_t>(std::round(value * kThousandths)));
  }
}

void read_figures(std::string_view& bytes, const auto& figures, auto& record) {
  for (std::uint64_t mask = take_varint(bytes); mask != 0; mask &= mask - 1) {
    record.*figures.at(std::countr_zero(mask)).member = static_cast<double>(take_varint(bytes)) / kThousandths;
  }
}

double plausible(double figure) {
  return figure >= 0 && figure <= kLargestFigure ? figure : kUnknown;
}

simdjson::dom::array list_in(const Field* field) {
  thread_local simdjson::dom::parser parser;
  simdjson::dom::array list;
  if (field != nullptr && parser.parse(field->value).get(list) == simdjson::SUCCESS) return list;
  return parser.parse(std::string("[]")).get_array().value();
}

Stage read_stage(simdjson::dom::object object, std::size_t position) {
  Stage stage{.id = static_cast<double>(position)};
  bool is_split = false;
  for (const auto& [key, value] : object) {
    const auto* figure = std::ranges::find(kStageFigures, key, &Figure<Stage>::key);
    if (figure != kStageFigures.end() && value.is_number()) stage.*figure->member = plausible(value.get_double());
    if (key == "skew_split") is_split = value.is_bool() && value.get_bool().value();
  }
  // Spark has dealt with that skew, and what is left of it is no finding.
  if (is_split) stage.max_records = kUnknown;
  return stage;
}

// Any setting of the models can single out only stages that these measures rank high.
std::vector<Stage> outstanding(const std::vector<Stage>& stages) {
  const auto unevenness = [](const Stage& stage) {
    const double seconds = known_or(stage.largest_task_seconds, stage.max_seconds);
    const bool is_uneven = stage.max_records > 1.3 * stage.median_records && seconds > 1.3 * stage.median_seconds;
    return is_uneven ? seconds - stage.median_seconds : 0;
  };
  const auto fineness = [](const Stage& stage) {
    return stage.tasks >= 500 && stage.median_seconds < 5 ? stage.tasks : 0;
  };
  const auto coarseness = [](const Stage& stage) { return stage.median_seconds >= 60 ? stage.median_seconds : 0; };
  const auto spill = [](const Stage& stage) { return known_or(stage.spill_bytes, 0); };
  std::vector<Stage> kept;
  std::vector<bool> taken(stages.size());
  for (const auto measure : {+unevenness, +unevenness, +unevenness, +fineness, +coarseness, +spill}) {
    std::optional<std::size_t> best;
    for (std::size_t i = 0; i < stages.size(); ++i) {
      if (!taken[i] && measure(stages[i]) > (best ? measure(stages[*best]) : 0)) best = i;
    }
    if (!best) continue;
    taken[*best] = true;
    kept.push_back(stages[*best]);
  }
  return kept;
}

bool tells_of_memory(const Attributes& attributes) {
  const std::string error =
      to_lower(attributes.text("error").value_or("") + attributes.text("application_error").value_or(""));
  constexpr std::array<std::string_view, 5> kSigns{"outofmemory", "out of memory", "oomkilled", "memory limit",
                                                   "exit code 137"};
  return std::ranges::any_of(kSigns, [&](std::string_view sign) { return error.find(sign) != std::string::npos; });
}

std::string encode_metrics(const Attributes& attributes) {
  RunMetrics metrics;
  bool any_figure = false;
  for (const auto& [key, member] : kRunFigures) {
    metrics.*member = plausible(attributes.number(key).value_or(kUnknown));
    any_figure = any_figure || is_known(metrics.*member);
  }
  std::vector<Stage> stages;
  if (const Field* field = attributes.find("stages")) {
    for (const simdjson::dom::element item : list_in(field)) {
      if (item.is_object()) stages.push_back(read_stage(item.get_object(), stages.size()));
    }
  }
  const std::uint64_t flags = (stages.empty() ? 0 : kHasStages) | (tells_of_memory(attributes) ? kOutOfMemory : 0);
  std::string bytes;
  if (!any_figure && flags == 0) return bytes;
  append_varint(bytes, flags);
  write_figures(metrics, kRunFigures, bytes);
  if (!stages.empty()) {
    for (const Stage& stage : outstanding(stages)) write_figures(stage, kStageFigures, bytes);
  }
  return bytes;
}

RunState state_of(const Attributes& attributes) {
  const std::string state = attributes.text("state").value_or("");
  if (state == "success") return RunState::success;
  if (state == "failed") return RunState::failed;
  if (state == "running") return RunState::running;
  if (state == "skipped" || state == "upstream_failed") return RunState::skipped;
  if (is_end_state(state)) return RunState::cancelled;
  return RunState::unknown;
}

std::string partitions_of(const Attributes& attributes) {
  if (const std::optional<std::string> one = attributes.text("partitions")) return *one + '\n';
  std::string lines;
  const Field* field = attributes.find("partitions");
  if (field == nullptr) return lines;
  for (const simdjson::dom::element item : list_in(field)) {
    if (!item.is_string()) return {};  // Then it counts for every partition.
    lines.append(item.get_string().value()).push_back('\n');
  }
  return lines;
}

std::string batch_of(const Attributes& attributes) {
  const Field* field = attributes.find("batch");
  if (field == nullptr || field->value.size() > kLongestBatch) return {};
  return attributes.number("batch") ? field->value : attributes.text("batch").value_or("");
}

}  // namespace

RunMetrics Run::metrics() const {
  RunMetrics metrics;
  std::string_view bytes = encoded_metrics;
  if (bytes.empty()) return metrics;
  const std::uint64_t flags = take_varint(bytes);
  metrics.has_stages = (flags & kHasStages) != 0;
  metrics.out_of_memory = (flags & kOutOfMemory) != 0;
  read_figures(bytes, kRunFigures, metrics);
  while (!bytes.empty()) read_figures(bytes, kStageFigures, metrics.stages.emplace_back());
  return metrics;
}

std::string summarize(EntityType type, const Event& event, NodeId subject) {
  if (subject == kNoNode) return {};
  const Attributes attributes = event.attributes();
  const Time reported = event.seen.last;
  if (type == EntityType::access) {
    const std::string partitions = partitions_of(attributes);
    if (partitions.empty()) return {};
    return encode_summary({subject, false, reported, reported, reported, reported, {}, 0, {}, partitions});
  }
  const auto time = [&](std::string_view key) { return attributes.time(key).value_or(kNever); };
  const double tries = std::clamp(attributes.number("tries").value_or(0), 0.0, 1e6);
  return encode_summary({subject, true, reported, time("scheduled"), time("started"), time("ended"),
                         state_of(attributes), static_cast<std::uint32_t>(tries), batch_of(attributes),
                         encode_metrics(attributes)});
}

}  // namespace steward
