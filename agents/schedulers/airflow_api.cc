#include "agents/schedulers/airflow_api.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include "base/error.h"
#include "base/json.h"

namespace steward::schedulers {
namespace {

constexpr int kPageSize = 100;  // Airflow's default cap.

bool is_refusal(const HttpReply& reply) {
  return reply.status == 401 || reply.status == 403;
}

// A token that has expired gets 401, and one signed with an earlier key 403.
bool needs_token(const HttpReply& reply) {
  return reply.status == 401 || (reply.status == 403 && RE2::PartialMatch(reply.body, "(?i)token|jwt|authenticated"));
}

}  // namespace

AirflowApi::AirflowApi(Pass& pass) : pass_(pass), base_(base_url(pass)), prefix_("/api/v2") {
  RE2::Replace(&base_, "/(api/v[12]|home)$", "");
  const std::optional<std::string> user = pass.option("user");
  const std::optional<std::string> token = pass.option("token");
  if (pass.option("password") && !user) throw Error("'password' needs 'user'", Error::Kind::usage);
  const std::string bearer = token ? "Bearer " + *token : "";
  const std::string what = "Airflow's version";

  authorization_ = bearer;
  const HttpReply as_3 = send("/version", what);
  if (take_version(as_3)) return;

  prefix_ = "/api/v1";
  if (user && !token) authorization_ = basic_authorization(pass, *user, pass.option("password").value_or(""));
  const HttpReply as_2 = send("/version", what);
  if (take_version(as_2)) return;

  // Airflow tells anyone its version, but a gateway in front of it may not.
  if (is_refusal(as_3)) {
    prefix_ = "/api/v2";
    authorization_ = bearer;
  }
  if ((is_refusal(as_3) || is_refusal(as_2)) && take_version(send_signed_in("/version", what))) return;
  throw Error(
      fmt::format("{}: no Airflow gave its version there: /api/v2/version answered with status {}, and "
                  "/api/v1/version with {}",
                  pass.shown_target(), as_3.status, as_2.status));
}

bool AirflowApi::take_version(const HttpReply& reply) {
  const std::string version = text_at(Json::parse(reply.body, nullptr, false), "version");
  return reply.ok() && RE2::PartialMatch(version, R"(^(\d+)\.(\d+))", &version_.first, &version_.second);
}

HttpReply AirflowApi::send(const std::string& path, const std::string& what) {
  HttpCall call{.url = base_ + prefix_ + path, .headers = {{"Accept", "application/json"}}};
  if (!authorization_.empty()) call.headers["Authorization"] = authorization_;
  return call_with_retries(pass_, call, what);
}

// Without a user it asks for the token that an Airflow with sign-in turned off gives to all.
bool AirflowApi::fetch_token() {
  const std::optional<std::string> user = pass_.option("user");
  if (prefix_ != "/api/v2" || (!user && pass_.option("token"))) return false;
  HttpCall call{.url = base_ + "/auth/token"};
  if (user) {
    call.method = "POST";
    call.headers["Content-Type"] = "application/json";
    call.body = to_json_text({{"username", *user}, {"password", pass_.option("password").value_or("")}});
  }
  const std::string what = fmt::format("signing in to {}", pass_.shown_target());
  const HttpReply reply = call_with_retries(pass_, call, what);
  if (!user && !reply.ok()) return false;
  const std::string token = required_text(object_of(reply, what), "access_token", what);
  pass_.add_secret(token);
  authorization_ = "Bearer " + token;
  return true;
}

HttpReply AirflowApi::send_signed_in(const std::string& path, const std::string& what) {
  if (!refusal_.empty()) throw Error(refusal_, Error::Kind::unavailable);
  HttpReply reply = send(path, what);
  try {
    if (needs_token(reply) && fetch_token()) reply = send(path, what);
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::unavailable) refusal_ = error.what();
    throw;
  }
  if (reply.status != 401) return reply;
  const std::string_view remedy = prefix_ == "/api/v1" && pass_.option("user")
                                      ? "check 'user' and 'password', and that [api] auth_backends has basic_auth"
                                      : "give a valid 'user' and 'password', or 'token'";
  refusal_ = fmt::format("{}: {} answered with status 401; {}", what, pass_.shown_target(), remedy);
  throw Error(refusal_);
}

Json AirflowApi::get(const std::string& path, const std::string& what) {
  const HttpReply reply = send_signed_in(path, what);
  if (reply.status != 403) return object_of(reply, what);
  throw Error(
      fmt::format("{}: {} answered with status 403; give the 'user' and 'password' of one with the role Viewer{}", what,
                  pass_.shown_target(), is_3() ? "" : ", and add basic_auth to [api] auth_backends"));
}

Json AirflowApi::find(const std::string& path, const std::string& what) {
  const HttpReply reply = send_signed_in(path, what);
  return reply.status == 404 || reply.status == 403 ? Json() : object_of(reply, what);
}

bool AirflowApi::lacks(const std::string& path, const std::string& what) {
  return send_signed_in(path, what).status == 404;
}

std::vector<Json> AirflowApi::list(const std::string& path, const std::string& items_key,
                                   std::vector<std::string> identity, const std::string& what) {
  const auto fetch = [&](std::size_t offset) {
    return get(fmt::format("{}limit={}&offset={}", path, kPageSize, offset), what);
  };
  return read_pages(pass_, {what, items_key, "total_entries", std::move(identity), fetch});
}

}  // namespace steward::schedulers
