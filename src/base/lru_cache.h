#pragma once

#include <cstddef>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <utility>

namespace seamline {

// Keeps the most recently used values within a budget of bytes. Thread-safe.
template <typename Key, typename Value, typename Hash = std::hash<Key>>
class LruCache {
 public:
  explicit LruCache(std::size_t budget) : budget_(budget) {}

  std::shared_ptr<Value> find(const Key& key) {
    const std::lock_guard lock(mutex_);
    const auto found = index_.find(key);
    if (found == index_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found->second);
    found->second->was_used = true;
    return found->second->value;
  }

  // Removes it, so that the caller has it alone.
  std::shared_ptr<Value> take(const Key& key) {
    const std::lock_guard lock(mutex_);
    const auto found = index_.find(key);
    if (found == index_.end()) return nullptr;
    std::shared_ptr<Value> value = std::move(found->second->value);
    remove(found->second);
    return value;
  }

  // Drops what hasn't been used since the last call.
  void forget_idle() {
    const std::lock_guard lock(mutex_);
    while (!entries_.empty() && !entries_.back().was_used) remove(std::prev(entries_.end()));
    for (Entry& entry : entries_) entry.was_used = false;
  }

  void put(const Key& key, std::shared_ptr<Value> value, std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    auto [slot, is_new] = index_.try_emplace(key);
    if (is_new) {
      slot->second = entries_.insert(entries_.begin(), Entry{key, nullptr, 0});
    } else {
      entries_.splice(entries_.begin(), entries_, slot->second);
    }
    used_ += bytes - std::exchange(slot->second->bytes, bytes);
    slot->second->value = std::move(value);
    slot->second->was_used = true;
    while (used_ > budget_ && entries_.size() > 1) remove(std::prev(entries_.end()));
  }

 private:
  struct Entry {
    Key key;
    std::shared_ptr<Value> value;
    std::size_t bytes;
    bool was_used = true;
  };

  void remove(typename std::list<Entry>::iterator entry) {
    used_ -= entry->bytes;
    index_.erase(entry->key);
    entries_.erase(entry);
  }

  std::mutex mutex_;
  std::size_t budget_;
  std::size_t used_ = 0;
  std::list<Entry> entries_;
  std::unordered_map<Key, typename std::list<Entry>::iterator, Hash> index_;
};

}  // namespace seamline
