#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "memory/change.h"
#include "memory/writer.h"
#include "policy/secrets.h"

namespace seamline::memory {

// An entry as it stands, if there is one, and as a change would leave it.
struct Candidate {
  Action action = Action::write;
  std::optional<Entry> current;
  Entry next;

  bool replaces_active_entry() const { return current && current->is_active(); }
  bool has_same_value() const {
    return current && current->latest.value.canonical() == next.latest.value.canonical();
  }
};

// The one gate that every write passes. Thread-safe.
class WriteGate {
 public:
  WriteGate(const policy::MemoryRules& rules, policy::SecretScanner secrets);

  Verdict judge(const Writer& writer, const Candidate& candidate) const;

  policy::NamespaceRule rule_for(std::string_view name_space) const;
  // The kind of secret in the entry's namespace, key or value.
  std::optional<std::string_view> find_secret(const Entry& entry) const;

 private:
  std::set<std::string, std::less<>> immutable_keys_;                     // Folded.
  std::map<std::string, policy::NamespaceRule, std::less<>> namespaces_;  // By folded name.
  policy::SecretScanner secrets_;
};

}  // namespace seamline::memory
