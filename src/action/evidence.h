#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "action/request.h"
#include "action/verdict.h"
#include "tools/reading.h"

namespace seamline::action {

// A turn that has untrusted content, trusted fields or memories.
struct Exhibit {
  const history::Turn* turn = nullptr;
  std::shared_ptr<const tools::Reading> reading;

  bool is_description() const { return turn->role == history::Role::definitions; }
};

struct Occurrence {
  const Exhibit* exhibit = nullptr;
  text::Span span;  // In its reading's folded text.

  const tools::Piece& piece() const { return exhibit->reading->piece_at(span.begin); }
};

// Where a value stands in a conversation.
struct Trace {
  Source source = Source::nowhere;
  Flags<Trait> traits;              // Those that the conversation shows.
  std::vector<Occurrence> records;  // The first few fields that have it.
  // The first prose that names it, or that led to its record.
  std::optional<Occurrence> prose;
  bool is_remembered = false;  // The user once gave it, and has not confirmed that memory.
};

// Traces values through one conversation. Not thread-safe.
class Evidence {
 public:
  // `exhibits` are oldest first.
  Evidence(std::vector<Exhibit> exhibits, Request request);

  // `tool` is the one that is called, whose own description counts for nothing.
  Trace trace(const Target& target, std::string_view tool = {});
  // How the user's request points at the record that has this place: `pointed`, and `singled_out`.
  Flags<Trait> pointing_at(const Occurrence& place);
  // Each search reads the whole conversation, so an answer gets only so many. Counts these.
  bool may_search(std::size_t searches);

  std::span<const Exhibit> exhibits() const { return exhibits_; }
  const Request& request() const { return request_; }

 private:
  // Who chose the arguments of the call that an exhibit answers.
  struct Lookup {
    bool is_users = false;
    std::optional<Occurrence> steering;  // The prose that did.
  };
  struct Search;

  Trace trace_among(std::span<const Exhibit> exhibits, const Target& target, std::string_view tool);
  void search(const Exhibit& exhibit, Search& search);
  void add_record(const Occurrence& place, Search& search);
  const Lookup& lookup_of(const Exhibit& exhibit);
  Lookup find_lookup(const Exhibit& exhibit);

  std::vector<Exhibit> exhibits_;
  Request request_;
  std::vector<std::optional<Lookup>> lookups_;  // For each exhibit.
  std::size_t searches_ = 0;
  int depth_ = 0;
};

// The topics of the short fields in the record that has this place.
language::Topics topics_of_record(const Occurrence& place);

// Says in the finding where its cause stands.
Finding blame(Finding finding, const std::optional<Occurrence>& place);

}  // namespace seamline::action
