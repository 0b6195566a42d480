#include "wire/sealed.h"

#include <fmt/core.h>

#include "base/crypto.h"
#include "base/fields.h"
#include "history/review.h"
#include "wire/members.h"

namespace seamline::wire {
namespace {

// What a copy of a part still has, however a client respells the rest.
std::string key_of(json::Value part) {
  const std::string_view type = part["type"].text();
  const bool is_result = type.ends_with("_output") || type.ends_with("_result");
  for (const std::string_view member :
       {"call_id", "tool_use_id", "id", "signature", "data", "encrypted_content"}) {
    if (const std::string_view id = part[member].text(); !id.empty()) return pack(is_result, id);
  }
  return pack(type, part["content"].text());
}

}  // namespace

bool is_thinking(json::Value part) {
  return is_among(part["type"].text(), {"thinking", "redacted_thinking", "reasoning"});
}

std::string continued_record(std::string_view earlier, std::string_view own) {
  if (!earlier.starts_with('[')) return std::string(own);
  if (own.empty()) return std::string(earlier);
  return fmt::format("{},{}", earlier.substr(0, earlier.size() - 1), own.substr(1));
}

void SealedWriter::add(json::Value part, std::string_view leads_to, std::string_view retained) {
  json::Object entry;
  entry.set("part", json::Raw{part.raw()}).set_nonempty("leads_to", leads_to);
  if (!retained.empty()) entry.set("retained", json::Raw{retained});
  entries_.add(entry);
  if (is_thinking(part) || part["type"].text().ends_with("_output")) return;
  if (keys_.empty()) compacts_ = part["type"].text().starts_with("compaction");
  keys_ += key_of(part);
}

std::string SealedWriter::stand_in() const {
  if (keys_.empty()) return {};
  return fmt::format("{}{}]", compacts_ ? history::kCompaction : "[the provider's hosted tool ",
                     to_hex(sha256(keys_).view()));
}

void SealedWriter::stand_in_if_blank(history::Message& turn,
                                     std::deque<std::string>& joined) const {
  if (!turn.is_blank()) return;
  turn.text = joined.emplace_back(stand_in());
  turn.breaks.clear();
}

SealedRecord::SealedRecord(const history::Rewrite& rewrite) : is_unchanged_(!rewrite.reasoning) {
  if (!rewrite.reasoning || !rewrite.reasoning->starts_with('[')) return;
  record_ = reparse(*rewrite.reasoning);
  for (const json::Value entry : record_->root()) entries_.emplace(key_of(entry["part"]), entry);
}

SealedRecord::Original SealedRecord::take(json::Value copy) {
  if (is_unchanged_) return {.part = copy};
  const std::string key = key_of(copy);
  const auto found = entries_.lower_bound(key);
  if (found == entries_.end() || found->first != key) return {};
  const json::Value entry = found->second;
  entries_.erase(found);
  return {entry["part"], entry["leads_to"].text(), entry["retained"]};
}

}  // namespace seamline::wire
