#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/json_writer.h"
#include "history/plan.h"

// The parts of an answer that only its provider can make: signed thinking, reasoning items, the
// work of hosted tools, compactions. They are recorded as the turn's reasoning, and what goes back
// to the provider is the record, never the client's copy.
namespace seamline::wire {

// Writes the record of one turn.
class SealedWriter {
 public:
  // `leads_to` is the id of the call that comes next, where the provider ties the two together.
  // `retained` is a JSON list of items that go back before this one, and that the client never has.
  void add(json::Value part, std::string_view leads_to = {}, std::string_view retained = {});
  // For history::Message::reasoning.
  std::string str() const { return entries_.empty() ? std::string() : entries_.str(); }

  // An answer with no text and no call would count as blank, and be forgotten. One that holds more
  // than thinking has this as its text in the ledger; otherwise it is empty.
  std::string stand_in() const;
  void stand_in_if_blank(history::Message& turn, std::deque<std::string>& joined) const;

 private:
  json::Array entries_;
  std::string keys_;       // Of the parts that aren't thinking.
  bool compacts_ = false;  // The first of those is a compaction.
};

// Finds the originals of a turn's sealed parts.
class SealedRecord {
 public:
  struct Original {
    json::Value part;  // Missing if the record has no such part.
    std::string_view leads_to;
    json::Value retained;
  };

  explicit SealedRecord(const history::Rewrite& rewrite);

  // Each original is given once.
  Original take(json::Value copy);

 private:
  std::optional<json::Document> record_;
  std::multimap<std::string, json::Value> entries_;
  bool is_unchanged_;
};

// An answer may go on from the assistant turn that ends its request, and clients then join the two.
// So its record begins with that turn's.
std::string continued_record(std::string_view earlier, std::string_view own);

bool is_thinking(json::Value part);

}  // namespace seamline::wire
