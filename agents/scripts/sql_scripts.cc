// Makes a task of each SQL script in a folder. The store works out their lineage.

#include <fcntl.h>
#include <fmt/format.h>

#include "agents/kit/pass.h"
#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "protocol/byte_source.h"
#include "sql/lineage.h"

namespace steward {
namespace {

namespace fs = std::filesystem;

bool is_script(const Path& file) {
  const std::string extension = to_lower(file.extension().string());
  return extension == ".sql" || extension == ".hql" || extension == ".ddl";
}

// Links to folders are not followed, since they may form a ring.
void find_scripts(Pass& pass, const Path& folder, std::vector<Path>& files) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::error_code ignored;
    if (entry->path().filename().string().starts_with('.')) continue;
    if (entry->is_directory(ignored)) {
      if (!entry->is_symlink(ignored)) find_scripts(pass, entry->path(), files);
    } else if (is_script(entry->path())) {
      files.push_back(entry->path());
    }
  }
  if (error) pass.problem(fmt::format("{}: {}", folder.string(), error.message()));
}

std::string read_script(const Path& file) {
  if (std::error_code ignored; !fs::is_regular_file(file, ignored)) throw Error(file.string() + ": it is no file");
  const std::unique_ptr<ByteSource> source = decoded_source(file_source(open_file(file, O_RDONLY), file.string()));
  std::string text;
  for (auto chunk = source->read(true); chunk && !chunk->empty(); chunk = source->read(true)) {
    text += *chunk;
    if (text.size() <= sql::kMaxScriptBytes) continue;
    throw Error(
        fmt::format("{}: it is larger than the limit of {}", file.string(), format_bytes(sql::kMaxScriptBytes)));
  }
  if (!source->damage().empty()) throw Error(fmt::format("{}: {}", file.string(), source->damage()));
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

std::map<std::string, std::string> parse_variables(std::string_view list) {
  std::map<std::string, std::string> variables;
  while (!list.empty()) {
    const std::string_view pair = list.substr(0, list.find(','));
    const std::size_t equals = pair.find('=');
    if (equals == std::string_view::npos) throw Error("'variables' takes NAME=VALUE,...", Error::Kind::usage);
    variables[std::string(trim(pair.substr(0, equals)))] = pair.substr(equals + 1);
    list.remove_prefix(std::min(pair.size() + 1, list.size()));
  }
  return variables;
}

// A name that is not UTF-8 must still differ from its neighbours.
std::string task_name(const Path& path) {
  const std::string name = path.string();
  return parse_string(json_string(name)) == name
             ? name
             : fmt::format("{}-{:08x}", *parse_string(json_string(name)), digest(name) >> 32U);
}

void list_script(Pass& pass, const Path& file, const Path& name, sql::LineageOptions reading) {
  const std::string script = read_script(file);
  if (!pass.option("dialect")) {
    reading.dialect = to_lower(file.extension().string()) == ".hql" ? sql::Dialect::hive : sql::guess_dialect(script);
  }
  for (const sql::Doubt& doubt : sql::trace_lineage(script, reading).doubts) {
    if (!doubt.only_columns)
      pass.warn(fmt::format("{}:{}:{}: {}", file.string(), doubt.line, doubt.column, doubt.cause));
  }
  Command task{.type = EntityType::task, .id = {pass.ns(), task_name(name)}};
  // A script of another folder has the short name already.
  const auto is_other_script = [&](const std::string& other) {
    std::error_code ignored;
    return other != file.string() && fs::exists(other, ignored);
  };
  if (std::ranges::any_of(pass.listed_elsewhere(task), is_other_script)) task.id.name = task_name(file);
  task.set_attr("script", json_string(file.string()));
  task.set_attr("sql", json_string(script));
  task.set_attr("sql_dialect", json_string(sql::name_of(reading.dialect)));
  // These are set to null too, since a scan with other options is another source to the kit.
  task.set_attr("sql_namespace", pass.option("namespace") ? json_string(pass.ns()) : "null");
  task.set_attr("sql_schema", reading.default_schema.empty() ? "null" : json_string(reading.default_schema));
  task.set_attr("sql_variables", reading.variables.empty() ? "null" : to_json_text(reading.variables));
  pass.list(std::move(task), file.string());
}

void scan_scripts(Pass& pass) {
  const sql::LineageOptions reading{sql::parse_dialect(pass.option("dialect").value_or("ansi")),
                                    pass.option("schema").value_or(""), nullptr,
                                    parse_variables(pass.option("variables").value_or(""))};
  const Path target = pass.target();
  std::error_code error;
  const bool is_folder = fs::is_directory(target, error);
  if (error) throw Error(fmt::format("{}: {}", target.string(), error.message()));
  std::vector<Path> files;
  if (is_folder) {
    find_scripts(pass, target, files);
  } else {
    files.push_back(target);
  }
  if (files.empty()) pass.warn(target.string() + ": it holds no SQL scripts");
  std::ranges::sort(files);
  const auto name_of = [&](const Path& file) { return is_folder ? file.lexically_relative(target) : file.filename(); };
  std::map<Path, int> namesakes;
  for (const Path& file : files) ++namesakes[name_of(file).replace_extension()];
  for (const Path& file : files) {
    pass.progress(&file - files.data(), files.size(), "scripts");
    const Path bare = name_of(file).replace_extension();
    try {
      list_script(pass, file, namesakes[bare] > 1 ? name_of(file) : bare, reading);
    } catch (const Error& unreadable) {
      pass.problem(unreadable.what(), file.string());
    }
  }
}

}  // namespace

const AgentKind& scripts_agent() {
  static const AgentKind kind{"sql",
                              "A folder of SQL scripts, or one script",
                              AgentKind::Target::path_or_uri,
                              {{"dialect", "The SQL dialect; guessed for each script by default"},
                               {"schema", "The schema of tables that the SQL does not qualify"},
                               {"variables", "NAME=VALUE,... for ${NAME} and {{ NAME }}"}},
                              scan_scripts};
  return kind;
}

}  // namespace steward
