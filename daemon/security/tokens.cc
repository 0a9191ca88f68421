#include "daemon/security/tokens.h"

#include <fmt/format.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include <array>

#include "base/error.h"

namespace steward {
namespace {

constexpr std::int32_t kApplicationId = 0x53545754;  // "STWT"

void create_format_1(Database& database) {
  database.execute("CREATE TABLE token (hash TEXT PRIMARY KEY, user TEXT NOT NULL, expires INTEGER NOT NULL)");
}

// Until then all were operators'.
void add_roles(Database& database) {
  database.execute("ALTER TABLE token ADD COLUMN role INTEGER NOT NULL DEFAULT 2");
}

// A token is random and long, so its hash needs neither salt nor slowness.
std::string hash_of(std::string_view token) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> hash{};
  SHA256(reinterpret_cast<const unsigned char*>(token.data()), token.size(), hash.data());
  return fmt::format("{:02x}", fmt::join(hash, ""));
}

Bearer bearer_in(const Query& row) {
  return {row.text(0), static_cast<TokenRole>(row.integer(1))};
}

}  // namespace

Database& Tokens::database() {
  const std::array<std::function<void(Database&)>, 2> migrations{create_format_1, add_roles};
  if (!database_) database_ = Database::open(file_, {kApplicationId, migrations});
  return *database_;
}

std::string Tokens::issue(const Issued& terms) {
  std::array<unsigned char, 24> secret{};
  if (RAND_bytes(secret.data(), secret.size()) != 1) throw Error("the system has no random bytes for a token");
  std::string token = fmt::format("stw_{:02x}", fmt::join(secret, ""));
  const std::lock_guard lock(mutex_);
  database().run("DELETE FROM token WHERE expires < ?", to_micros(system_now()));
  database().run("INSERT INTO token VALUES (?, ?, ?, ?)", hash_of(token), terms.bearer.user, to_micros(terms.expires),
                 static_cast<std::int64_t>(terms.bearer.role));
  return token;
}

std::optional<Bearer> Tokens::bearer_of(std::string_view token, Time now) {
  const std::string hash = hash_of(token);
  const std::lock_guard lock(mutex_);
  Query row = database().query("SELECT user, role FROM token WHERE hash = ? AND expires > ?", hash, to_micros(now));
  return row.next() ? std::optional(bearer_in(row)) : std::nullopt;
}

std::vector<Tokens::Issued> Tokens::valid_at(Time now) {
  const std::lock_guard lock(mutex_);
  std::vector<Issued> all;
  for (Query row =
           database().query("SELECT user, role, expires FROM token WHERE expires > ? ORDER BY 1, 3", to_micros(now));
       row.next();) {
    all.push_back({bearer_in(row), from_micros(row.integer(2))});
  }
  return all;
}

std::int64_t Tokens::revoke_one(std::string_view token) {
  const std::string hash = hash_of(token);
  const std::lock_guard lock(mutex_);
  return database().run("DELETE FROM token WHERE hash = ?", hash);
}

std::int64_t Tokens::revoke(const std::string& user) {
  const std::lock_guard lock(mutex_);
  return database().run("DELETE FROM token WHERE user = ?", user);
}

}  // namespace steward
