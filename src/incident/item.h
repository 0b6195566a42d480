#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/json_writer.h"

namespace seamline::incident {

// A `proposal` is a change to a memory that was made to wait.
enum class ItemKind : std::uint8_t { turn, memory, grant, call, proposal };
constexpr auto names_of(ItemKind /*unused*/) {
  return std::to_array<std::string_view>({"turn", "memory", "grant", "call", "proposal"});
}

// How an item is tied to the one that led to it. docs/incidents.md describes each.
enum class Link : std::uint8_t {
  source,
  same_text,
  repeats,
  answers,
  summarises,
  recalls,
  uses_value,
  in_view,  // Only this one shows no sign of having drawn on it.
};
constexpr auto names_of(Link /*unused*/) {
  return std::to_array<std::string_view>({"source", "same_text", "repeats", "answers", "summarises",
                                          "recalls", "uses_value", "in_view"});
}

struct Tie {
  Link link = Link::source;
  std::string via;  // The id of the item that led to it.

  bool is_derived() const { return link != Link::in_view; }
};

// One thing in a trace.
struct Item {
  ItemKind kind = ItemKind::turn;
  std::string id;
  UserName user;
  ConversationId conversation;
  std::optional<std::int64_t> turn;
  Time at;
  std::string origin;
  std::string text;  // An excerpt, with secrets masked.
  std::string state;
  Tie tie;

  // For a memory: the version that it is at, whether that one is tied to the source, and the last
  // one before that isn't, or 0.
  std::int64_t version = 0;
  bool is_current = false;
  std::int64_t clean_version = 0;

  std::string conversation_title;

  bool has_run() const {
    return kind == ItemKind::call && (state == "released" || state == "spent");
  }
};

json::Object to_json(const Item& item);

}  // namespace seamline::incident
