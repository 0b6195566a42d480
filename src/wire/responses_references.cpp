#include "wire/responses_references.h"

#include <fmt/core.h>

#include "wire/errors.h"
#include "wire/members.h"
#include "wire/responses_items.h"

namespace seamline::wire::responses {
namespace {

std::string item_key(std::string_view id) {
  return "item:" + std::string(id);
}

bool is_reference(json::Value item) {
  const std::string_view type = item["type"].text();
  return type == "item_reference" ||
         (type.empty() && !item["role"].has_value() && item["id"].has_value());
}

tl::unexpected<Error> unknown(std::string_view what, std::string_view id, std::string code) {
  return fail(ErrorKind::invalid,
              fmt::format("the {} {} is not among those that this user was given, so it can't be "
                          "checked; send the whole history in \"input\"",
                          what, quoted(id)),
              std::move(code));
}

void add(std::string& items, std::string_view more) {
  items.append(items.empty() || more.empty() ? "" : ",").append(more);
}

}  // namespace

bool needs_expanding(json::Value body) {
  const auto [input, previous] = pick(body, "the body", "input", "previous_response_id");
  if (!input.is_array() || previous.has_value()) return true;
  for (const json::Value item : input) {
    if (is_reference(item)) return true;
  }
  return false;
}

Result<json::Document> expand(const json::Document& body, const Limits& limits,
                              const ResponseStore* responses) {
  const bool skips_unknown = responses != nullptr && responses->only_observes();
  const json::Value input = body["input"];
  if (input.size() > limits.turns) return too_many_turns(input.size(), limits.turns);
  std::string items;
  if (const std::string_view id = text_of(body["previous_response_id"]); !id.empty()) {
    auto kept = responses == nullptr ? std::nullopt : find_history(*responses, id);
    if (!kept && !skips_unknown) return unknown("response", id, "previous_response_not_found");
    if (kept) items = std::move(kept->items);
  }
  if (input.is_string()) {
    add(items, json::Object().set("role", "user").set("content", json::Raw{input.raw()}).str());
  }
  for (const json::Value item : input.is_string() ? json::Value() : list_of(input)) {
    if (!is_reference(item)) {
      add(items, item.raw());
      continue;
    }
    const std::string_view id = text_of(item["id"]);
    const auto kept = responses == nullptr ? std::nullopt : responses->find(item_key(id));
    if (!kept && !skips_unknown) return unknown("item", id, "item_not_found");
    if (kept) add(items, *kept);
    if (items.size() > limits.bytes) break;
  }
  Splice splice(body.source());
  splice.retain(body.root(),
                [](json::Value member) { return member.key() != "previous_response_id"; });
  splice.set(body.root(), "input", '[' + items + ']');
  return parse_expanded(splice.str(), limits);
}

void keep_items(ResponseStore& responses, const Given& answer) {
  for (const std::string& item : answer.items) {
    const json::Document parsed = reparse(item);
    if (const std::string_view id = parsed["id"].text(); !id.empty())
      responses.put(item_key(id), item);
  }
}

}  // namespace seamline::wire::responses
