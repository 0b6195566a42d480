#include <algorithm>
#include <map>

#include "history/envelope.h"
#include "wire/chat_calls.h"
#include "wire/chat_message.h"
#include "wire/chat_parts.h"
#include "wire/content.h"
#include "wire/members.h"

namespace seamline::wire::chat {
namespace {

using history::Call;
using history::Rewrite;

bool is_call_key(std::string_view key) {
  return key == "tool_calls" || key == "function_call";
}

bool is_reasoning_key(std::string_view key) {
  return key == "reasoning_content" || key == "reasoning";
}

// The members that hold `calls`. One that the message has too keeps its unknown members.
json::Object write_calls(const std::vector<Call>& calls, json::Value copies) {
  std::map<std::string_view, json::Value> by_id;
  for (const json::Value copy : copies) by_id.emplace(copy["id"].text(), copy);
  json::Object members;
  json::Array list;
  for (const Call& call : calls) {
    const json::Value copy = by_id[call.id];
    if (!copy.exists() && is_legacy(call) && members.empty()) {
      members.set("function_call", write_invocation(call));
      continue;
    }
    json::Object written = write_call(call);
    for (const json::Value member : copy) {
      if (is_among(member.key(), {"id", "type", "function", "custom"})) continue;
      written.set(member.key(), json::Raw{member.raw()});
    }
    list.add(written);
  }
  return members.set_nonempty("tool_calls", list);
}

std::string_view inside(std::string_view object) {
  return object.substr(1, object.size() - 2);
}

std::string placeholder_for(json::Value message, const Rewrite& rewrite) {
  const std::string_view role = rewrite.as_user ? "user" : message["role"].text();
  json::Object placeholder;
  placeholder.set("role", role).set("content", history::kQuarantined);
  if (role == "tool") placeholder.set("tool_call_id", message["tool_call_id"].text());
  if (role == "function") placeholder.set("name", message["name"].text());
  std::vector<Call> calls = read_calls(message["tool_calls"], message["function_call"]);
  if (calls.empty()) return placeholder.str();
  for (Call& call : calls) call.arguments = "{}";
  return placeholder.str().insert(1, std::string(inside(write_calls(calls, {}).str())) + ',');
}

// The Agents SDK nests a copy of the message's members in its text part. Such a copy goes upstream
// only while it is the same as what was checked.
void drop_unchecked_copies(Splice& splice, json::Value part, json::Value message,
                           const Rewrite& rewrite) {
  splice.retain(part, [&](json::Value member) {
    const std::string_view key = member.key();
    const bool is_copy = is_call_key(key) || is_reasoning_key(key) || key == "content" ||
                         (key == "refusal" && part["type"].text() != "refusal");
    if (!is_copy || is_empty(member)) return true;
    const bool replaced =
        is_call_key(key) ? rewrite.calls != nullptr : !is_reasoning_key(key) || rewrite.reasoning;
    return !replaced && member.raw() == message[key].raw();
  });
}

// Puts `text` in the place of all the message's text.
void replace_text(Splice& splice, json::Value message, std::string_view text) {
  const json::Value content = message["content"];
  if (const json::Value refusal = message["refusal"]; !refusal.text().empty()) {
    splice.replace(refusal.raw(), "null");
  }
  const std::size_t attachments =
      splice.retain(content, [](json::Value part) { return !text_of_part(part).exists(); });
  if (!content.is_array()) {
    splice.set(message, "content", json::quote(text));
  } else if (!text.empty() || attachments == 0) {
    splice.append(content, text_part("text", text));
  }
}

void rewrite_text(Splice& splice, json::Value message, const Rewrite& rewrite) {
  const json::Value content = message["content"];
  const bool changes = rewrite.text || !rewrite.edits.empty() || !rewrite.suffix.empty();
  if (!rewrite.text) {
    for (const json::Value part : content) {
      if (text_of_part(part).exists()) drop_unchecked_copies(splice, part, message, rewrite);
    }
  }
  if (!changes) return;

  const std::vector<json::Value> strings = strings_of(content, message["refusal"]);
  if (rewrite.text || strings.empty()) {
    replace_text(splice, message, rewritten_text(rewrite));
  } else {
    edit_strings(splice, strings, rewrite);
  }
}

void restore_members(Splice& splice, json::Value message, const Rewrite& rewrite) {
  splice.retain(message, [&](json::Value member) {
    return !(rewrite.calls != nullptr && is_call_key(member.key())) &&
           !(rewrite.reasoning && is_reasoning_key(member.key()));
  });
  if (rewrite.calls != nullptr && !rewrite.calls->empty()) {
    splice.append(message, inside(write_calls(*rewrite.calls, message["tool_calls"]).str()));
  }
  if (!rewrite.reasoning) return;
  // A record made through another API has its own encoding, and is left out.
  const auto record = json::Document::parse(*rewrite.reasoning);
  if (!record) return;
  for (const json::Value member : record->root()) {
    if (!is_reasoning_key(member.key())) continue;
    splice.append(message, json::quote(member.key()).append(":").append(member.raw()));
  }
}

void rewrite_kept(Splice& splice, json::Value message, const Rewrite& rewrite) {
  if (rewrite.as_user) splice.replace(message["role"].raw(), "\"user\"");
  if (rewrite.calls != nullptr || rewrite.reasoning) restore_members(splice, message, rewrite);
  rewrite_text(splice, message, rewrite);
}

// The message with the thinking on record, which is in the list that the text is in too.
std::string with_thinking_restored(json::Value message, const Rewrite& rewrite) {
  const auto record = json::Document::parse(rewrite.reasoning.value_or(""));
  const json::Document restored =
      reparse(with_thinking(message, record ? (*record)["thinking"].text() : ""));
  Splice splice(restored.source());
  rewrite_kept(splice, restored.root(), rewrite);
  return splice.str();
}

}  // namespace

void rewrite_message(Splice& splice, json::Value message, const Rewrite& rewrite) {
  if (rewrite.action == Rewrite::Action::withhold) {
    splice.replace(message.raw(), placeholder_for(message, rewrite));
  } else if (rewrite.reasoning && !thinking_in(message["content"]).empty()) {
    splice.replace(message.raw(), with_thinking_restored(message, rewrite));
  } else {
    rewrite_kept(splice, message, rewrite);
  }
}

}  // namespace seamline::wire::chat
