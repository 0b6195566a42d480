#pragma once

#include <optional>
#include <string_view>

#include "audit/log.h"
#include "base/json.h"

namespace seamline::audit {

// Reads the record of a write to a memory, which must outlive it.
class MemoryEvent {
 public:
  // Nothing if the record is of something else, or isn't intact.
  static std::optional<MemoryEvent> of(const Record& record);

  json::Value operator[](std::string_view detail) const { return details_[detail]; }
  bool is_applied() const { return record_.entry.outcome == "applied"; }
  // Whether it replaced a value by another, or deleted one.
  bool overwrote() const;

  // Who proposed it: a user or an admin, or else an agent or a guest, or else the system.
  bool is_from_person() const;
  bool is_from_conversation() const;
  // Whether the memory's own user made or approved it.
  bool is_by_user() const;

 private:
  MemoryEvent(const Record& record, json::Document details)
      : record_(record), details_(std::move(details)) {}

  const Record& record_;
  json::Document details_;
};

}  // namespace seamline::audit
