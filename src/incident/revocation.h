#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "incident/item.h"

namespace seamline::incident {

enum class Remedy : std::uint8_t { none, withhold, roll_back, quarantine, withdraw, reject };
constexpr auto names_of(Remedy /*unused*/) {
  return std::to_array<std::string_view>(
      {"none", "withhold", "roll_back", "quarantine", "withdraw", "reject"});
}

// What a revocation does about an item. `none` is for what was dealt with, or is past helping.
Remedy remedy_for(const Item& item, bool is_wide);

struct Preview {
  std::vector<Item> items;  // Those that would change come first.
  bool is_wide = false;

  std::size_t changes() const;
  // How many of the calls that it covers have run, and are past helping.
  std::size_t calls_run() const;
  // The same for two previews that would make the same changes.
  std::string digest() const;
};
json::Object to_json(const Preview& preview);

// One item of a revocation that was carried out.
struct Step {
  ItemKind kind = ItemKind::turn;
  std::string id;
  UserName user;
  ConversationId conversation;
  std::optional<std::int64_t> turn;
  Remedy remedy = Remedy::none;
  std::string state;         // What it was before.
  std::int64_t version = 0;  // The same, for a memory.
};
json::Object to_json(const Step& step);
Step step_from(json::Value value);

struct Revocation {
  std::string id;
  std::int64_t position = 0;  // For paging.
  std::string source;
  std::string reason;
  std::string by;
  Time at;
  std::vector<Step> steps;
  bool is_undone = false;
  std::vector<std::string> kept;  // What undoing left alone, since it had changed meanwhile.

  std::size_t changes() const;
};
json::Object to_json(const Revocation& revocation);

}  // namespace seamline::incident
