#include "base/json.h"
#include "daemon/lookup.h"
#include "daemon/routes.h"
#include "models/grading.h"

namespace steward::routes {
namespace {

// In a list of all tasks, whole paths along a deep chain would grow with the square of its length.
constexpr std::size_t kLongestListedPath = 200;

HttpResponse steps_json(std::vector<Step> steps) {
  return json_array([steps = std::move(steps)](const ItemWriter& write) {
    for (const Step& step : steps) write(to_json(step));
  });
}

std::string grade_json(const Snapshot& snapshot, const Grading& grading, NodeId task, std::size_t longest_path) {
  const Grading::Explanation why = grading.explain(task, longest_path);
  Json path = Json::array();
  for (const NodeId id : why.path) {
    const Key& key = snapshot.key(id);
    path.push_back({{"type", name_of(key.type)}, {"namespace", key.ref.ns}, {"name", key.ref.name}});
  }
  return to_json_text({{"task", snapshot.key(task).ref.name},
                       {"namespace", snapshot.key(task).ref.ns},
                       {"score", grading.score(task)},
                       {"grade", name_of(grading.grade(task))},
                       {"reason", why.reason},
                       {"path", path},
                       {"truncated", why.truncated}});
}

}  // namespace

HttpResponse get_grades(const Call& call) {
  const auto snapshot = call.snapshot();
  const std::optional<std::string> name = call.text("name");
  std::vector<NodeId> tasks =
      name ? std::vector{look_up(*snapshot, {*name, call.text("namespace"), EntityType::task}).id}
           : snapshot->all(EntityType::task);
  const auto grading = std::make_shared<const Grading>(*snapshot);
  std::ranges::sort(tasks, {}, [&](NodeId id) {
    return std::tuple<Grade, double, const Key&>(grading->grade(id), -grading->score(id), snapshot->key(id));
  });
  const std::size_t longest_path = name ? snapshot->size() : kLongestListedPath;
  return json_array([snapshot, grading, tasks = std::move(tasks), longest_path](const ItemWriter& write) {
    for (const NodeId task : tasks) write(grade_json(*snapshot, *grading, task, longest_path));
  });
}

HttpResponse get_plan(const Call& call) {
  return steps_json(call.governor.plan(call.time("now")));
}

HttpResponse get_actions(const Call& call) {
  return steps_json(call.instance.journal().all());
}

HttpResponse post_apply(const Call& call) {
  return steps_json(call.governor.apply(call.time("now"), false));
}

HttpResponse post_approve(const Call& call) {
  return steps_json({call.governor.approve(call.required("id"))});
}

HttpResponse post_undo(const Call& call) {
  return steps_json({call.governor.undo(call.required("id"))});
}

}  // namespace steward::routes
