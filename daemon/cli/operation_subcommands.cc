#include "daemon/cli/operation_subcommands.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "daemon/cli/manual.h"
#include "daemon/cli/output.h"
#include "daemon/cli/runners.h"
#include "daemon/upkeep/backup.h"
#include "daemon/upkeep/doctor.h"
#include "daemon/upkeep/integrity.h"

namespace steward {

namespace embedded {
std::string_view first_config();
std::string_view first_policies();
}  // namespace embedded

namespace {

void report(const Invocation& invocation, const Json& json, const std::string& text) {
  print(invocation.json ? to_json_text(json) + '\n' : text);
}

int run_init(const Invocation& invocation) {
  constexpr std::string_view kSystemState = "state: /var/lib/steward";
  const Path folder = invocation.parameter("folder").value_or(".");
  const Path file = invocation.config_file.empty() ? folder / "steward.yaml" : Path(invocation.config_file);
  const Path policies = file.parent_path() / "policies/small-files.yaml";
  for (const Path& each : {file, policies}) {
    if (std::filesystem::exists(each)) throw Error(each.string() + " exists already, and nothing was written");
  }
  const std::string state = invocation.state.empty() ? "state" : std::filesystem::absolute(invocation.state).string();
  std::string text(embedded::first_config());
  text.replace(text.find(kSystemState), kSystemState.size(), "state: " + to_json_text(state));
  make_folders(policies.parent_path());
  write_file(std::filesystem::absolute(policies), embedded::first_policies());
  write_file(std::filesystem::absolute(file), text);
  report(invocation, {{"config", file.string()}, {"policies", policies.string()}},
         fmt::format("Wrote {0} and {1}. Edit them, and then:\n  steward doctor --config {0}\n"
                     "  steward serve --config {0}\n",
                     file.string(), policies.string()));
  return 0;
}

int run_doctor(const Invocation& invocation) {
  Json checks = Json::array();
  std::string text;
  bool is_well = true;
  for (const Checkup& each : examine(invocation.config())) {
    const bool is_ok = each.problem.empty();
    is_well &= is_ok;
    checks.push_back({{"subject", each.subject}, {"ok", is_ok}, {"problem", each.problem}, {"remedy", each.remedy}});
    text += fmt::format("{:<5} {}\n", is_ok ? "ok" : "FAIL", printable(each.subject));
    if (!is_ok) text += fmt::format("        {}\n        To do: {}.\n", printable(each.problem), each.remedy);
  }
  report(invocation, {{"ok", is_well}, {"checks", checks}}, text);
  return is_well ? 0 : 1;
}

int report_size(const Invocation& invocation, const BackupSize& size, std::string_view outcome) {
  report(invocation, {{"files", size.files}, {"bytes", size.bytes}},
         fmt::format("{} files, {}: {}\n", size.files, format_bytes(size.bytes), outcome));
  return 0;
}

int run_backup(const Invocation& invocation) {
  const Path folder = invocation.parameters.at("folder");
  return report_size(invocation, back_up(invocation.config().state, folder), "copied and verified.");
}

int run_restore(const Invocation& invocation) {
  const Path folder = invocation.parameters.at("folder");
  return report_size(invocation, restore(folder, invocation.config().state),
                     "restored. The kill switch is on; read 'steward plan', and then 'steward resume'.");
}

int run_verify(const Invocation& invocation) {
  const std::optional<std::string> backup = invocation.parameter("backup");
  const std::vector<std::string> damage = backup ? damage_in_backup(*backup) : damage_in(invocation.config().state);
  report(invocation, {{"ok", damage.empty()}, {"damage", damage}},
         damage.empty() ? "No damage was found.\n" : fmt::format("{}\n", fmt::join(damage, "\n")));
  return damage.empty() ? 0 : 1;
}

void print_standby(const Json& reply) {
  if (!reply.value("configured", false)) return print("No standby is configured.\n");
  const std::string state = reply.value("acts", false) ? "this daemon acts" : reply.value("reason", "");
  print(fmt::format("{}: {}.\n", printable(reply.value("name", "")), state));
}

int run_manual(const Invocation& invocation) {
  report(invocation, {{"manual", manual_page()}}, manual_page());
  return 0;
}

}  // namespace

std::vector<Subcommand> operation_subcommands() {
  return {
      {"init", "Write a commented configuration", {{"folder", "Where; the current one by default"}}, {}, run_init},
      {"doctor", "Try each connection and permission, and say what to do", {}, {}, run_doctor},
      {"backup", "Copy the state, even while it is in use", {{"folder", "A new folder", true}}, {}, run_backup},
      {"restore", "Verify a backup, and make a state of it", {{"folder", "The backup", true}}, {}, run_restore},
      {"verify", "Look for damage in the state", {{"backup", "Or in this backup"}}, {}, run_verify},
      {"standby", "Show whether this daemon acts or stands by", {}, {}, query("standby", print_standby)},
      {"manual", "Print the man page", {}, {}, run_manual},
  };
}

}  // namespace steward
