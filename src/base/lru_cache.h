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
    return found->second->value;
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
    while (used_ > budget_ && entries_.size() > 1) {
      used_ -= entries_.back().bytes;
      index_.erase(entries_.back().key);
      entries_.pop_back();
    }
  }

 private:
  struct Entry {
    Key key;
    std::shared_ptr<Value> value;
    std::size_t bytes;
  };

  std::mutex mutex_;
  std::size_t budget_;
  std::size_t used_ = 0;
  std::list<Entry> entries_;
  std::unordered_map<Key, typename std::list<Entry>::iterator, Hash> index_;
};

}  // namespace seamline
