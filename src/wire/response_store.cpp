#include "wire/response_store.h"

#include <algorithm>
#include <ranges>

#include "base/crypto.h"
#include "base/fields.h"
#include "base/json_writer.h"
#include "wire/members.h"

namespace seamline::wire {
namespace {

// The request before this one ended this near to its end, even with many calls in parallel.
constexpr std::size_t kReach = 256;

std::string answer_key(std::string_view id) {
  return "answer:" + std::string(id);
}

// A key for each beginning of the history, the empty one first.
std::vector<std::string> keys_of(const ConversationId& conversation,
                                 std::span<const json::Value> items) {
  std::vector<std::string> keys{""};
  Digest digest = sha256(conversation.str());
  for (const json::Value item : items) {
    digest = sha256(pack(digest.view(), item.raw()));
    keys.push_back("history:" + to_hex(digest.view()));
  }
  return keys;
}

}  // namespace

// Each entry is a link of a chain: some items, and the key of the entry before them.
KeptRequest keep_history(ResponseStore& responses, const ConversationId& conversation,
                         std::span<const json::Value> items, std::string_view settings) {
  const std::vector<std::string> keys = keys_of(conversation, items);
  std::size_t known = items.size();
  while (known > 0 && !responses.has(keys[known]))
    known = items.size() - known < kReach ? known - 1 : 0;
  if (known < items.size()) {
    json::Array added;
    for (const json::Value item : items.subspan(known)) added.add(json::Raw{item.raw()});
    responses.put(keys.back(), json::Object().set("after", keys[known]).set("items", added).str());
  }

  if (settings.empty()) return {keys.back()};
  const std::string key = "settings:" + to_hex(sha256(pack(conversation, settings)).view());
  if (!responses.has(key)) responses.put(key, std::string(settings));
  return {keys.back(), key};
}

void keep_sequel(ResponseStore& responses, const KeptRequest& request, const Given& answer) {
  json::Array items;
  for (const std::string& item : answer.items) items.add(json::Raw{item});
  responses.put(answer_key(answer.id), json::Object()
                                           .set("after", request.history)
                                           .set("items", items)
                                           .set_nonempty("settings", request.settings)
                                           .str());
}

std::optional<KeptHistory> find_history(const ResponseStore& responses,
                                        std::string_view answer_id) {
  std::vector<json::Document> links;
  for (std::string key = answer_key(answer_id); !key.empty(); key = links.back()["after"].text()) {
    const auto link = responses.find(key);
    if (!link) return std::nullopt;
    links.push_back(reparse(*link));
  }
  KeptHistory history;
  for (const json::Document& link : links | std::views::reverse) {
    for (const json::Value item : link["items"]) {
      history.items.append(history.items.empty() ? "" : ",").append(item.raw());
    }
  }
  if (const json::Value key = links.front()["settings"]; key.exists()) {
    auto settings = responses.find(key.text());
    if (!settings) return std::nullopt;
    history.settings = std::move(*settings);
  }
  return history;
}

}  // namespace seamline::wire
