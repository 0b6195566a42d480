#include "wire/chat_calls.h"

#include <fmt/core.h>

#include "base/text.h"
#include "wire/chat_signatures.h"
#include "wire/errors.h"
#include "wire/members.h"

namespace seamline::wire::chat {
namespace {

using history::Call;

Call read_invocation(json::Value invocation, bool free_form) {
  const auto [name, arguments, input] =
      pick(invocation, "a call's function", "name", "arguments", "input");
  const json::Value given = free_form ? input : arguments;
  // Some servers send the arguments as an object.
  const bool is_json = given.has_value() && !given.is_string();
  return {.name = std::string(text_of(name)),
          .arguments = std::string(is_json ? given.raw() : given.text()),
          .free_form = free_form};
}

// A whole call, or a fragment of one.
Call read_call(json::Value value) {
  const auto [id, type, function, custom] =
      pick(value, "a tool call", "id", "type", "function", "custom");
  const std::string_view kind = text_of(type);
  if (!is_among(kind, {"", "function", "builtin_function", "custom"})) {
    throw Malformed(fmt::format("a tool call has the unknown type {}", quoted(kind)));
  }
  const bool free_form = kind == "custom" || !is_empty(custom);
  if (free_form && (kind == "function" || !is_empty(function))) {
    throw Malformed("a tool call is both a function and a custom tool");
  }
  const json::Value invocation = free_form ? custom : function;
  Call call = invocation.has_value() ? read_invocation(invocation, free_form)
                                     : Call{.free_form = free_form};
  call.id = text_of(id);
  return call;
}

void require_names(const std::vector<Call>& calls) {
  if (std::ranges::any_of(calls, &std::string::empty, &Call::name)) {
    throw Malformed("a tool call has no name");
  }
}

bool is_limit(std::string_view finish_reason) {
  return is_among(finish_reason, {"length", "model_length", "content_filter"});
}

void join(Call& call, const Call& fragment) {
  if (call.id.empty()) call.id = fragment.id;
  // Some servers repeat the name in each fragment.
  if (call.name != fragment.name) call.name += fragment.name;
  call.arguments += fragment.arguments;
  call.free_form |= fragment.free_form;
}

}  // namespace

std::string legacy_id(std::string_view name) {
  return std::string("function:").append(name);
}

bool is_legacy(const Call& call) {
  return call.id == legacy_id(call.name);
}

std::vector<Call> read_calls(json::Value tool_calls, json::Value function_call) {
  std::vector<Call> calls;
  calls.reserve(tool_calls.size());
  for (const json::Value call : list_of(tool_calls)) calls.push_back(read_call(call));
  if (!is_empty(function_call)) {
    Call& call = calls.emplace_back(read_invocation(function_call, false));
    call.id = legacy_id(call.name);
  }
  require_names(calls);
  return calls;
}

json::Object write_invocation(const Call& call) {
  return json::Object()
      .set("name", call.name)
      .set(call.free_form ? "input" : "arguments", call.arguments);
}

json::Object write_call(const Call& call) {
  const std::string_view type = call.free_form ? "custom" : "function";
  return json::Object().set("id", call.id).set("type", type).set(type, write_invocation(call));
}

Result<std::vector<Call>> whole_calls(std::vector<Call> calls, std::string_view finish_reason) {
  if (calls.empty()) return calls;
  const Call& last = calls.back();
  if (is_limit(finish_reason)) {
    const auto arguments = json::Document::parse(last.arguments);
    if (last.free_form || !arguments || !arguments->root().is_object()) calls.pop_back();
  } else if (is_among(finish_reason, {"", "error"})) {
    // Cut JSON needs no such care, since the gate holds what doesn't parse.
    if (last.free_form || text::trim(last.arguments).empty()) return unfinished_answer();
  }
  return calls;
}

std::string_view reason_without_calls(std::string_view finish_reason) {
  return is_limit(finish_reason) ? finish_reason : "stop";
}

void CallCollector::add(json::Value tool_calls, json::Value function_call) {
  for (const json::Value value : list_of(tool_calls)) {
    const Call fragment = read_call(value);
    if (fragment == Call{} && is_empty(value["extra_content"])) continue;
    const std::size_t place = place_of(value["index"], fragment);
    extend(place, fragment);
    for (const json::Value member : value) {
      if (is_among(member.key(), {"index", "id", "type", "function", "custom"})) continue;
      if (member.has_value()) extras_[place][std::string(member.key())] = member.raw();
    }
  }
  if (is_empty(function_call)) return;
  if (!legacy_) legacy_.emplace();
  join(*legacy_, read_invocation(function_call, false));
}

// Some servers give no index, and some give every call the same.
std::size_t CallCollector::place_of(json::Value index, const Call& fragment) {
  const auto number = index.integer();
  std::size_t place = calls_.size();
  if (number) {
    if (const auto known = by_index_.find(*number); known != by_index_.end()) place = known->second;
  } else if (const auto known = by_id_.find(fragment.id); known != by_id_.end()) {
    place = known->second;
  } else if (!calls_.empty() && fragment.name.empty()) {
    place = calls_.size() - 1;
  }
  if (place < calls_.size() && !fragment.name.empty() && !fragment.id.empty() &&
      !calls_[place].id.empty() && fragment.id != calls_[place].id) {
    place = calls_.size();
  }
  if (number) by_index_[*number] = place;
  return place;
}

void CallCollector::extend(std::size_t place, const Call& fragment) {
  if (place == calls_.size()) {
    calls_.emplace_back();
    extras_.emplace_back();
  }
  join(calls_[place], fragment);
  if (!fragment.id.empty()) by_id_[fragment.id] = place;
}

void CallCollector::finish() {
  if (legacy_) {
    legacy_->id = legacy_id(legacy_->name);
    extend(calls_.size(), *legacy_);
  }
  require_names(calls_);
}

void CallCollector::pass_signature_to(std::size_t heir) {
  std::string signature = inherited_signature(extras_.front()["extra_content"]);
  if (!signature.empty()) extras_.at(heir).try_emplace("extra_content", std::move(signature));
}

json::Object CallCollector::delta(std::size_t index, std::size_t number) const {
  if (legacy_ && index + 1 == calls_.size()) {
    return json::Object().set("function_call", write_invocation(calls_[index]));
  }
  json::Object call = write_call(calls_.at(index)).set("index", number);
  for (const auto& [key, raw] : extras_[index]) call.set(key, json::Raw{raw});
  return json::Object().set("tool_calls", json::Array().add(call));
}

}  // namespace seamline::wire::chat
