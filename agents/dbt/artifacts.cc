#include "agents/dbt/artifacts.h"

#include <fmt/format.h>

#include "agents/kit/s3_options.h"
#include "base/error.h"
#include "base/text.h"
#include "protocol/byte_source.h"
#include "sql/lineage.h"

namespace steward::dbt {
namespace {

constexpr std::uint64_t kMostArtifactBytes = std::uint64_t{1} << 30U;
constexpr std::size_t kMostHeaderBytes = std::size_t{64} << 10U;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

std::string parent_of(const std::string& location) {
  return location.substr(0, location.rfind('/'));
}

// Python writes these numbers, which JSON lacks, for a `.inf` or `.nan` in a project's YAML. Each becomes a blank text
// of the same length, so that an error's column stays true.
void blank_non_finite_numbers(std::string& json) {
  bool is_in_text = false;
  for (std::size_t at = 0; at < json.size(); ++at) {
    if (json[at] == '"') is_in_text = !is_in_text;
    if (is_in_text) {
      if (json[at] == '\\') ++at;
      continue;
    }
    for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
      if (json[at] != word.front() || json.compare(at, word.size(), word) != 0) continue;
      json.replace(at, word.size(), '"' + std::string(word.size() - 2, ' ') + '"');
      at += word.size() - 1;
    }
  }
}

}  // namespace

Artifacts::Artifacts(Pass& pass) : pass_(pass), files_(s3_settings(pass)) {
  const std::string target = pass.target().substr(0, pass.target().find_last_not_of('/') + 1);
  const std::optional<FileEntry> entry = find(target);
  if (!entry) throw Error(fmt::format("{}: there is no such file or folder", pass.shown_target()));
  if (entry->is_folder && find(target + "/dbt_project.yml")) project_folder_ = target;
  if (!entry->is_folder) {
    manifest_ = target;
  } else {
    const std::string folder = target_path();
    manifest_ = (folder.starts_with('/') ? folder : target + '/' + folder) + "/manifest.json";
    if (!find(manifest_)) manifest_ = target + "/manifest.json";
    if (!find(manifest_)) {
      throw Error(fmt::format("{}: there is no manifest.json here or in {}/; run 'dbt compile' first",
                              pass.shown_target(), folder));
    }
  }
  const std::string above = parent_of(parent_of(manifest_));
  // On S3 the keys may not reach above the target.
  const bool is_local = target.starts_with('/');
  if (project_folder_.empty() && is_local && find(above + "/dbt_project.yml")) project_folder_ = above;
}

// The file may hold Jinja that is not YAML, so only this one line of it is read.
std::string Artifacts::target_path() {
  constexpr std::string_view kKey = "\ntarget-path:";
  const std::string settings =
      project_folder_.empty() ? "" : '\n' + text_of(project_folder_ + "/dbt_project.yml", sql::kMaxScriptBytes);
  const std::size_t key = settings.find(kKey);
  if (key == std::string::npos) return "target";
  const std::size_t start = key + kKey.size();
  std::string path = settings.substr(start, settings.find_first_of("#\r\n", start) - start);
  std::erase_if(path, [](char letter) { return letter == '"' || letter == '\''; });
  return trim(path).empty() || path.find("{{") != std::string::npos ? "target" : std::string(trim(path));
}

std::optional<FileEntry> Artifacts::find(const std::string& location) {
  std::optional<FileEntry> entry;
  pass_.retrying([&] { entry = files_.find(location); });
  return entry;
}

std::optional<std::string> Artifacts::beside_manifest(const std::string& name) {
  const std::string location = parent_of(manifest_) + '/' + name;
  return find(location) ? std::optional(location) : std::nullopt;
}

std::string Artifacts::text_of(const std::string& location, std::uint64_t most_bytes) {
  std::string bytes;
  pass_.retrying([&] { bytes = files_.read(location, most_bytes); });
  if (!needs_decoding(std::string_view(bytes).substr(0, 4))) return bytes;
  const std::unique_ptr<ByteSource> source = decoded_source(memory_source(bytes));
  std::string text;
  for (auto chunk = source->read(true); chunk && !chunk->empty(); chunk = source->read(true)) {
    text += *chunk;
    if (text.size() > most_bytes) {
      throw Error(fmt::format("{}: it is larger than the limit of {}", location, format_bytes(most_bytes)));
    }
  }
  if (!source->damage().empty()) throw Error(fmt::format("{}: {}", location, source->damage()));
  return text;
}

void Artifacts::read(const std::string& location, const std::function<void(std::string_view)>& parse) {
  std::string text = text_of(location, kMostArtifactBytes);
  blank_non_finite_numbers(text);
  try {
    parse(text);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", location, error.what()));
  }
}

std::optional<FileEntry> Artifacts::source_of(const Node& node) {
  if (project_folder_.empty() || node.file.empty()) return std::nullopt;
  const auto packaged = find(fmt::format("{}/dbt_packages/{}/{}", project_folder_, node.package, node.file));
  return packaged ? packaged : find(project_folder_ + '/' + node.file);
}

std::string Artifacts::compiled_sql(const Node& node) {
  const std::optional<FileEntry> source = source_of(node);
  if (!source) return {};
  const auto compiled = find(fmt::format("{}/compiled/{}/{}", parent_of(manifest_), node.package, node.file));
  const bool is_usable = compiled && !compiled->is_folder && compiled->modified >= source->modified &&
                         compiled->bytes <= sql::kMaxScriptBytes;
  try {
    if (is_usable) return text_of(compiled->location, sql::kMaxScriptBytes);
  } catch (const Error& error) {
    pass_.warn(error.what());
  }
  return {};
}

std::string Artifacts::start_of_seed(const Node& seed) {
  const std::optional<FileEntry> source = source_of(seed);
  if (!source) return {};
  std::string start(kMostHeaderBytes, '\0');
  try {
    pass_.retrying([&] { start.resize(files_.open(source->location)->read_at(0, start)); });
  } catch (const Error& error) {
    pass_.warn(error.what());
    return {};
  }
  return start.starts_with(kByteOrderMark) ? start.substr(kByteOrderMark.size()) : start;
}

}  // namespace steward::dbt
