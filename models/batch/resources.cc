#include "models/batch/resources.h"

#include "base/json.h"

namespace steward {
namespace {

std::map<std::string, double> named_amounts(const Attributes& attributes) {
  std::map<std::string, double> amounts;
  const Field* field = attributes.find("resources");
  if (field == nullptr || !field->value.starts_with('{')) return amounts;
  const Json given = parse_json(field->value);
  for (const auto& entry : given.items()) {
    if (entry.value().is_number() && entry.value() >= 0) amounts[entry.key()] = entry.value();
  }
  return amounts;
}

}  // namespace

std::map<std::string, double> amounts_of(const Attributes& attributes) {
  std::map<std::string, double> amounts = named_amounts(attributes);
  amounts.try_emplace("slots", std::max(0.0, attributes.number("slots").value_or(1)));
  return amounts;
}

ResourceBook::ResourceBook(const Snapshot& snapshot) {
  for (const NodeId id : snapshot.all(EntityType::pool)) {
    const Ref& pool = snapshot.key(id).ref;
    const Attributes attributes = snapshot.attributes(id);
    std::map<std::string, double> offered = named_amounts(attributes);
    // Airflow says -1 for no limit.
    if (const std::optional<double> slots = attributes.number("slots"); slots >= 0) offered["slots"] = *slots;
    auto& numbers = pools_[pool];
    for (const auto& [name, capacity] : offered) numbers[name] = add(pool.name, name, capacity);
  }
}

std::uint32_t ResourceBook::add(const std::string& pool, const std::string& name, double capacity) {
  resources_.push_back({pool, name, capacity});
  return static_cast<std::uint32_t>(resources_.size() - 1);
}

std::vector<Need> ResourceBook::needs_of(const std::string& ns, const Attributes& task) {
  std::vector<Need> needs;
  const std::string name = task.text("pool").value_or("default");
  auto pool = pools_.find({ns, name});
  if (pool == pools_.end()) pool = pools_.find({std::string(kDefaultNamespace), name});
  if (pool != pools_.end()) {
    for (const auto& [resource, amount] : amounts_of(task)) {
      const auto number = pool->second.find(resource);
      if (number != pool->second.end() && amount > 0) needs.push_back({number->second, amount});
    }
  }
  const std::optional<std::string> dag = task.text("dag");
  if (const std::optional<double> limit = task.number("max_active_tasks"); dag && limit >= 1) {
    const auto [entry, is_new] = dag_limits_.try_emplace({ns, *dag});
    if (is_new) entry->second = add(*dag, "max_active_tasks", *limit);
    needs.push_back({entry->second, 1});
  }
  std::ranges::sort(needs);
  return needs;
}

}  // namespace steward
