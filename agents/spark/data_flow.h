#pragma once

#include "agents/spark/plan.h"

namespace steward::spark {

struct Written {
  std::int64_t files = 0;
  std::int64_t bytes = 0;
};

// What an application has done to data, all told. A table that it made and dropped again is neither input nor output.
class DataFlow {
 public:
  struct Output {
    std::set<Ref> sources;
    bool is_committed = false;
    bool exists = false;  // Also without a commit, unless the write was to create it.
    bool reads_unseen = false;
    std::optional<Written> written;  // If Spark counted.
  };

  // In the order in which they happened.
  void add(const Effects& effects, bool is_committed, std::optional<Written> written = std::nullopt);
  void create(const Ref& table);
  void drop(const Ref& table);
  void rename(const Ref& from, const Ref& to);
  // Once, after all of those.
  void finish();

  const std::set<Ref>& inputs() const { return inputs_; }
  const std::map<Ref, Output>& outputs() const { return outputs_; }
  const std::map<Ref, Dataset>& datasets() const { return datasets_; }
  const std::set<std::string>& unresolved() const { return unresolved_; }
  bool has_unresolved_reads() const { return has_unresolved_reads_; }
  std::vector<Ref> drops() const;
  std::vector<Rename> renames() const;

 private:
  void learn(const Dataset& dataset);
  std::optional<Ref> take_origin(const Ref& table);
  void replace_source(const Ref& table, const std::set<Ref>& sources);
  bool lies_in_an_input(Ref path, const std::set<Ref>& locations) const;

  std::set<Ref> inputs_;
  std::set<Ref> loose_inputs_;  // Read with no write in sight.
  std::map<Ref, Output> outputs_;
  std::map<Ref, Dataset> datasets_;
  std::set<std::string> unresolved_;
  bool has_unresolved_reads_ = false;
  // For a name that has changed hands: what its table was called when the application began, if it existed then.
  std::map<Ref, std::optional<Ref>> origins_;
  std::set<Ref> dropped_;  // One that existed at the beginning goes by its name then.
};

}  // namespace steward::spark
