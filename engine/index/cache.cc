#include "engine/index/cache.h"

#include "engine/data/parallel.h"
#include "engine/data/rows.h"

namespace steward::engine {

std::size_t Cache::Hash::operator()(const Key& key) const {
  return mix_bits(key.owner ^ key.subject) + key.part;
}

std::uint64_t Cache::bytes() const {
  const std::lock_guard lock(mutex_);
  return pinned_.bytes + loose_.bytes;
}

void Cache::pin(Owners owners) {
  const std::lock_guard lock(mutex_);
  pinned_owners_ = std::move(owners);
  sort_out(pinned_);
  sort_out(loose_);
  evict();
}

std::uint64_t Cache::pinned_bytes(const Owners& owners) const {
  const std::lock_guard lock(mutex_);
  std::uint64_t total = 0;
  for (const Key& key : pinned_.uses) total += owners.contains(key.owner) ? entries_.at(key).item.bytes : 0;
  return total;
}

void Cache::forget(Owners owners) {
  // A sweep visits every entry, so it waits until it is worth that.
  constexpr std::size_t kEntriesForAnOwner = 256;
  const std::lock_guard lock(mutex_);
  forgotten_.merge(owners);
  if (forgotten_.empty() || forgotten_.size() * kEntriesForAnOwner < entries_.size()) return;
  for (Shelf* shelf : {&pinned_, &loose_}) {
    shelf->uses.remove_if([&](const Key& key) {
      if (!forgotten_.contains(key.owner)) return false;
      shelf->bytes -= entries_.extract(key).mapped().item.bytes;
      return true;
    });
  }
  forgotten_.clear();
}

// Moves what no longer belongs on this shelf to the end of the other.
void Cache::sort_out(Shelf& shelf) {
  for (auto next = shelf.uses.begin(); next != shelf.uses.end();) {
    const auto use = next++;
    Shelf& proper = shelf_of(*use);
    if (&proper == &shelf) continue;
    const std::uint64_t size = entries_.at(*use).item.bytes;
    shelf.bytes -= size;
    proper.bytes += size;
    proper.uses.splice(proper.uses.end(), shelf.uses, use);
  }
}

void Cache::evict() {
  const auto shrink = [this](Shelf& shelf, std::uint64_t most) {
    for (; shelf.bytes > most; shelf.uses.pop_back()) {
      shelf.bytes -= entries_.extract(shelf.uses.back()).mapped().item.bytes;
    }
  };
  shrink(pinned_, pin_budget());
  shrink(loose_, budget_ - pinned_.bytes);
}

std::shared_ptr<const void> Cache::get_any(const Key& key, const std::function<Item()>& make) {
  std::unique_lock lock(mutex_);
  for (auto found = entries_.find(key); found != entries_.end(); found = entries_.find(key)) {
    if (const Entry& entry = found->second; entry.item.value) {
      std::list<Key>& uses = shelf_of(key).uses;
      uses.splice(uses.begin(), uses, entry.use);
      return entry.item.value;
    }
    made_.wait_for(lock, std::chrono::milliseconds(20));
    check_interrupt();
  }
  entries_.emplace(key, Entry{});
  lock.unlock();
  try {
    const ChargeTo nobody(nullptr);
    const Item item = make();
    keep(key, item);
    return item.value;
  } catch (...) {
    lock.lock();
    entries_.erase(key);
    made_.notify_all();
    throw;
  }
}

void Cache::keep(const Key& key, Item item) {
  constexpr std::uint64_t kBytesOfAnEntry = 256;
  item.bytes += kBytesOfAnEntry;
  const std::lock_guard lock(mutex_);
  Shelf& shelf = shelf_of(key);
  shelf.uses.push_front(key);
  shelf.bytes += item.bytes;
  entries_[key] = {std::move(item), shelf.uses.begin()};
  evict();
  made_.notify_all();
}

}  // namespace steward::engine
