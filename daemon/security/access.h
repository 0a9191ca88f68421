#pragma once

#include "daemon/http/server.h"
#include "daemon/security/tokens.h"

namespace steward {

// Whom a route serves. Operators and the state folder's socket have all the rights of those before them.
enum class Reach : std::uint8_t {
  anyone,        // It shows nothing of the state.
  readers,       // Where no token is required, this and the next two need none.
  agents,        // It takes commands.
  editors,       // It writes in the catalog, which with a token only an operator may.
  operators,     // It acts, or may show a secret.
  state_socket,  // It opens the daemon's files or gives out tokens.
};

struct Admission {
  std::optional<Bearer> bearer;
  std::optional<HttpResponse> refusal;
};

Admission admit(const HttpRequest& request, Reach reach, Tokens& tokens, bool requires_token);

// Empty if it carries none.
std::string token_in(const HttpRequest& request);

}  // namespace steward
