#include "daemon/cli/cli.h"

#include <fmt/format.h>
#include <unistd.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "base/error.h"
#include "base/progress.h"
#include "base/text.h"
#include "daemon/cli/invocation.h"
#include "daemon/cli/manual.h"
#include "daemon/cli/output.h"
#include "daemon/version.h"

namespace steward {
namespace {

constexpr int kFailed = 1;
constexpr int kWrongUsage = 2;

void set_once(Invocation& invocation, const std::string& name, const std::string& value) {
  const auto [entry, is_new] = invocation.parameters.emplace(name, value);
  if (is_new || entry->second == value) return;
  throw Error(fmt::format("give either {} or {}, not both", entry->second, value), Error::Kind::usage);
}

// "--from-type" sets the parameter "from_type".
std::string parameter_name(std::string spelling) {
  spelling.erase(0, spelling.find_first_not_of('-'));
  std::ranges::replace(spelling, '-', '_');
  return spelling;
}

void add_common_options(CLI::App& app, Invocation& invocation) {
  const std::string group = "Common options";
  const auto set_now = [&](const std::string& text) {
    if (!parse_time(text)) throw CLI::ValidationError("--now", "must be RFC 3339, such as 2026-03-01T00:00:00Z");
    invocation.parameters["now"] = text;
  };
  app.add_option("--state", invocation.state, "The state folder; made if absent")->type_name("DIR")->group(group);
  app.add_option("--config", invocation.config_file, "The configuration")->type_name("FILE")->group(group);
  app.add_flag_callback("--json", [&] { invocation.json = true; }, "One JSON document on stdout")->group(group);
  app.add_option_function<std::string>("--now", set_now, "Judge as of this time")->type_name("TIME")->group(group);
}

CLI::App* add_subcommand(CLI::App& root, const Subcommand& subcommand, Invocation& invocation) {
  const std::size_t space = subcommand.name.find(' ');
  CLI::App* parent = space == std::string::npos ? &root : root.get_subcommand(subcommand.name.substr(0, space));
  CLI::App* app = parent->add_subcommand(subcommand.name.substr(space + 1), subcommand.help);
  app->require_subcommand(0, 1)->footer(examples_of(subcommand.name));
  for (const Argument& argument : subcommand.arguments) {
    const auto set = [&invocation, name = parameter_name(argument.spelling)](const std::string& value) {
      invocation.parameters[name] = value;
    };
    app->add_option(argument.spelling, argument.help)->type_name("TEXT")->each(set)->required(argument.required);
  }
  for (const Switch& each : subcommand.switches) {
    app->add_flag_callback(each.spelling, [&] { set_once(invocation, each.parameter, each.value); }, each.help);
  }
  if (subcommand.takes_files) app->add_option("files", invocation.files, "The files; - is stdin")->required();
  add_common_options(*app, invocation);
  return app;
}

void refuse_unknown_subcommand(const std::vector<const char*>& arguments) {
  if (arguments.size() < 2 || *arguments[1] == '-') return;
  std::vector<std::string_view> names;
  for (const Subcommand& subcommand : subcommands()) {
    if (subcommand.name.find(' ') == std::string::npos) names.emplace_back(subcommand.name);
  }
  if (std::ranges::find(names, arguments[1]) != names.end()) return;
  throw Error(fmt::format("unknown command '{}'; {}", printable(arguments[1], 80), suggest(arguments[1], names)),
              Error::Kind::usage);
}

// Takes the words of the text out of the arguments.
std::string take_text(const CLI::App& app, std::vector<const char*>& arguments) {
  std::vector<std::string> words;
  std::vector<const char*> rest(arguments.begin(), arguments.begin() + 2);
  bool options_have_ended = false;
  for (std::size_t at = 2; at < arguments.size(); ++at) {
    const std::string word = arguments[at];
    const bool may_be_option = !options_have_ended && (word.starts_with("--") || word == "-h");
    const CLI::Option* option = may_be_option ? app.get_option_no_throw(word.substr(0, word.find('='))) : nullptr;
    if (may_be_option && word == "--") {
      options_have_ended = true;
    } else if (option == nullptr) {
      words.push_back(word);
    } else {
      rest.push_back(arguments[at]);
      const bool value_follows = option->get_expected_min() > 0 && word.find('=') == std::string::npos;
      if (value_follows && at + 1 < arguments.size()) rest.push_back(arguments[++at]);
    }
  }
  arguments = std::move(rest);
  return fmt::format("{}", fmt::join(words, " "));
}

std::string from_environment(const char* name) {
  const char* value = ::secure_getenv(name);
  return value == nullptr ? "" : value;
}

int run_with_progress(const Subcommand& subcommand, const Invocation& invocation) {
  const ProgressLine progress(subcommand.name);
  const bool has_no_end = subcommand.name == "serve" || subcommand.name == "agent";
  const auto is_stdin = [](const auto& parameter) { return parameter.second == "-"; };
  const bool reads_stdin =
      std::ranges::count(invocation.files, "-") > 0 || std::ranges::any_of(invocation.parameters, is_stdin);
  if (has_no_end || (reads_stdin && ::isatty(STDIN_FILENO) != 0)) end_progress();
  return subcommand.run(invocation);
}

int parse_and_run(std::vector<const char*> arguments, Invocation& invocation) {
  CLI::App root("Steward learns what every job reads and writes, finds waste, and fixes it under your policies.",
                "steward");
  root.set_version_flag("--version", "steward " + version());
  root.require_subcommand(0, 1)->footer(examples_of(""));
  add_common_options(root, invocation);
  std::vector<std::pair<CLI::App*, const Subcommand*>> apps;
  for (const Subcommand& each : subcommands()) apps.emplace_back(add_subcommand(root, each, invocation), &each);

  refuse_unknown_subcommand(arguments);
  for (const auto& [app, subcommand] : apps) {
    if (!subcommand->takes_any_text || arguments.size() < 2 || subcommand->name != arguments[1]) continue;
    invocation.parameters["text"] = take_text(*app, arguments);
  }
  try {
    root.parse(static_cast<int>(arguments.size()), arguments.data());
  } catch (const CLI::Success& request) {
    return root.exit(request);
  } catch (const CLI::ParseError& problem) {
    throw Error(fmt::format("{}; see --help", problem.what()), Error::Kind::usage);
  }
  // A nested subcommand is listed after its parent.
  std::ranges::reverse(apps);
  for (const auto& [app, subcommand] : apps) {
    if (app->parsed() && subcommand->run) return run_with_progress(*subcommand, invocation);
  }
  print_note(root.help());
  return kWrongUsage;
}

}  // namespace

int run_cli(const std::vector<const char*>& arguments) {
  configure_log(LogLevel::warning, LogFormat::text);
  Invocation invocation{.config_file = from_environment("STEWARD_CONFIG"), .state = from_environment("STEWARD_STATE")};
  try {
    return parse_and_run(arguments, invocation);
  } catch (const OutputClosed&) {
    return kFailed;
  } catch (const std::exception& problem) {
    print_note(fmt::format("steward: {}", problem.what()));
    const auto* error = dynamic_cast<const Error*>(&problem);
    return error != nullptr && error->kind() == Error::Kind::usage ? kWrongUsage : kFailed;
  }
}

}  // namespace steward
