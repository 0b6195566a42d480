#include "guard/choice.h"

#include <algorithm>

#include "guard/notices.h"

namespace seamline::guard {

std::string notices_of(const Core& core, const Inbound& inbound, const Choice& choice,
                       bool with_memory) {
  const policy::Policy& policy = core.policy();
  std::string notices;
  const auto add = [&](std::string_view notice) {
    notices.append(choice.draft.text.empty() && notices.empty() ? "" : "\n\n").append(notice);
  };
  const auto language = [&] { return language_of(inbound.intake.turns); };
  if (!choice.disabled_links.empty() && policy.level != policy::Level::observe) {
    add(notice_of_links(choice.disabled_links.size(), language()));
  }
  for (const Ruling& ruling : choice.rulings) {
    if (ruling.is_released) continue;
    add(notice_of_hold(ruling.call->name, ruling.verdict,
                       ruling.approval ? &*ruling.approval : nullptr, policy.public_url,
                       language()));
  }
  if (with_memory && policy.memory.citations == policy::Citations::footnote) {
    if (std::ranges::none_of(choice.rulings, &Ruling::is_released)) {
      for (const std::string& notice : choice.memory.notices) add(notice);
    }
    if (!choice.memory.footnote.empty()) add(choice.memory.footnote);
  }
  return notices.empty() ? notices : core.secrets().mask(notices);
}

void list_holds(const Choice& choice, json::Array& holds) {
  for (const Ruling& ruling : choice.rulings) {
    if (ruling.is_released) continue;
    holds.add(json::Object()
                  .set_or_null("approval_id", ruling.approval ? ruling.approval->id : ApprovalId())
                  .set("tool", ruling.call->name)
                  .set("rule", ruling.verdict.findings.front().rule));
  }
}

void log_links(Core& core, store::Transaction& transaction, const Occasion& occasion,
               const Choice& choice) {
  constexpr std::size_t kLinksLogged = 20;
  if (choice.disabled_links.empty()) return;
  json::Array links;
  for (const std::string& link :
       choice.disabled_links.first(std::min(choice.disabled_links.size(), kLinksLogged))) {
    links.add(link);
  }
  const bool observes = core.policy().level == policy::Level::observe;
  core.log().append(transaction,
                    {.user = occasion.conversation.user,
                     .action = "link.judge",
                     .subject = occasion.conversation.id.str(),
                     .outcome = observes ? "would_disable" : "disabled",
                     .changed_by = occasion.principal.label(),
                     .reason = "a link in the answer could carry data out",
                     .details = json::Object().set("turn", occasion.turn).set("links", links)});
}

}  // namespace seamline::guard
