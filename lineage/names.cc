#include "lineage/names.h"

#include <boost/unordered/unordered_flat_set.hpp>
#include <deque>
#include <mutex>
#include <shared_mutex>

#include "base/text.h"

namespace steward {
namespace {

// Each slot holds its hash, so that neither growing a table nor passing a neighbour reads a string.
struct Slot {
  std::uint32_t hash;
  NodeId id;
};

std::uint32_t hash_of(std::string_view name) {
  return static_cast<std::uint32_t>(digest(name));
}

std::uint32_t hash_of(EntityType type, const Ref& ref) {
  return (hash_of(ref.ns) + static_cast<std::uint32_t>(type)) * 31 + hash_of(ref.name);
}

// A search for the id under `hash` that `matches` accepts.
template <class Matches>
struct Probe {
  std::uint32_t hash;
  Matches matches;
};

struct SlotHash {
  using is_transparent = void;
  std::size_t operator()(const auto& slot_or_probe) const { return slot_or_probe.hash; }
};

struct SlotEqual {
  using is_transparent = void;
  bool operator()(const Slot& left, const Slot& right) const { return left.id == right.id; }

  template <class Matches>
  bool operator()(const Probe<Matches>& probe, const Slot& slot) const {
    return probe.hash == slot.hash && probe.matches(slot.id);
  }
};

using Slots = boost::unordered_flat_set<Slot, SlotHash, SlotEqual>;

template <class Matches>
NodeId search(const Slots& slots, std::uint32_t hash, const Matches& matches) {
  const auto found = slots.find(Probe<Matches>{hash, matches});
  return found == slots.end() ? kNoNode : found->id;
}

// It is held for less time than it takes to put a thread to sleep and wake it, so a thread first tries for a while.
class PatientMutex {
 public:
  void lock() {
    if (!soon([this] { return mutex_.try_lock(); })) mutex_.lock();
  }
  void lock_shared() {
    if (!soon([this] { return mutex_.try_lock_shared(); })) mutex_.lock_shared();
  }
  void unlock() { mutex_.unlock(); }
  void unlock_shared() { mutex_.unlock_shared(); }

 private:
  template <class Attempt>
  static bool soon(const Attempt& attempt) {
    constexpr int kTries = 500;
    for (int tries = 0; tries < kTries; ++tries) {
      if (attempt()) return true;
    }
    return false;
  }

  std::shared_mutex mutex_;
};

}  // namespace

struct NameIndex::Impl {
  struct Entry {
    Key key;
    NodeId next_namesake = kNoNode;
  };

  NodeId find(EntityType type, const Ref& ref) const {
    return search(by_key, hash_of(type, ref),
                  [&](NodeId id) { return entries[id].key.type == type && entries[id].key.ref == ref; });
  }

  NodeId first_named(std::string_view name) const {
    return search(first_by_name, hash_of(name), [&](NodeId id) { return entries[id].key.ref.name == name; });
  }

  mutable PatientMutex mutex;
  std::deque<Entry> entries;  // Nodes point into it, and a deque never moves its elements.
  Slots by_key;
  Slots first_by_name;
};

NameIndex::NameIndex() : impl_(std::make_unique<Impl>()) {}

NameIndex::~NameIndex() = default;

NodeId NameIndex::intern(EntityType type, const Ref& ref) {
  if (const NodeId known = find(type, ref); known != kNoNode) return known;

  const std::unique_lock lock(impl_->mutex);
  if (const NodeId just_added = impl_->find(type, ref); just_added != kNoNode) return just_added;
  const auto id = static_cast<NodeId>(impl_->entries.size());
  Impl::Entry& entry = impl_->entries.emplace_back(Impl::Entry{{type, ref}});
  impl_->by_key.insert({hash_of(type, ref), id});
  if (const NodeId first = impl_->first_named(ref.name); first != kNoNode) {
    entry.next_namesake = std::exchange(impl_->entries[first].next_namesake, id);
  } else {
    impl_->first_by_name.insert({hash_of(ref.name), id});
  }
  return id;
}

NodeId NameIndex::find(EntityType type, const Ref& ref) const {
  const std::shared_lock lock(impl_->mutex);
  return impl_->find(type, ref);
}

std::vector<NodeId> NameIndex::find_name(std::string_view name) const {
  const std::shared_lock lock(impl_->mutex);
  std::vector<NodeId> ids;
  for (NodeId id = impl_->first_named(name); id != kNoNode; id = impl_->entries[id].next_namesake) ids.push_back(id);
  return ids;
}

const Key& NameIndex::key(NodeId id) const {
  const std::shared_lock lock(impl_->mutex);
  return impl_->entries.at(id).key;
}

NodeId NameIndex::size() const {
  const std::shared_lock lock(impl_->mutex);
  return static_cast<NodeId>(impl_->entries.size());
}

}  // namespace steward
