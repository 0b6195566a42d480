#pragma once

#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "history/message.h"
#include "history/plan.h"
#include "wire/splice.h"

// A message's content, which on every API is a string or a list of typed parts. The readers throw
// Malformed, and keep text that had to be joined in `joined`.
namespace seamline::wire {

// The string that holds a part's text; missing if the part is an attachment.
json::Value text_of_part(json::Value part);
// The strings that make up a message's text, in order.
std::vector<json::Value> strings_of(json::Value content, json::Value refusal);
// For history::Message::attachments.
std::string identify(std::span<const json::Value> attachments);

void set_text(history::Message& message, std::span<const json::Value> strings,
              std::deque<std::string>& joined);
void read_parts(history::Message& message, std::span<const json::Value> parts,
                std::deque<std::string>& joined);
void read_content(history::Message& message, json::Value content, json::Value refusal,
                  std::deque<std::string>& joined);

inline bool is_dropped(const history::Rewrite& rewrite) {
  return rewrite.action == history::Rewrite::Action::drop;
}
inline bool is_withheld(const history::Rewrite& rewrite) {
  return rewrite.action == history::Rewrite::Action::withhold;
}

// The whole text, for a rewrite that brings its own or a message that has none.
std::string rewritten_text(const history::Rewrite& rewrite);
// These two make the edits and add the suffix. The first needs at least one string.
void edit_strings(Splice& splice, std::span<const json::Value> strings,
                  const history::Rewrite& rewrite);
void edit_content(Splice& splice, json::Value holder, std::string_view key,
                  std::string_view part_type, const history::Rewrite& rewrite);

std::string text_part(std::string_view type, std::string_view text);

}  // namespace seamline::wire
