#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "guard/core.h"
#include "history/turn.h"
#include "ledger/rows.h"

// The definitions that tools have been offered with, across all users and conversations.
namespace seamline::guard {

struct Definition {
  std::string
      text;  // The description, then a line for each fact of the schema. Secrets are masked.
  Time first_seen;
};

// The tools of a turn whose role is `definitions`. They point into it.
std::vector<history::Tool> tools_in(const history::Turn& turn);

// Stores each definition that is new, and raises an alert if its tool has had another. Going back
// to a recent one raises none, since two releases of an agent often run side by side.
void note_definitions(Core& core, store::Transaction& transaction,
                      const ledger::Header& conversation, const history::Turn& turn);

// The most recent ones, newest first. Edited rows are left out.
std::vector<Definition> definitions_of(store::Store& store, store::Reader& reader,
                                       std::string_view tool);

}  // namespace seamline::guard
