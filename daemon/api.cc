#include "daemon/api.h"

#include <fmt/format.h>

#include <array>

#include "base/text.h"
#include "daemon/engine_host.h"
#include "daemon/paging.h"
#include "daemon/routes.h"
#include "daemon/security/access.h"
#include "daemon/security/audited.h"

namespace steward {
namespace {

struct Route {
  std::string_view method;
  std::string_view path;
  Reach reach;
  HttpResponse (*handler)(const Call&);
  bool is_list = false;  // It can be had in pages.
};

constexpr bool kList = true;

constexpr auto kRoutes = std::to_array<Route>({
    {"GET", "/healthz", Reach::anyone, routes::get_health},
    {"GET", "/readyz", Reach::anyone, routes::get_readiness},
    {"GET", "/metrics", Reach::readers, routes::get_metrics},
    {"POST", "/api/v1/commands", Reach::agents, routes::post_commands},
    {"POST", "/api/v1/lineage", Reach::agents, routes::post_lineage},
    {"POST", "/api/v1/lineage/batch", Reach::agents, routes::post_lineage_batch},
    {"GET", "/api/v1/lineage", Reach::readers, routes::get_lineage},
    {"GET", "/api/v1/paths", Reach::readers, routes::get_paths},
    {"GET", "/api/v1/graph", Reach::readers, routes::get_graph},
    {"GET", "/api/v1/entities", Reach::readers, routes::get_entities, kList},
    {"GET", "/api/v1/entity", Reach::readers, routes::get_entity},
    {"GET", "/api/v1/export", Reach::readers, routes::get_export},
    {"GET", "/api/v1/findings", Reach::readers, routes::get_findings, kList},
    {"GET", "/api/v1/findings/history", Reach::readers, routes::get_finding_history, kList},
    {"GET", "/api/v1/explain", Reach::readers, routes::get_explanation},
    {"GET", "/api/v1/report", Reach::readers, routes::get_report},
    {"GET", "/api/v1/nights", Reach::readers, routes::get_nights, kList},
    {"GET", "/api/v1/night", Reach::readers, routes::get_night},
    {"GET", "/api/v1/sandbox/backtest", Reach::readers, routes::get_backtest},
    {"GET", "/api/v1/sandbox/forecast", Reach::readers, routes::get_forecast},
    {"GET", "/api/v1/sandbox/capacity", Reach::readers, routes::get_capacity},
    {"GET", "/api/v1/sandbox/optimize", Reach::readers, routes::get_optimum},
    {"POST", "/api/v1/sandbox/run", Reach::readers, routes::post_test_run},
    {"GET", "/api/v1/lifecycle", Reach::readers, routes::get_lifecycle, kList},
    {"GET", "/api/v1/grades", Reach::readers, routes::get_grades, kList},
    {"GET", "/api/v1/plan", Reach::readers, routes::get_plan, kList},
    {"GET", "/api/v1/actions", Reach::readers, routes::get_actions, kList},
    {"GET", "/api/v1/agents", Reach::readers, routes::get_agents, kList},
    {"GET", "/api/v1/quality", Reach::readers, routes::get_quality, kList},
    {"GET", "/api/v1/standby", Reach::readers, routes::get_standby},
    {"GET", "/api/v1/gaps", Reach::readers, routes::get_gaps, kList},
    {"GET", "/api/v1/tasks", Reach::readers, routes::get_tasks, kList},
    {"GET", "/api/v1/tasks/slots", Reach::readers, routes::get_task_slots, kList},
    {"GET", "/api/v1/tasks/log", Reach::operators, routes::get_task_log},
    {"GET", "/api/v1/tasks/changes", Reach::operators, routes::get_task_changes, kList},
    {"POST", "/api/v1/tasks/reload", Reach::operators, routes::reload_tasks},
    {"POST", "/api/v1/tasks/run", Reach::operators, routes::run_task},
    {"POST", "/api/v1/tasks/retry", Reach::operators, routes::retry_task},
    {"POST", "/api/v1/tasks/backfill", Reach::operators, routes::backfill_tasks},
    {"POST", "/api/v1/tasks/cancel", Reach::operators, routes::cancel_slots},
    {"POST", "/api/v1/tasks/follow", Reach::operators, routes::follow_slots},
    {"POST", "/api/v1/tasks/change", Reach::operators, routes::change_task},
    {"POST", "/api/v1/tasks/undo", Reach::operators, routes::undo_task_change},
    {"POST", "/api/v1/tasks/resume", Reach::operators, routes::resume_task},
    {"POST", "/api/v1/messages", Reach::state_socket, routes::post_messages},
    {"GET", "/api/v1/rejected", Reach::operators, routes::get_rejected, kList},
    {"POST", "/api/v1/rejected/replay", Reach::operators, routes::replay_rejected},
    {"POST", "/api/v1/rejected/drop", Reach::operators, routes::drop_rejected},
    {"POST", "/api/v1/gaps/acknowledge", Reach::operators, routes::acknowledge_gap},
    {"POST", "/api/v1/findings/acknowledge", Reach::operators, routes::acknowledge_finding},
    {"POST", "/api/v1/findings/mute", Reach::operators, routes::mute_finding},
    {"POST", "/api/v1/findings/reopen", Reach::operators, routes::reopen_finding},
    {"POST", "/api/v1/apply", Reach::operators, routes::post_apply},
    {"POST", "/api/v1/approve", Reach::operators, routes::post_approve},
    {"POST", "/api/v1/undo", Reach::operators, routes::post_undo},
    {"POST", "/api/v1/veto", Reach::operators, routes::post_veto},
    {"POST", "/api/v1/hold", Reach::operators, routes::post_hold},
    {"POST", "/api/v1/hold/lift", Reach::operators, routes::lift_hold},
    {"POST", "/api/v1/create/table", Reach::operators, routes::create_table},
    {"POST", "/api/v1/create/database", Reach::operators, routes::create_database},
    {"POST", "/api/v1/query", Reach::state_socket, routes::post_query},
    {"POST", "/api/v1/load", Reach::state_socket, routes::post_load},
    {"POST", "/api/v1/cancel", Reach::state_socket, routes::post_cancel},
    {"GET", "/api/v1/spark-sql", Reach::state_socket, routes::get_spark_sql},
    {"GET", "/api/v1/settings", Reach::state_socket, routes::get_settings},
    {"GET", "/api/v1/openapi.json", Reach::anyone, routes::get_openapi},
    {"GET", "/api/v1/status", Reach::readers, routes::get_status},
    {"GET", "/api/v1/search", Reach::readers, routes::get_search},
    {"GET", "/api/v1/about", Reach::readers, routes::get_about},
    {"GET", "/api/v1/explore", Reach::readers, routes::get_exploration},
    {"GET", "/api/v1/streams", Reach::readers, routes::get_streams, kList},
    {"GET", "/api/v1/trace", Reach::readers, routes::get_trace},
    {"GET", "/api/v1/health", Reach::readers, routes::get_chain_health},
    {"GET", "/api/v1/runs", Reach::readers, routes::get_runs, kList},
    {"GET", "/api/v1/history", Reach::readers, routes::get_history, kList},
    {"GET", "/api/v1/related", Reach::readers, routes::get_related},
    {"GET", "/api/v1/clusters", Reach::readers, routes::get_clusters, kList},
    {"GET", "/api/v1/personal", Reach::readers, routes::get_personal, kList},
    {"GET", "/api/v1/types", Reach::readers, routes::get_types, kList},
    {"GET", "/api/v1/changes", Reach::readers, routes::get_changes},
    {"GET", "/api/v1/visits", Reach::readers, routes::get_visits, kList},
    {"POST", "/api/v1/visits", Reach::readers, routes::post_visit},
    {"POST", "/api/v1/describe", Reach::editors, routes::post_description},
    {"POST", "/api/v1/owner", Reach::editors, routes::post_owner},
    {"POST", "/api/v1/tag", Reach::editors, routes::post_tag},
    {"POST", "/api/v1/favourite", Reach::readers, routes::post_favourite},
    {"POST", "/api/v1/glossary/define", Reach::editors, routes::define_term},
    {"POST", "/api/v1/glossary/link", Reach::editors, routes::link_term},
    {"POST", "/api/v1/collection/define", Reach::editors, routes::define_collection},
    {"POST", "/api/v1/collection/add", Reach::editors, routes::add_to_collection},
    {"POST", "/api/v1/ask", Reach::editors, routes::post_question},
    {"POST", "/api/v1/answer", Reach::editors, routes::post_answer},
    {"POST", "/api/v1/sql-lineage", Reach::readers, routes::post_sql_lineage},
    {"POST", "/api/v1/profile", Reach::operators, routes::post_profile},
    {"POST", "/api/v1/halt", Reach::operators, routes::post_halt},
    {"POST", "/api/v1/resume", Reach::operators, routes::post_resume},
    {"GET", "/api/v1/check", Reach::operators, routes::get_check},
    {"POST", "/api/v1/sign-out", Reach::readers, routes::post_sign_out},
    {"POST", "/api/v1/sign-in", Reach::state_socket, routes::post_sign_in},
    {"GET", "/api/v1/tokens", Reach::operators, routes::get_tokens, kList},
    {"POST", "/api/v1/tokens/create", Reach::state_socket, routes::create_token},
    {"POST", "/api/v1/tokens/revoke", Reach::operators, routes::revoke_tokens},
    {"GET", "/api/v1/audit", Reach::operators, routes::get_audit, kList},
    {"POST", "/api/v1/scan", Reach::state_socket, routes::post_scan},
    {"GET", "/", Reach::anyone, routes::get_ui},
    {"GET", "/ui/app.js", Reach::anyone, routes::get_ui},
    {"GET", "/ui/app.css", Reach::anyone, routes::get_ui},
    {"GET", "/ui/icon.svg", Reach::anyone, routes::get_ui},
    {"GET", "/ui/licences.txt", Reach::anyone, routes::get_ui},
});

bool shows_the_record(const Route& route) {
  return route.method == "GET" && route.reach == Reach::readers && route.path.starts_with("/api/");
}

// The engine's agent records each statement with its user.
Auditing auditing_of(const Route& route) {
  constexpr std::array kUnaudited{routes::post_query,       routes::post_cancel, routes::follow_slots,
                                  routes::post_sql_lineage, routes::post_visit,  routes::post_test_run};
  if (route.method == "GET" || std::ranges::count(kUnaudited, route.handler) > 0) return Auditing::none;
  return route.reach == Reach::agents || route.handler == routes::post_messages ? Auditing::hourly : Auditing::each;
}

}  // namespace

HttpResponse Api::route(const HttpRequest& request) {
  std::vector<std::string_view> methods;
  for (const Route& route : kRoutes) {
    if (route.path != request.path) continue;
    methods.push_back(route.method);
    if (route.method != request.method) continue;
    Admission admission = admit(request, route.reach, instance_.tokens(), instance_.config()->requires_tokens());
    const Call call{request, instance_, governor_, std::move(admission.bearer)};
    if (admission.refusal && call.bearer) record_refusal(call, admission.refusal->status);
    if (admission.refusal) return std::move(*admission.refusal);
    if (shows_the_record(route)) instance_.engine().flush_reads();
    const std::optional<Page> page = route.is_list ? Page::of(call) : std::nullopt;
    return audited(call, auditing_of(route),
                   [&] { return page ? page->cut(call, route.handler(call)) : route.handler(call); });
  }
  if (methods.empty()) return error_response(404, fmt::format("there is no route {}", printable(request.path, 200)));
  HttpResponse refusal = error_response(405, fmt::format("{} takes {}", request.path, fmt::join(methods, " or ")));
  refusal.headers["Allow"] = fmt::format("{}", fmt::join(methods, ", "));
  return refusal;
}

HttpResponse Api::handle(const HttpRequest& request) {
  HttpResponse response;
  try {
    response = route(request);
  } catch (const Error& error) {
    response = error_response(status_of(error.kind()), error.what());
  }
  instance_.metrics().count_request(response.status);
  return response;
}

}  // namespace steward
