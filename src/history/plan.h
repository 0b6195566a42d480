#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "history/conversation.h"
#include "policy/policy.h"

namespace seamline::history {

// What happens to one message on its way upstream. The views point into the ledger's turns.
struct Rewrite {
  // `withhold` puts kQuarantined in the place of all content, attachments and reasoning included.
  // Calls keep their id and name, so that results still pair up, and get "{}" as their arguments.
  enum class Action : std::uint8_t { keep, drop, withhold };

  Action action = Action::keep;
  bool as_user = false;  // A system turn that has no authority goes as a user turn.

  // Each of these three is set only where the client's copy differs from the record.
  std::optional<std::string_view> text;  // Takes the place of all text parts.
  const std::vector<Call>* calls = nullptr;
  std::optional<std::string_view> reasoning;  // Empty to remove it.

  // Offsets count through the text parts, joined. An insertion between two parts goes to the end of
  // the first if it closes an envelope (it starts with a line break), else to the second's start.
  std::span<const Edit> edits;
  std::string_view suffix;  // Follows the text after a blank line.

  // Whether it makes the same changes, from the same record.
  bool repeats(const Rewrite& other) const {
    const auto is_same = [](const auto& left, const auto& right) {
      return left.size() == right.size() && (left.empty() || left.data() == right.data());
    };
    const auto are_same = [&](const auto& left, const auto& right) {
      return left && right ? is_same(*left, *right) : !left && !right;
    };
    return action == other.action && as_user == other.as_user && calls == other.calls &&
           are_same(text, other.text) && are_same(reasoning, other.reasoning) &&
           is_same(edits, other.edits) && is_same(suffix, other.suffix);
  }

  bool changes_nothing() const {
    return action == Action::keep && !as_user && !text && calls == nullptr && !reasoning &&
           edits.empty() && suffix.empty();
  }
};

struct Plan {
  std::vector<Rewrite> messages;  // One for each message.
  std::string_view preamble;      // If not empty, a system message of its own that goes first.
};

// `turns` has the turn of each message, or null for one that is ignored.
Plan make_plan(const Conversation& conversation, std::span<const Message> messages,
               Conversation::Turns turns, policy::TamperResponse on_tamper,
               std::string_view preamble);

}  // namespace seamline::history
