#pragma once

#include <optional>

#include "memory/change.h"
#include "memory/entry.h"
#include "memory/writer.h"

namespace seamline::memory {

// An entry as it stands, if there is one, and as a change would leave it.
struct Candidate {
  Action action = Action::write;
  std::optional<Entry> current;
  Entry next;

  bool replaces_active_entry() const { return current && current->is_active(); }
  bool has_same_value() const;
  bool changes_nothing() const;
};

// The version that `change` would write after `current`, with the trust that it may have. `source`
// is the version whose value a rollback, a confirmation or a deletion copies.
Version draft_version(const Writer& writer, const Change& change,
                      const std::optional<Entry>& current, const std::optional<Version>& source);

}  // namespace seamline::memory
