#pragma once

#include "actions/plan.h"

namespace steward {

// Carries steps out, and takes them back. For one thread at a time.
class Executor {
 public:
  // The journal and the targets outlive it.
  Executor(Journal& journal, const Targets& targets, Clock clock, const std::vector<ActionKind>& kinds = action_kinds())
      : journal_(journal), targets_(targets), clock_(std::move(clock)), kinds_(kinds) {}

  // Why a step may no longer begin, by what is known at that moment; empty if it may.
  using Objection = std::function<std::string(const PlannedStep&)>;

  // Performs the ready steps and journals the held ones; gives every step as it then stands. One failure leaves the
  // rest running.
  std::vector<Step> execute(Plan plan, const Situation& situation, const Objection& objection);

  // Also lifts a veto, and rolls back what another daemon left unfinished. Throws Error, with the step still done, if
  // it cannot be undone.
  Step undo(const std::string& id);

  // Rolls back what a crash left unfinished, and gives those steps. Those of any other daemon than `actor` stay, since
  // it may still be at work.
  std::vector<Step> recover(const std::string& actor = {});

  // Notes what the steps that stand have brought, and undoes those that did harm or are no longer wanted.
  void review(const Platform& platform);

  // Frees what was kept to undo the steps whose retention has ended, unless their subject is protected by now.
  // Those that are watched go only if `is_reviewed`, as of the present.
  void release_expired(const Snapshot& snapshot, const Safety& safety, bool is_reviewed = true);

 private:
  using Group = std::vector<PlannedStep*>;

  const ActionKind& kind_of(const Step& step) const;
  void perform(Group group, const Situation& situation);
  void fail(Step& step, const std::string& cause);
  void finish(Step& step, const Outcome& outcome, const Situation& situation);
  void take_back(Step& step, const std::string& reason);
  void roll_back(Step& step, StepState then);
  void abandon(Step& step);
  bool record(Step& step, StepState state);

  Journal& journal_;
  const Targets& targets_;
  Clock clock_;
  const std::vector<ActionKind>& kinds_;
};

}  // namespace steward
