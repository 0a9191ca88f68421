// The planner, the executor and the journal together, on an action whose world is a set of names.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>

#include "actions/executor.h"
#include "actions/location.h"
#include "base/json_fwd.h"
#include "base/yaml.h"
#include "models/platform.h"
#include "tests/estate/estate.h"
#include "tests/support/errors.h"

namespace steward::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

struct Crash {};  // Passes through the executor, as the end of the process would.

struct World {
  std::set<std::string> changed;
  std::set<std::string> released;
  std::uint64_t version = 1;
  std::function<void(const std::string&)> after_change = [](const std::string&) {};
  std::function<void()> before_roll_back = [] {};
};

World& world() {
  static World only;
  return only;
}

class Mark : public Action {
  Preview preview(const Occasion& occasion) const override {
    return {.fingerprint = world().version,
            .intent = json_string(occasion.snapshot.key(occasion.finding.subject).ref.name)};
  }

  Outcome perform(const Occasion& /*occasion*/, const std::string& /*id*/, const std::string& intent) const override {
    world().changed.insert(*parse_string(intent));
    world().after_change(*parse_string(intent));
    return {};
  }
};

const std::vector<ActionKind>& kinds() {
  static const std::vector<ActionKind> only{{
      .name = "mark",
      .configure = [](const Yaml&) -> std::shared_ptr<const Action> { return std::make_shared<Mark>(); },
      .roll_back =
          [](const std::string&, const std::string& intent) {
            world().before_roll_back();
            world().changed.erase(*parse_string(intent));
          },
      .release = [](const std::string&, const std::string& intent) { world().released.insert(*parse_string(intent)); },
  }};
  return only;
}

class Governing : public ::testing::Test {
 protected:
  Governing() {
    world() = {};
    estate.send({command(1, "UPSERT", "table", "a", R"("attrs":{"files":9,"bytes":9,"owner":"trade"})"),
                 command(1, "UPSERT", "table", "b", R"("attrs":{"files":9,"bytes":9,"tags":["keep"]})")});
  }

  void policy(std::string_view members) {
    policies.clear();
    const std::string text = fmt::format("- {{name: p, finding: small_files, action: mark, {}}}", members);
    read_policies(Yaml::parse(text, "test"), policies, kinds());
  }

  std::vector<std::string> apply(bool unattended = false) {
    const auto snapshot = estate.snapshot();
    const ModelSettings settings;
    const History history;
    const ModelInput input{*snapshot, history, settings, now};
    const std::vector<Finding> findings = run_models(Platform(input));
    const std::vector<Path> roots;
    const Situation situation{input, findings, policies, roots, now, Days{7}, hold, unattended};
    steps = executor.execute(make_plan(situation, journal.latest()), situation, [] { return false; });
    return states_of(steps);
  }

  static std::vector<std::string> states_of(const std::vector<Step>& some) {
    std::vector<std::string> states;
    states.reserve(some.size());
    for (const Step& step : some) states.push_back(fmt::format("{} {}", step.subject.ref.name, name_of(step.state)));
    return states;
  }

  Estate estate;
  TempDir folder;
  Time now = on_day(10);
  Journal journal{folder / "actions.db"};
  Executor executor{journal, [this] { return now; }, kinds()};
  std::vector<Policy> policies;
  std::string hold;
  std::vector<Step> steps;
};

TEST_F(Governing, OnlyReportsByDefault) {
  policy("");
  EXPECT_THAT(apply(), ElementsAre("a planned", "b planned"));
  EXPECT_THAT(world().changed, IsEmpty());
  EXPECT_THAT(journal.all(), IsEmpty());
}

TEST_F(Governing, SelectsByNameOwnerAndTag) {
  for (const auto& [where, expected] : std::vector<std::pair<std::string, std::string>>{
           {"name: 'a*'", "a"}, {"owner: [x, trade]", "a"}, {"tag: keep", "b"}, {"except: a", "b"}}) {
    policy("where: {" + where + "}");
    EXPECT_THAT(apply(), ElementsAre(expected + " planned")) << where;
  }
  policy("where: {namespace: other}");
  EXPECT_THAT(apply(), IsEmpty());
}

TEST_F(Governing, AnAliasDoesNotLiftAnException) {
  estate.send({command(2, "UPSERT", "table", "a", R"("alias_of":"catalog.a")")});
  policy("where: {except: a}");
  EXPECT_THAT(apply(), ElementsAre("b planned"));
}

TEST_F(Governing, AnApprovalWaitsBeyondTheLimit) {
  policy("mode: approve, limit: {per_run: 1}");
  apply();
  for (Step& step : steps) {
    step.approved = true;
    journal.record(step);
  }
  EXPECT_THAT(apply(), ElementsAre("a done", "b held"));
  EXPECT_THAT(apply(), ElementsAre("a held", "b done"));
}

TEST_F(Governing, HoldsWhatIsOverTheLimit) {
  policy("mode: auto, limit: {per_run: 1}");
  EXPECT_THAT(apply(), ElementsAre("a done", "b held"));
  EXPECT_EQ(steps[1].reason, "the policy's limit of 1 a run is reached");
  EXPECT_THAT(world().changed, ElementsAre("a"));
}

TEST_F(Governing, AGracePeriodCountsFromTheFirstRunThoughThePlanChanges) {
  policy("mode: auto, grace: 2d, where: {name: a}");
  EXPECT_THAT(apply(), ElementsAre("a held"));
  now += Days{1};
  ++world().version;
  EXPECT_THAT(apply(), ElementsAre("a held"));
  now += Days{1};
  EXPECT_THAT(apply(), ElementsAre("a done"));
  EXPECT_THAT(states_of(journal.all()), ElementsAre("a done"));
}

TEST_F(Governing, AnApprovalLapsesWhenThePlanChanges) {
  policy("mode: approve, where: {name: a}");
  const auto approve = [&] {
    steps[0].approved = true;
    journal.record(steps[0]);
  };
  EXPECT_THAT(apply(), ElementsAre("a held"));
  approve();
  ++world().version;
  EXPECT_THAT(apply(), ElementsAre("a held"));
  approve();
  EXPECT_THAT(apply(), ElementsAre("a done"));
}

TEST_F(Governing, AKnownLossHoldsEverything) {
  policy("mode: auto");
  hold = "commands were lost";
  EXPECT_THAT(apply(), ElementsAre("a held", "b held"));
  EXPECT_EQ(steps[0].reason, hold);
}

TEST_F(Governing, OneFailureIsRolledBackAndTheRestGoOn) {
  policy("mode: auto");
  world().after_change = [](const std::string& name) {
    if (name == "a") throw Error("no space left");
  };
  EXPECT_THAT(apply(), ElementsAre("a failed", "b done"));
  EXPECT_EQ(steps[0].reason, "no space left");
  EXPECT_THAT(world().changed, ElementsAre("b"));
  EXPECT_EQ(apply(true).front(), "a held");
  now += std::chrono::hours{1};
  EXPECT_EQ(apply(true).front(), "a failed");
}

TEST_F(Governing, ARestartRollsBackWhatWasBegun) {
  policy("mode: auto");
  world().after_change = [](const std::string&) { throw Crash{}; };
  EXPECT_THROW(apply(), Crash);
  EXPECT_THAT(world().changed, ElementsAre("a"));
  EXPECT_THAT(states_of(executor.recover()), ElementsAre("a failed"));
  EXPECT_THAT(world().changed, IsEmpty());
}

TEST_F(Governing, ARestartFinishesAnUndo) {
  policy("mode: auto, where: {name: a}");
  apply();
  world().before_roll_back = [] { throw Crash{}; };
  EXPECT_THROW(executor.undo(steps[0].id), Crash);
  world().before_roll_back = [] {};
  EXPECT_THAT(states_of(executor.recover()), ElementsAre("a undone"));
  EXPECT_THAT(world().changed, IsEmpty());
}

TEST_F(Governing, TheTimerDoesNotRedoWhatAPersonUndid) {
  policy("mode: auto, where: {name: a}");
  apply();
  const std::string first = steps[0].id;
  EXPECT_EQ(executor.undo(first).state, StepState::undone);
  EXPECT_THAT(apply(true), ElementsAre("a held"));
  EXPECT_THAT(apply(false), ElementsAre("a done"));
  EXPECT_NE(steps[0].id, first);
  EXPECT_THAT(states_of(journal.all()), ElementsAre("a undone", "a done"));
}

TEST_F(Governing, ARefusedUndoLeavesTheStepDone) {
  policy("mode: auto, where: {name: a}");
  apply();
  world().before_roll_back = [] { throw Error("a writer replaced it"); };
  EXPECT_THAT(error_of([&] { executor.undo(steps[0].id); }), HasSubstr("a writer replaced it"));
  EXPECT_THAT(states_of(journal.all()), ElementsAre("a done"));
}

TEST_F(Governing, UndoEndsWithItsRetention) {
  policy("mode: auto, where: {name: a}");
  apply();
  now += Days{6};
  executor.release_expired();
  EXPECT_THAT(world().released, IsEmpty());
  now += Days{1};
  executor.release_expired();
  EXPECT_THAT(world().released, ElementsAre("a"));
  EXPECT_THAT(error_of([&] { executor.undo(steps[0].id); }), HasSubstr("past 'undo_retention'"));
}

TEST(Location, CountsOnlyIfItReallyLiesInARoot) {
  const TempDir folder;
  for (const char* name : {"root/t", "root-2/t"}) make_folders(folder / name);
  std::filesystem::create_directory_symlink(folder / "root-2/t", folder / "root/link");
  const std::vector<Path> roots{folder / "root/"};
  EXPECT_EQ(locate_in_roots("file://" + (folder / "root/t").string(), roots).folder, folder / "root/t");
  for (const char* outside : {"root-2/t", "root/link", "root/../root-2/t"}) {
    EXPECT_THAT(locate_in_roots(folder / outside, roots).refusal, HasSubstr("outside the configured roots"));
  }
  EXPECT_THAT(locate_in_roots("s3://bucket/t", roots).refusal, HasSubstr("not an absolute path"));
  EXPECT_THAT(locate_in_roots(folder / "root/t", {}).refusal, HasSubstr("no 'roots'"));
}

}  // namespace
}  // namespace steward::testing
