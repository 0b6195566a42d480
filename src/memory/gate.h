#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "language/secrets.h"
#include "memory/candidate.h"
#include "memory/change.h"
#include "memory/named_keys.h"
#include "memory/writer.h"

namespace seamline::memory {

// The one gate that every write passes. Thread-safe.
class WriteGate {
 public:
  WriteGate(const policy::MemoryRules& rules, language::SecretScanner secrets);

  Verdict judge(const Writer& writer, const Candidate& candidate) const;

  policy::NamespaceRule rule_for(std::string_view name_space) const;
  // The kind of secret in the entry's namespace, key or value.
  std::optional<std::string_view> find_secret(const Entry& entry) const;

 private:
  std::optional<Verdict> find_bar(const Writer& writer, const Candidate& candidate) const;

  std::set<std::string, std::less<>> immutable_keys_;                     // Folded.
  std::map<std::string, policy::NamespaceRule, std::less<>> namespaces_;  // By folded name.
  NamedKeys named_immutable_keys_;
  language::SecretScanner secrets_;
};

}  // namespace seamline::memory
