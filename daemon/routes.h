#pragma once

#include "daemon/call.h"

// The handlers of the routes that api.cc lists; openapi.yaml describes each.
namespace steward::routes {

// intake_routes.cc
HttpResponse post_commands(const Call& call);
HttpResponse post_lineage(const Call& call);
HttpResponse post_lineage_batch(const Call& call);
HttpResponse post_messages(const Call& call);
HttpResponse get_rejected(const Call& call);
HttpResponse replay_rejected(const Call& call);
HttpResponse drop_rejected(const Call& call);
HttpResponse get_gaps(const Call& call);
HttpResponse acknowledge_gap(const Call& call);

// graph_routes.cc
HttpResponse get_lineage(const Call& call);
HttpResponse get_paths(const Call& call);
HttpResponse get_graph(const Call& call);

// entity_routes.cc
HttpResponse get_entities(const Call& call);
HttpResponse get_entity(const Call& call);
HttpResponse get_export(const Call& call);

// finding_routes.cc
HttpResponse get_findings(const Call& call);
HttpResponse get_finding_history(const Call& call);
HttpResponse acknowledge_finding(const Call& call);
HttpResponse mute_finding(const Call& call);
HttpResponse reopen_finding(const Call& call);

// review_routes.cc
HttpResponse get_lifecycle(const Call& call);
HttpResponse get_nights(const Call& call);
HttpResponse get_night(const Call& call);
HttpResponse get_explanation(const Call& call);
HttpResponse get_runs(const Call& call);
HttpResponse get_report(const Call& call);

// sandbox_routes.cc
HttpResponse post_test_run(const Call& call);
HttpResponse get_backtest(const Call& call);
HttpResponse get_forecast(const Call& call);
HttpResponse get_capacity(const Call& call);
HttpResponse get_optimum(const Call& call);

// governance_routes.cc
HttpResponse get_grades(const Call& call);
HttpResponse get_plan(const Call& call);
HttpResponse get_actions(const Call& call);
HttpResponse post_apply(const Call& call);
HttpResponse post_approve(const Call& call);
HttpResponse post_undo(const Call& call);
HttpResponse post_veto(const Call& call);
HttpResponse post_halt(const Call& call);
HttpResponse post_resume(const Call& call);
HttpResponse post_hold(const Call& call);
HttpResponse lift_hold(const Call& call);

// creation_routes.cc
HttpResponse create_table(const Call& call);
HttpResponse create_database(const Call& call);

// agent_routes.cc
HttpResponse get_agents(const Call& call);
HttpResponse get_quality(const Call& call);

// engine_routes.cc
HttpResponse post_query(const Call& call);
HttpResponse post_load(const Call& call);
HttpResponse post_cancel(const Call& call);
HttpResponse get_spark_sql(const Call& call);

// task_routes.cc
HttpResponse get_tasks(const Call& call);
HttpResponse reload_tasks(const Call& call);
HttpResponse get_task_slots(const Call& call);
HttpResponse get_task_log(const Call& call);
HttpResponse run_task(const Call& call);
HttpResponse retry_task(const Call& call);
HttpResponse backfill_tasks(const Call& call);
HttpResponse cancel_slots(const Call& call);
HttpResponse follow_slots(const Call& call);

// overlay_routes.cc
HttpResponse get_task_changes(const Call& call);
HttpResponse change_task(const Call& call);
HttpResponse undo_task_change(const Call& call);
HttpResponse resume_task(const Call& call);

// catalog/search_routes.cc
HttpResponse get_search(const Call& call);
HttpResponse post_visit(const Call& call);
HttpResponse get_visits(const Call& call);
HttpResponse get_changes(const Call& call);
HttpResponse get_types(const Call& call);

// catalog/about_route.cc
HttpResponse get_about(const Call& call);

// catalog/explore_route.cc
HttpResponse get_exploration(const Call& call);

// catalog/knowledge_routes.cc
HttpResponse post_description(const Call& call);
HttpResponse post_owner(const Call& call);
HttpResponse post_tag(const Call& call);
HttpResponse link_term(const Call& call);
HttpResponse add_to_collection(const Call& call);
HttpResponse post_favourite(const Call& call);
HttpResponse define_term(const Call& call);
HttpResponse define_collection(const Call& call);
HttpResponse post_question(const Call& call);
HttpResponse post_answer(const Call& call);
HttpResponse get_history(const Call& call);

// catalog/profile_routes.cc
HttpResponse post_profile(const Call& call);
HttpResponse get_related(const Call& call);
HttpResponse get_clusters(const Call& call);
HttpResponse get_personal(const Call& call);

// chain/chain_routes.cc
HttpResponse get_streams(const Call& call);
HttpResponse get_trace(const Call& call);
HttpResponse get_chain_health(const Call& call);

// tool_routes.cc
HttpResponse post_sql_lineage(const Call& call);
HttpResponse get_check(const Call& call);
HttpResponse post_scan(const Call& call);

// ui_routes.cc
HttpResponse get_ui(const Call& call);
HttpResponse get_openapi(const Call& call);
HttpResponse get_status(const Call& call);

// security/security_routes.cc
HttpResponse post_sign_in(const Call& call);
HttpResponse post_sign_out(const Call& call);
HttpResponse get_tokens(const Call& call);
HttpResponse create_token(const Call& call);
HttpResponse revoke_tokens(const Call& call);
HttpResponse get_audit(const Call& call);

// health_routes.cc
HttpResponse get_health(const Call& call);
HttpResponse get_readiness(const Call& call);
HttpResponse get_metrics(const Call& call);
HttpResponse get_standby(const Call& call);
HttpResponse get_settings(const Call& call);

}  // namespace steward::routes
