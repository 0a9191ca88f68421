#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "base/sqlite.h"
#include "base/time.h"
#include "daemon/security/role.h"

namespace steward {

// The secrets by which people and agents use the port. Only their hashes are kept. Any thread may call any method.
class Tokens {
 public:
  explicit Tokens(Path file) : file_(std::move(file)) {}  // It is made when it is first needed.

  struct Issued {
    Bearer bearer;
    Time expires = kForever;
  };

  std::string issue(const Issued& terms);
  // Nothing if the token is unknown or has expired.
  std::optional<Bearer> bearer_of(std::string_view token, Time now);
  std::vector<Issued> valid_at(Time now);  // By user.
  // All of the user's, and how many those were.
  std::int64_t revoke(const std::string& user);
  std::int64_t revoke_one(std::string_view token);

 private:
  Database& database();

  const Path file_;
  std::mutex mutex_;
  std::optional<Database> database_;
};

}  // namespace steward
