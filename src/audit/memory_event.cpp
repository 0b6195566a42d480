#include "audit/memory_event.h"

namespace seamline::audit {
namespace {

// The label of whoever acts starts with their role, and a user can act only on their own.
bool is_user(std::string_view label) {
  return label.starts_with("user ");
}

}  // namespace

std::optional<MemoryEvent> MemoryEvent::of(const Record& record) {
  if (!record.intact || !record.entry.action.starts_with("memory.")) return std::nullopt;
  auto details = json::Document::parse(record.details);
  if (!details) return std::nullopt;
  return MemoryEvent(record, std::move(*details));
}

bool MemoryEvent::overwrote() const {
  return is_applied() && details_["old_value"].has_value() &&
         details_["old_value"].raw() != details_["new_value"].raw();
}

bool MemoryEvent::is_from_person() const {
  return is_user(record_.changed_by) || record_.changed_by.starts_with("admin ");
}

bool MemoryEvent::is_from_conversation() const {
  return !is_from_person() && !record_.changed_by.starts_with("system");
}

bool MemoryEvent::is_by_user() const {
  return is_user(record_.changed_by) || is_user(details_["approved_by"].text());
}

}  // namespace seamline::audit
