#pragma once

#include <optional>
#include <vector>

#include "memory/change.h"
#include "memory/entry.h"
#include "memory/writer.h"

namespace seamline::memory {

// An entry as it stands, if there is one, and as a change would leave it.
struct Candidate {
  Action action = Action::write;
  std::optional<Entry> current;
  Entry next;
  std::vector<Entry> absorbed;     // The other entries of a merge.
  std::optional<Time> expires_at;  // As the writer asked.
  bool contradicts = false;        // No key led to `current`: the new value is at odds with it.
  bool restates = false;           // It says what `current` says, in other words.

  bool replaces_active_entry() const { return current && current->is_active(); }
  bool has_same_value() const;
  bool changes_nothing() const;
};

Result<> check_is_active(const Entry& entry);

// What an approval keeps of a candidate.
std::string payload_of(const Candidate& candidate);

// The version that `change` would write after `current`, with the trust that it may have. `source`
// is the version whose value is copied; for a merge, the least trusted one.
Version draft_version(const Writer& writer, const Change& change,
                      const std::optional<Entry>& current, const std::optional<Version>& source);

}  // namespace seamline::memory
