#include "incident/item.h"

namespace seamline::incident {

json::Object to_json(const Item& item) {
  return json::Object()
      .set("kind", item.kind)
      .set("id", item.id)
      .set("user", item.user)
      .set_or_null("conversation", item.conversation)
      .set_or_null("conversation_title", item.conversation_title)
      .set("turn", item.turn)
      .set("at", item.at)
      .set_or_null("origin", item.origin)
      .set("text", item.text)
      .set("state", item.state)
      .set("link", item.tie.link)
      .set_or_null("via", item.tie.via);
}

}  // namespace seamline::incident
