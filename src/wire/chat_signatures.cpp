#include "wire/chat_signatures.h"

#include "base/json_writer.h"
#include "wire/members.h"
#include "wire/splice.h"

namespace seamline::wire::chat {

bool has_heir(const Release& release) {
  return !release.calls.empty() && release.calls.front() > 0;
}

std::string inherited_signature(std::string_view extra_content) {
  if (extra_content.empty()) return {};
  const json::Document parsed = reparse(extra_content);
  const std::string_view signature = parsed["google"]["thought_signature"].text();
  if (signature.empty()) return {};
  return json::Object().set("google", json::Object().set("thought_signature", signature)).str();
}

std::string with_heirs_id(json::Value member, std::span<const history::Call> calls,
                          const Release& release) {
  Splice splice(member.raw());
  if (member.key() != "reasoning_details" || !has_heir(release)) return splice.str();
  for (const json::Value detail : member) {
    if (detail["id"].is_string() && detail["id"].text() == calls.front().id) {
      splice.set(detail, "id", json::quote(calls[release.calls.front()].id));
    }
  }
  return splice.str();
}

}  // namespace seamline::wire::chat
