#include "incident/revocation.h"

#include <algorithm>

#include "base/crypto.h"
#include "base/fields.h"

namespace seamline::incident {

Remedy remedy_for(const Item& item, bool is_wide) {
  if (!item.tie.is_derived() && !is_wide) return Remedy::none;
  const bool is_active = item.state == "active";
  switch (item.kind) {
    case ItemKind::turn:
      return is_active ? Remedy::withhold : Remedy::none;
    case ItemKind::memory:
      if (!is_active || !item.is_current) return Remedy::none;
      return item.clean_version > 0 ? Remedy::roll_back : Remedy::quarantine;
    case ItemKind::grant:
      return is_active ? Remedy::withdraw : Remedy::none;
    case ItemKind::call:
      return item.state == "pending" || item.state == "approved" ? Remedy::reject : Remedy::none;
    case ItemKind::proposal:
      return item.state == "pending" ? Remedy::reject : Remedy::none;
  }
  return Remedy::none;
}

std::size_t Preview::changes() const {
  return static_cast<std::size_t>(std::ranges::count_if(
      items, [&](const Item& item) { return remedy_for(item, is_wide) != Remedy::none; }));
}

std::size_t Preview::calls_run() const {
  return static_cast<std::size_t>(std::ranges::count_if(items, [&](const Item& item) {
    return item.has_run() && (is_wide || item.tie.is_derived());
  }));
}

std::string Preview::digest() const {
  FieldWriter fields;
  for (const Item& item : items) {
    const Remedy remedy = remedy_for(item, is_wide);
    if (remedy != Remedy::none) fields.add(item.id, remedy, item.version, item.clean_version);
  }
  return to_hex(sha256(fields.bytes()).view().substr(0, 8));
}

json::Object to_json(const Preview& preview) {
  json::Array items;
  for (const Item& item : preview.items) {
    items.add(to_json(item).set("action", remedy_for(item, preview.is_wide)));
  }
  return json::Object()
      .set("items", items)
      .set("changes", preview.changes())
      .set("calls_run", preview.calls_run())
      .set("digest", preview.digest());
}

json::Object to_json(const Step& step) {
  return json::Object()
      .set("kind", step.kind)
      .set("id", step.id)
      .set("user", step.user)
      .set_or_null("conversation", step.conversation)
      .set("turn", step.turn)
      .set("action", step.remedy)
      .set("state_before", step.state)
      .set("version_before", step.version > 0 ? std::optional(step.version) : std::nullopt);
}

Step step_from(json::Value value) {
  return {.kind = parse_enum<ItemKind>(value["kind"].text()).value_or(ItemKind::turn),
          .id = std::string(value["id"].text()),
          .user = UserName(value["user"].text()),
          .conversation = ConversationId(value["conversation"].text()),
          .turn = value["turn"].integer(),
          .remedy = parse_enum<Remedy>(value["action"].text()).value_or(Remedy::none),
          .state = std::string(value["state_before"].text()),
          .version = value["version_before"].integer().value_or(0)};
}

std::size_t Revocation::changes() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(steps, [](const Step& step) { return step.remedy != Remedy::none; }));
}

json::Object to_json(const Revocation& revocation) {
  json::Array steps;
  for (const Step& step : revocation.steps) steps.add(to_json(step));
  json::Array kept;
  for (const std::string& id : revocation.kept) kept.add(id);
  return json::Object()
      .set("id", revocation.id)
      .set("status", revocation.is_undone ? "undone" : "applied")
      .set("source", revocation.source)
      .set("reason", revocation.reason)
      .set("by", revocation.by)
      .set("at", revocation.at)
      .set("changes", revocation.changes())
      .set("items", steps)
      .set("kept", kept);
}

}  // namespace seamline::incident
