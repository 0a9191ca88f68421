#include "engine/versions/shift.h"

#include "engine/files/deltas.h"

namespace steward::engine {

void Shift::commit(const std::function<Changes()>& decide, const std::string& log_state,
                   const std::function<void()>& then) const {
  const std::lock_guard lock(committing_);
  statement_.refresh();
  const Changes changes = decide();
  if (lease_ != nullptr) lease_->renew();
  if (!changes.empty() || !log_state.empty()) statement_.stores().manifest.commit(changes, log_state);
  statement_.stores().pins.release(changes);
  statement_.refresh();
  if (then) then();
}

void Shift::put(const Table& table, const DeltaPtr& delta) const {
  commit([&]() -> Changes {
    TableChange change{table.name, same_table(catalog(), table.name, table.versioning.uid)};
    if (!change.before) return {};
    const DeltaPtr rival = find_delta(change.before->deltas, delta->first, delta->last);
    if (rival && rival->kind == Delta::Kind::base && delta->kind == Delta::Kind::cumulative) return {};
    change.put(delta);
    return {change};
  });
}

TablePtr same_table(const Catalog& catalog, const std::string& name, const std::string& uid) {
  const auto found = catalog.find(name);
  return found != catalog.end() && found->second->versioning.uid == uid ? found->second : nullptr;
}

}  // namespace steward::engine
