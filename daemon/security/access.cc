#include "daemon/security/access.h"

#include <fmt/format.h>

#include "base/text.h"

namespace steward {
namespace {

std::string header(const HttpRequest& request, const std::string& name) {
  const auto found = request.headers.find(name);
  return found == request.headers.end() ? "" : found->second;
}

// Any site can point a name of its own at this machine, and would then pass for steward's page.
bool is_address(std::string_view host) {
  const std::string name = to_lower(host.substr(0, host.rfind(':')));
  return host.starts_with('[') || name == "localhost" || name.find_first_not_of("0123456789.") == std::string::npos;
}

// Browsers name the page's origin on a POST, and say where any other request comes from.
bool is_from_a_strange_page(const HttpRequest& request) {
  const std::string host = header(request, "host");
  const std::string origin = header(request, "origin");
  const bool is_own_origin = origin.empty() || origin == "http://" + host || origin == "https://" + host;
  return !is_address(host) || !is_own_origin || header(request, "sec-fetch-site").ends_with("-site");
}

std::optional<Bearer> bearer_of(const HttpRequest& request, Tokens& tokens) {
  const std::string token = token_in(request);
  return token.empty() ? std::nullopt : tokens.bearer_of(token, system_now());
}

std::optional<HttpResponse> judge_bearer(const Bearer& bearer, Reach reach) {
  const TokenRole enough = reach == Reach::agents ? TokenRole::agent : TokenRole::reader;
  if (bearer.role == TokenRole::operator_role || (reach <= Reach::agents && bearer.role == enough)) return std::nullopt;
  return error_response(403, fmt::format("a token of the role '{}' may not do this", name_of(bearer.role)));
}

std::optional<HttpResponse> judge_stranger(const HttpRequest& request, Reach reach, bool requires_token) {
  if (requires_token) {
    HttpResponse refusal =
        error_response(401, "this needs a valid token, from 'steward tokens create' or the link of 'steward ui'");
    refusal.headers["WWW-Authenticate"] = "Bearer";
    return refusal;
  }
  if (reach == Reach::operators) {
    return error_response(403, "this needs an operator's token; 'steward ui' prints a link that signs you in");
  }
  if (!is_from_a_strange_page(request)) return std::nullopt;
  return error_response(403, "other sites' pages may not use steward; under a host name, it takes a token");
}

}  // namespace

std::string token_in(const HttpRequest& request) {
  constexpr std::string_view kScheme = "bearer ";
  const std::string authorization = header(request, "authorization");
  return to_lower(authorization).starts_with(kScheme) ? std::string(trim(authorization.substr(kScheme.size()))) : "";
}

Admission admit(const HttpRequest& request, Reach reach, Tokens& tokens, bool requires_token) {
  if (reach == Reach::anyone) return {};
  Admission admission{bearer_of(request, tokens)};
  if (request.from_unix_socket) return admission;
  if (reach == Reach::state_socket) {
    admission.refusal =
        error_response(403, "this route is served only on the state folder's socket; use the steward command");
  } else if (admission.bearer) {
    admission.refusal = judge_bearer(*admission.bearer, reach);
  } else {
    admission.refusal = judge_stranger(request, reach, requires_token);
  }
  return admission;
}

}  // namespace steward
