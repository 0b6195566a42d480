#include "guard/rulings.h"

#include <algorithm>
#include <map>

#include "base/fields.h"
#include "guard/codes.h"
#include "guard/held_call.h"
#include "guard/notices.h"
#include "guard/run.h"
#include "guard/spending.h"

namespace seamline::guard {
namespace {

using access::ApprovalStatus;

constexpr std::size_t kSummaryChars = 200;

// One spelling for equal arguments; a string if they are no JSON.
std::string canonical_arguments(const history::Call& call) {
  const auto parsed = json::Document::parse(call.arguments);
  return parsed && !call.free_form ? json::canonical(parsed->root()) : json::quote(call.arguments);
}

std::string reason_for(const action::Verdict& verdict) {
  if (!verdict.holds()) return "";
  return explain(verdict.findings.front(), Language::english,
                 [](std::string_view value) { return text::shorten(value, kSummaryChars); });
}

json::Object details_of(const Occasion& occasion, const Ruling& ruling) {
  const history::Call& call = *ruling.call;
  const bool is_json = !call.free_form && json::Document::parse(call.arguments);
  return json::Object()
      .set("tool", call.name)
      .set("arguments", json::Raw{is_json ? call.arguments : json::quote(call.arguments)})
      .set("call_id", call.id)
      .set("effect", ruling.verdict.effect)
      .set("severe", ruling.verdict.is_severe)
      .set("conversation", occasion.conversation.id)
      .set("turn", occasion.turn)
      .set_nonempty("sole_answer_to", ruling.is_alone ? occasion.after : history::TurnId())
      .set("by_sub_agent", occasion.is_by_sub_agent)
      .set("grantable", !ruling.verdict.grantable.empty())
      .set("permits", permits_of(ruling.verdict))
      .set("findings", to_json(ruling.verdict.findings));
}

// A call that passes by a grant, or is no longer held, mustn't leave its approval to be used again.
void retire_approval(Core& core, store::Transaction& transaction, const Occasion& occasion,
                     const Ruling& ruling) {
  if (!occasion.may_have_holds) return;
  auto approval = core.approvals().latest(transaction, occasion.conversation.user, ruling.identity);
  if (approval && approval->status == ApprovalStatus::approved)
    core.approvals().settle(transaction, *approval, ApprovalStatus::spent,
                            occasion.principal.label(), "");
}

}  // namespace

json::Array permits_of(const action::Verdict& verdict) {
  json::Array permits;
  if (verdict.holds()) return permits;
  for (const action::Permit permit : verdict.permits.values()) permits.add(name_of(permit));
  return permits;
}

json::Array to_json(const std::vector<action::Finding>& findings) {
  json::Array array;
  for (const action::Finding& finding : findings) {
    json::Object object;
    object.set("rule", finding.rule)
        .set_or_null("argument", finding.argument)
        .set_or_null("value", finding.value);
    if (finding.turn != nullptr) {
      object.set("turn", finding.turn->number)
          .set("turn_id", finding.turn->id)
          .set("origin", finding.origin.label())
          .set_or_null("title", finding.title);
    }
    array.add(object.set_or_null("passage", finding.passage));
  }
  return array;
}

std::vector<Ruling> judge_calls(Core& core, action::Gate& gate, const ledger::Header& conversation,
                                std::span<const history::Call> calls) {
  const action::IsGranted is_granted = [&](std::string_view tool, std::string_view argument,
                                           std::string_view value) {
    return core.store().database().read([&](store::Reader& reader) {
      return core.grants().covers(reader, conversation.user, tool, argument, value,
                                  conversation.id);
    });
  };
  std::vector<Ruling> rulings;
  std::map<std::string, std::size_t> repeats;
  for (const history::Call& call : calls) {
    Ruling& ruling = rulings.emplace_back(Ruling{&call, gate.judge(call, is_granted)});
    ruling.is_alone = calls.size() == 1;
    if (!find_codes(core, conversation.user, call.arguments, ApprovalStatus::pending).empty()) {
      ruling.verdict.findings.insert(ruling.verdict.findings.begin(),
                                     {action::Rule::touches_seamline, "", call.name});
      ruling.verdict.grantable.clear();
    }
    if (!ruling.verdict.spendings.empty()) {
      core.store().database().read([&](store::Reader& reader) {
        limit_spending(core, reader, conversation.user, ruling.verdict);
      });
    } else if (!leaves_record(ruling)) {
      continue;
    }
    // The same call twice in one answer needs two approvals.
    const std::string same = pack("call", conversation.id, call.name, canonical_arguments(call));
    ruling.identity = pack(same, repeats[same]++);
  }
  return rulings;
}

bool leaves_record(const Ruling& ruling) {
  const policy::Effect effect = ruling.verdict.effect;
  return ruling.verdict.holds() || !ruling.verdict.spendings.empty() ||
         ruling.verdict.sole_permits.meets(action::Permit::grant) ||
         (effect != policy::Effect::read && effect != policy::Effect::answer);
}

void ask_for(Core& core, store::Transaction& transaction, const Occasion& occasion,
             Ruling& ruling) {
  const history::Call& call = *ruling.call;
  const UserName& user = occasion.conversation.user;
  ruling.approval.reset();
  // Nobody can say what they would be approving.
  if (ruling.verdict.findings.front().rule == action::Rule::unreadable_arguments) return;
  ruling.approval = core.approvals().latest(transaction, user, ruling.identity);
  if (ruling.approval && ruling.approval->status == ApprovalStatus::approved) return;

  HeldCall held{call.name, call.arguments};
  for (const auto& [argument, value] : ruling.verdict.grantable)
    held.grantable.emplace_back(argument, value);
  auto asked = core.approvals().ask(
      transaction,
      {.user = user,
       .approver = ruling.verdict.approver,
       .scope = occasion.conversation.id.str(),
       .asked_by = occasion.principal.label(),
       .summary = text::shorten(
           core.secrets().mask(call.name + " " + text::collapse_spaces(call.arguments)),
           kSummaryChars),
       .reason = reason_for(ruling.verdict),
       .details = details_of(occasion, ruling).str(),
       .payload = encode(held)},
      ruling.identity);
  ruling.approval = asked ? std::optional(std::move(*asked)) : std::nullopt;
}

void settle(Core& core, store::Transaction& transaction, const Occasion& occasion, Ruling& ruling) {
  // Again, since another call may have been released since this one was judged.
  limit_spending(core, transaction, occasion.conversation.user, ruling.verdict);
  const bool holds = ruling.verdict.holds();
  std::string outcome = holds ? "would_hold" : "released";
  ruling.is_released = true;
  if (holds && core.policy().level != policy::Level::observe) {
    ask_for(core, transaction, occasion, ruling);
    ruling.is_released = ruling.approval && ruling.approval->status == ApprovalStatus::approved;
    outcome = ruling.is_released ? "approved" : "held";
    if (ruling.approval && ruling.is_released) {
      core.approvals().settle(transaction, *ruling.approval, ApprovalStatus::spent,
                              occasion.principal.label(), "");
    } else if (ruling.approval) {
      reopen_if_declined_at_prompt(core, transaction, *ruling.approval);
      ruling.is_released = ruling.may_go_to_prompt &&
                           ruling.approval->status == ApprovalStatus::pending &&
                           ruling.approval->approver == policy::Approver::user;
    }
  }
  if (!leaves_record(ruling)) return;
  if (!holds) retire_approval(core, transaction, occasion, ruling);
  if (ruling.is_released)
    record_spending(core, transaction, occasion.conversation, occasion.principal, ruling.verdict);
  core.log().append(
      transaction, {.user = occasion.conversation.user,
                    .action = "call.judge",
                    .subject = occasion.conversation.id.str(),
                    .outcome = outcome,
                    .changed_by = occasion.principal.label(),
                    .reason = reason_for(ruling.verdict),
                    .details = details_of(occasion, ruling)
                                   .set_or_null("approval_id", ruling.approval ? ruling.approval->id
                                                                               : ApprovalId())});
}

}  // namespace seamline::guard
