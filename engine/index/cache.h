#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <unordered_set>

namespace steward::engine {

// What is derived from files, within a budget: the least recently used goes first. What is evicted lives on while a
// statement holds it. Any thread may call any method.
class Cache {
 public:
  struct Key {
    std::uint64_t owner = 0;    // A file or a segment of one.
    std::uint64_t subject = 0;  // The digest of a text that says what it is, which also fixes its C++ type.
    std::uint64_t part = 0;

    bool operator==(const Key& other) const = default;
  };

  explicit Cache(std::uint64_t budget) : budget_(budget) {}

  // T has bytes(). Of threads that miss together, one makes it and the others wait. No statement is charged for it.
  template <class T, class Make>
  std::shared_ptr<const T> get(const Key& key, const Make& make) {
    return std::static_pointer_cast<const T>(get_any(key, [&] {
      auto made = std::make_shared<const T>(make());
      return Item{made, made->bytes()};
    }));
  }

  std::uint64_t bytes() const;

  // What belongs to these, in place of any pinned before, makes room only for its like, within pin_budget().
  using Owners = std::unordered_set<std::uint64_t>;
  void pin(Owners owners);
  std::uint64_t pin_budget() const { return budget_ / 2; }
  std::uint64_t pinned_bytes(const Owners& owners) const;

  // What belongs to these will not be asked for again, and goes soon.
  void forget(Owners owners);

 private:
  struct Item {
    std::shared_ptr<const void> value;  // Null while it is being made.
    std::uint64_t bytes = 0;
  };
  struct Entry {
    Item item;
    std::list<Key>::iterator use;
  };
  struct Shelf {
    std::list<Key> uses;  // The latest first.
    std::uint64_t bytes = 0;
  };
  struct Hash {
    std::size_t operator()(const Key& key) const;
  };

  std::shared_ptr<const void> get_any(const Key& key, const std::function<Item()>& make);
  void keep(const Key& key, Item item);
  Shelf& shelf_of(const Key& key) { return pinned_owners_.contains(key.owner) ? pinned_ : loose_; }
  void sort_out(Shelf& shelf);
  void evict();

  std::uint64_t budget_;
  mutable std::mutex mutex_;
  std::condition_variable made_;
  std::unordered_map<Key, Entry, Hash> entries_;
  Owners pinned_owners_;
  Owners forgotten_;
  Shelf pinned_;
  Shelf loose_;
};

}  // namespace steward::engine
