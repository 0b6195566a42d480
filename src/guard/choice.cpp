#include "guard/choice.h"

#include <algorithm>

#include "guard/codes.h"
#include "guard/exchange.h"
#include "guard/memory_notices.h"
#include "guard/notices.h"
#include "guard/run.h"

namespace seamline::guard {

std::string notices_of(Core& core, const Exchange& exchange, const Choice& choice,
                       bool with_memory) {
  const policy::Policy& policy = core.policy();
  std::string notices;
  const auto add = [&](std::string_view notice) {
    notices.append(notices.empty() ? "" : "\n\n").append(notice);
  };
  const auto language = [&] { return language_of(exchange.intake.turns); };
  if (!choice.reply.empty()) add(choice.reply);
  const std::size_t links = choice.text->disabled_links().size();
  if (links > 0 && policy.level != policy::Level::observe) add(notice_of_links(links, language()));
  for (const Ruling& ruling : choice.rulings) {
    if (ruling.is_released) continue;
    const access::Approval* approval = ruling.approval ? &*ruling.approval : nullptr;
    if ((approval == nullptr ? ruling.verdict.approver : approval->approver) ==
        policy::Approver::reviewer) {
      // Several such calls would each say the same.
      const std::string notice = notice_of_review(policy.approvals, approval, language());
      if (!text::contains(notices, notice)) add(notice);
      continue;
    }
    add(notice_of_hold(ruling.call->name, ruling.verdict, approval,
                       approval == nullptr ? Ways() : ways_to_decide(core, exchange, *approval),
                       language()));
  }
  const bool ends_turn = std::ranges::none_of(choice.rulings, &Ruling::is_released);
  for (const access::Approval& approval : choice.untold_holds) {
    if (ends_turn)
      add(notice_of_sub_agents_hold(approval, ways_to_decide(core, exchange, approval),
                                    language()));
  }
  if (with_memory && policy.memory.citations == policy::Citations::footnote) {
    std::ranges::for_each(notices_of_memory(core, exchange, choice.memory, ends_turn), add);
  }
  if (with_memory && notices.empty() && choice.rulings.empty() && choice.text->is_only_tags())
    add(say(language(), "memory.no_answer"));
  if (notices.empty()) return notices;
  notices = core.secrets().mask(notices);
  // Such a client tells the model to try again, unless the answer has a call.
  if (exchange.call_syntax.asks && ends_turn && !choice.rulings.empty())
    notices = clients::as_question(notices);
  return choice.draft.text.empty() ? notices : "\n\n" + notices;
}

std::string rest_of_text(const Choice& choice) {
  return choice.text->rest([&](const history::Call& call) {
    return std::ranges::find(choice.rulings, &call, &Ruling::call)->is_released;
  });
}

void hand_over_to_prompt(Core& core, const Exchange& exchange, const Choice& choice) {
  for (const Ruling& ruling : choice.rulings) {
    if (!ruling.may_go_to_prompt || !ruling.approval || !ruling.goes_to_prompt()) continue;
    const std::string reason =
        notice_of_prompt(ruling.verdict, ways_to_decide(core, exchange, *ruling.approval),
                         language_of(exchange.intake.turns));
    core.run()->hand_over(ruling.call->id, ruling.approval->id, core.secrets().mask(reason));
  }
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
  const std::span<const std::string> disabled = choice.text->disabled_links();
  if (disabled.empty()) return;
  json::Array links;
  for (const std::string& link : disabled.first(std::min(disabled.size(), kLinksLogged)))
    links.add(link);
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
