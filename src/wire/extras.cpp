#include "wire/extras.h"

#include <algorithm>

#include "base/text.h"
#include "wire/members.h"

namespace seamline::wire {
namespace {

void append_strings(std::string& out, json::Value value) {
  // A signature can spell a short name by chance.
  if (value.is_string() && value.key().ends_with("signature")) return;
  out += value.text();
  for (const json::Value child : value) append_strings(out, child);
}

bool repeats(std::string_view text, const history::Call& call) {
  return text::contains(text, call.name) ||
         (!call.arguments.empty() && text::contains(text, call.arguments));
}

}  // namespace

bool carries_call(json::Value member) {
  if (!member.is_object() && !member.is_array()) return false;
  std::string key = text::lower(member.key());
  std::erase(key, '_');
  if (is_among(key, {"toolcalls", "toolcall", "tooluse", "functioncalls", "functioncall"})) {
    return !is_empty(member);
  }
  const bool is_named = member["name"].is_string();
  for (const json::Value child : member) {
    if (is_named && is_among(child.key(), {"arguments", "args", "input"})) return true;
    if (carries_call(child)) return true;
  }
  return false;
}

void Extras::note(json::Value member) {
  // Reasoning may speak of a held call here as in `reasoning`, and the provider needs it back.
  if (is_among(member.key(), {"reasoning_details", "thinking_blocks"})) return;
  append_strings(texts_[std::string(member.key())], member);
}

void Extras::apply(const Proposal& proposal, const Release& release, bool text_changed) {
  if (!text_changed && release.calls.size() == proposal.calls.size()) return;
  // These spell out the whole answer in forms that we can't read.
  barred_.insert({"logprobs", "token_ids", "audio"});
  for (std::size_t index = 0; index < proposal.calls.size(); ++index) {
    if (std::ranges::binary_search(release.calls, index)) continue;
    for (const auto& [key, text] : texts_) {
      if (repeats(text, proposal.calls[index])) barred_.insert(key);
    }
  }
}

bool Extras::passes(json::Value member) const {
  return is_empty(member) || (!barred_.contains(member.key()) && !carries_call(member));
}

}  // namespace seamline::wire
