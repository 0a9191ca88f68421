#pragma once

#include <compare>

#include "agents/schedulers/replies.h"

namespace steward::schedulers {

// The REST API of Airflow 2 or 3. Paths start below /api/vN, and `what` names a request in messages. All throw Error.
class AirflowApi {
 public:
  struct Version {
    int first = 0;
    int second = 0;

    auto operator<=>(const Version&) const = default;
  };

  // Finds out which Airflow the pass's target is.
  explicit AirflowApi(Pass& pass);

  Version version() const { return version_; }
  bool is_3() const { return version_.first >= 3; }

  Json get(const std::string& path, const std::string& what);
  // Null if the server has no such thing, or does not show it to this user.
  Json find(const std::string& path, const std::string& what);
  // False also if the server will not tell this user.
  bool lacks(const std::string& path, const std::string& what);
  // All pages. `path` ends with `?` or `&`.
  std::vector<Json> list(const std::string& path, const std::string& items_key, std::vector<std::string> identity,
                         const std::string& what);

 private:
  HttpReply send(const std::string& path, const std::string& what);
  HttpReply send_signed_in(const std::string& path, const std::string& what);
  bool take_version(const HttpReply& reply);
  bool fetch_token();

  Pass& pass_;
  std::string base_;
  std::string prefix_;
  std::string authorization_;
  std::string refusal_;  // Once credentials are refused they are not tried again, which could lock the account.
  Version version_;
};

}  // namespace steward::schedulers
