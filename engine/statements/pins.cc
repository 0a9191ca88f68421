#include "engine/statements/pins.h"

#include "engine/index/segment.h"

namespace steward::engine {
namespace {

// A packed file has further segments, but is not meant to be read often.
Cache::Owners owners_in(const DataFiles& files) {
  Cache::Owners owners;
  for (const auto& file : files) owners.insert({file->identity, segment_identity(*file, 0)});
  return owners;
}

}  // namespace

void Pins::set(const std::string& table, bool is_pinned) {
  const std::lock_guard lock(mutex_);
  if (is_pinned ? tables_.insert(table).second : tables_.erase(table) > 0) update();
}

void Pins::follow(const std::string& table) {
  const std::lock_guard lock(mutex_);
  if (tables_.contains(table)) update();
}

void Pins::release(const std::vector<TableChange>& changes) {
  Cache::Owners gone;
  for (const TableChange& change : changes) {
    gone.merge(owners_in(change.drops && change.before ? change.before->files : change.removed));
  }
  for (const TableChange& change : changes) {
    for (const std::uint64_t owner : owners_in(change.added)) gone.erase(owner);
  }
  cache_.forget(std::move(gone));
}

std::uint64_t Pins::bytes_of(const Table& table) const {
  return cache_.pinned_bytes(owners_in(table.files));
}

void Pins::update() {
  const std::shared_ptr<const Catalog> catalog = manifest_.snapshot();
  Cache::Owners owners;
  for (const std::string& name : tables_) {
    if (const auto found = catalog->find(name); found != catalog->end()) owners.merge(owners_in(found->second->files));
  }
  cache_.pin(std::move(owners));
}

}  // namespace steward::engine
