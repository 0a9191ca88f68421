#include <fmt/format.h>

#include "base/json.h"
#include "base/text.h"
#include "daemon/routes.h"
#include "daemon/security/access.h"
#include "daemon/security/audit_log.h"
#include "daemon/security/tokens.h"

namespace steward::routes {
namespace {

constexpr Days kSignInLife{30};
constexpr std::int64_t kRecordsByDefault = 100;
constexpr std::size_t kLongestName = 100;

Json json_of(const Tokens::Issued& token) {
  return {{"user", token.bearer.user},
          {"role", name_of(token.bearer.role)},
          {"expires", token.expires == kForever ? Json() : Json(format_time(token.expires))}};
}

Json issue(const Call& call, const Tokens::Issued& terms) {
  const std::string& user = terms.bearer.user;
  if (user.empty() || printable(user, kLongestName) != user) {
    throw Error(fmt::format("a token's user is a name of 1 to {} printable letters", kLongestName), Error::Kind::usage);
  }
  Json json = json_of(terms);
  json["token"] = call.instance.tokens().issue(terms);
  return json;
}

HttpResponse revoke(const Call& call, const std::string& user) {
  return {.body = to_json_text({{"user", user}, {"revoked", call.instance.tokens().revoke(user)}})};
}

// What the policies did by themselves is in the journal.
void add_steps(Journal& journal, Time since, std::vector<AuditLog::Record>& records) {
  for (const Step& step : journal.all()) {
    const bool was_begun = step.state == StepState::done || step.state == StepState::failed ||
                           step.state == StepState::undone || step.state == StepState::running;
    if (!was_begun || step.updated < since) continue;
    const Json parameters{{"id", step.id}, {"subject", step.subject.ref.name}, {"state", name_of(step.state)}};
    records.push_back({step.updated, step.policy, "policy", step.action, to_json_text(parameters)});
  }
}

}  // namespace

HttpResponse post_sign_in(const Call& call) {
  const std::string address = call.instance.address();
  if (address.empty()) throw Error("no daemon serves this state; start one with 'steward serve'");
  const std::optional<std::size_t> role = call.choice("role", {"reader", "operator"});
  const Time expires = call.until("until", system_now()).value_or(system_now() + kSignInLife);
  Json json = issue(call, {{call.by(), role == 0U ? TokenRole::reader : TokenRole::operator_role}, expires});
  // A browser sends no part after the # anywhere.
  json["url"] = fmt::format("{}://{}/#/sign-in?token={}", call.instance.config()->tls ? "https" : "http", address,
                            json["token"].get<std::string>());
  return {.body = to_json_text(json)};
}

HttpResponse post_sign_out(const Call& call) {
  if (!call.bearer) {
    return call.request.from_unix_socket ? revoke(call, call.by()) : error_response(403, "you are not signed in");
  }
  const std::int64_t revoked = call.instance.tokens().revoke_one(token_in(call.request));
  return {.body = to_json_text({{"user", call.bearer->user}, {"revoked", revoked}})};
}

HttpResponse get_tokens(const Call& call) {
  Json tokens = Json::array();
  for (const Tokens::Issued& each : call.instance.tokens().valid_at(system_now())) tokens.push_back(json_of(each));
  return {.body = to_json_text(tokens)};
}

HttpResponse create_token(const Call& call) {
  const std::optional<std::size_t> role = call.choice("role", {kRoles.begin(), kRoles.end()});
  if (!role) throw Error("a token needs a role: reader, agent or operator", Error::Kind::usage);
  const Time expires = call.until("until", system_now()).value_or(kForever);
  return {.body = to_json_text(issue(call, {{call.required("user"), static_cast<TokenRole>(*role)}, expires}))};
}

HttpResponse revoke_tokens(const Call& call) {
  return revoke(call, call.required("user"));
}

HttpResponse get_audit(const Call& call) {
  const Time since = call.time("since").value_or(kNever);
  const std::int64_t most = call.count("limit").value_or(kRecordsByDefault);
  std::vector<AuditLog::Record> records = call.instance.audit_log().latest(since, most);
  add_steps(call.instance.journal(), since, records);
  std::ranges::sort(records, std::greater{}, &AuditLog::Record::time);
  records.resize(std::min(records.size(), static_cast<std::size_t>(most)));
  Json list = Json::array();
  for (const AuditLog::Record& record : records) {
    list.push_back({{"time", format_time(record.time)},
                    {"who", record.who},
                    {"proof", record.proof},
                    {"operation", record.operation},
                    {"parameters", parse_json(record.parameters)},
                    {"status", record.status == 0 ? Json() : Json(record.status)}});
  }
  return {.body = to_json_text(list)};
}

}  // namespace steward::routes
