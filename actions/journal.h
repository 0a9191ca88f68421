#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "base/sqlite.h"
#include "lineage/names.h"

namespace steward {

enum class StepState : std::uint8_t {
  planned,  // Only ever in a plan.
  held,
  running,  // Its intent is journalled, and its effect may be partly there.
  done,
  failed,
  undoing,
  undone,
  vetoed,  // Until `kept_until`.
};

std::string_view name_of(StepState state);
const std::vector<std::string_view>& step_state_names();

// One action on one subject, in a plan or in the journal.
struct Step {
  std::string id;
  std::string policy;
  std::string action;
  std::string finding;
  Key subject;
  std::string other;  // Tells apart the steps for several findings of one kind on the subject.
  StepState state = StepState::planned;
  std::string summary;
  std::string reason;  // Why it is held, failed or only reported.
  std::string evidence = "{}";
  std::string intent = "{}";
  std::string result = "{}";
  std::string predicted = "{}";      // What it is to bring, by figure,
  std::string measured = "{}";       // and the same once that is known.
  std::vector<std::string> details;  // Only in a plan: the exact files or changes,
  std::string patch;                 // and Preview::patch.
  std::uint64_t fingerprint = 0;
  std::uint64_t bytes = 0;   // Of the data that it touches.
  std::int64_t attempt = 1;  // One more than the failures just before it.
  Time noticed = kNever;     // When its owner was told that it is coming.
  Time since;                // When a policy first called for it; a grace period counts from here.
  Time judged;               // The time as of which the models last judged it.
  Time updated;
  bool approved = false;
  bool undoable = false;  // What undo needs is being kept,
  Time kept_until;        // at least until then.
  std::string actor;      // Where there is a standby, the daemon that last spoke of it.

  bool is_unfinished() const { return state == StepState::running || state == StepState::undoing; }
};

std::string to_json(const Step& step);

struct Spending {
  std::int64_t steps = 0;
  std::uint64_t bytes = 0;
};

// The durable record of what was held, begun, done and undone. Any thread may call any method; every write is
// durable on return, or throws Error.
class Journal {
 public:
  explicit Journal(const Path& file);

  // Replaces the step of that id, or adds it at the end. False if it may not: a veto replaces only a step that is held,
  // and nothing else replaces a veto.
  bool record(const Step& step);
  // Has record() call this instead, which is to tell other daemons and end in record_here(). Call it before any other.
  void record_through(std::function<bool(const Step&)> share) { share_ = std::move(share); }
  bool record_here(const Step& step);
  // Makes these the only held steps, since a hold that no policy calls for any more is not history.
  void replace_held(const std::vector<Step>& held);

  std::vector<Step> all();  // Oldest first.
  std::optional<Step> find(const std::string& id);
  // Of each policy on each finding, the last step that was begun, the last veto and the held one; oldest first.
  std::vector<Step> latest();
  // Those that are running or undoing, or that still keep something for undo; oldest first.
  std::vector<Step> unsettled();

  // Of the actions other than notices that were begun since then.
  Spending spent_since(Time time);

  struct Tally {
    std::string action;
    std::string state;
    std::int64_t count = 0;
  };
  std::vector<Tally> tally();

 private:
  bool write(const Step& step);
  std::vector<Step> select(std::string_view condition, const std::string& parameter = {});

  std::function<bool(const Step&)> share_;
  std::mutex mutex_;
  Database database_;
};

}  // namespace steward
