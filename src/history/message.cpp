#include "history/message.h"

#include "base/fields.h"
#include "base/text.h"

namespace seamline::history {

bool Message::is_blank() const {
  return role == Role::assistant && calls.empty() && attachments.empty() &&
         text::trim(text).empty();
}

Digest digest_of(const Message& message) {
  FieldWriter fields;
  fields.add(message.role, message.call_id, message.attachments,
             message.role == Role::assistant ? text::trim(message.text) : message.text);
  for (const Call& call : message.calls) fields.add(call.id, call.name, call.arguments);
  return sha256(fields.bytes());
}

Digest digest_of(const std::vector<Tool>& tools) {
  FieldWriter fields;
  fields.add(Role::definitions);
  for (const Tool& tool : tools) fields.add(tool.definition);
  return sha256(fields.bytes());
}

}  // namespace seamline::history
