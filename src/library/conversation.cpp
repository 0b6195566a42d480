#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "guard/answer_text.h"
#include "guard/notices.h"
#include "history/envelope.h"
#include "history/plan.h"
#include "library/failure.h"
#include "library/transcript.h"

namespace seamline {
namespace {

using library::or_raise;
using library::raise_invalid;

constexpr auto kKinds = std::to_array<std::string_view>(
    {"was altered", "was inserted", "was moved", "follows one that was removed"});

void check_new(const Message& message) {
  const auto is_readable = [](const Call& call) {
    return !call.id.empty() && !call.name.empty() && text::is_utf8(call.name) &&
           text::is_utf8(call.arguments);
  };
  // Sealing it again would vouch for whatever has been done to it.
  if (!message.seal.empty()) {
    raise_invalid("this message has a seal already; give stored messages to the constructor");
  }
  if (!text::is_utf8(message.text)) raise_invalid("the message's text is not UTF-8");
  if (message.role != Role::assistant && !message.calls.empty()) {
    raise_invalid("only an assistant message can make calls");
  }
  if (!std::ranges::all_of(message.calls, is_readable)) {
    raise_invalid("each call needs an id, and a name and arguments in UTF-8");
  }
  if ((message.role == Role::tool) == message.call_id.empty()) {
    raise_invalid("a tool message needs the id of its call, and no other message has one");
  }
  if (message.origin.empty()) return;
  const auto origin = policy::Origin::parse(message.origin);
  if (!origin || default_trust(*origin) == policy::Trust::authority) {
    raise_invalid(
        fmt::format("\"{}\" is no origin that a message can be given; use one such as "
                    "\"retrieval:document\", or none for the role's own words",
                    text::printable(text::shorten(message.origin, 80))));
  }
}

Message rewritten(const Message& message, const history::Rewrite& rewrite) {
  Message sent{.role = rewrite.as_user ? Role::user : message.role,
               .calls = message.calls,
               .call_id = message.call_id};
  if (rewrite.action == history::Rewrite::Action::withhold) {
    sent.text = history::kQuarantined;
    for (Call& call : sent.calls) call.arguments = "{}";
    return sent;
  }
  sent.attachments = message.attachments;
  sent.text = history::apply_edits(message.text, {rewrite.edits.begin(), rewrite.edits.end()});
  if (!rewrite.suffix.empty()) sent.text.append("\n\n").append(rewrite.suffix);
  return sent;
}

bool observes(const detail::Transcript& transcript) {
  return transcript.agent->rules->policy.level == policy::Level::observe;
}

}  // namespace

void detail::Transcript::check_findings() const {
  if (chain.findings.empty() || observes(*this) ||
      agent->rules->policy.history.on_tamper != policy::TamperResponse::reject) {
    return;
  }
  const Finding& first = chain.findings.front();
  throw Exception("history_tampered",
                  fmt::format("message {} {}; restore the history, or start a new conversation",
                              first.message, kKinds.at(static_cast<std::size_t>(first.kind))));
}

library::Turns& detail::Transcript::read() {
  check_findings();
  if (!turns) turns = std::make_unique<library::Turns>(*agent, scope);
  turns->catch_up(messages, chain);
  return *turns;
}

void detail::Transcript::note_calls(const Message& message) {
  for (const Call& call : message.calls) tools_called[call.id] = call.name;
}

Conversation::Conversation(const Guard& guard, std::string user, std::string id,
                           std::vector<Message> stored)
    : transcript_(std::make_shared<detail::Transcript>()) {
  or_raise(check_name("a user's name", user));
  or_raise(check_name("a conversation's id", id));
  detail::Transcript& own = *transcript_;
  own.agent = guard.agent_;
  own.scope = {std::move(user), std::move(id)};
  own.messages = std::move(stored);
  own.chain = library::verify_chain(own.agent->sealer, own.scope, own.messages);
  for (std::size_t index = 0; index < own.messages.size(); ++index) {
    if (own.chain.proofs[index].holds) own.note_calls(own.messages[index]);
  }
}

const std::vector<Message>& Conversation::messages() const {
  return transcript_->messages;
}

const std::vector<Finding>& Conversation::findings() const {
  return transcript_->chain.findings;
}

const Message& Conversation::add(Message message) {
  detail::Transcript& own = *transcript_;
  const std::lock_guard lock(own.mutex);
  own.check_findings();
  check_new(message);
  const auto brings_untrusted = [&] {
    const auto tool = own.tools_called.find(message.call_id);
    const bool is_known = tool != own.tools_called.end();
    const history::Call call{.name = is_known ? tool->second : ""};
    return library::label(message, is_known ? &call : nullptr, own.agent->rules->policy)
        .has_untrusted();
  };
  const library::Position place = own.chain.next_place(own.chain.tainted || brings_untrusted());
  message.seal = own.agent->sealer.seal(own.scope, message, place);
  own.chain.extend(message, place);
  own.note_calls(message);
  return own.messages.emplace_back(std::move(message));
}

std::vector<Message> Conversation::wrap() const {
  detail::Transcript& own = *transcript_;
  const std::lock_guard lock(own.mutex);
  const library::Turns& turns = own.read();
  std::vector<history::Message> views;
  views.reserve(own.messages.size());
  for (const Message& message : own.messages) views.push_back(library::view_of(message));
  const history::Plan plan =
      observes(own) ? history::Plan{std::vector<history::Rewrite>(views.size())}
                    : make_plan(history::Conversation(), views, turns.of_messages(),
                                own.agent->rules->policy.history.on_tamper, history::preamble());

  std::vector<Message> sent;
  if (!plan.preamble.empty()) sent.push_back({Role::system, std::string(plan.preamble)});
  for (std::size_t index = 0; index < views.size(); ++index) {
    if (plan.messages[index].action == history::Rewrite::Action::drop) continue;
    sent.push_back(rewritten(own.messages[index], plan.messages[index]));
  }
  return sent;
}

Verdict Conversation::judge(const Call& call) const {
  detail::Transcript& own = *transcript_;
  const std::lock_guard lock(own.mutex);
  library::Turns& turns = own.read();
  const history::Call made{call.id, call.name, call.arguments};
  action::Verdict judged = turns.gate().judge(made);
  turns.gate().limit_spending_within_conversation(made, judged);
  Verdict verdict{.held = judged.holds() && !observes(own),
                  .effect = std::string(name_of(judged.effect))};
  if (!judged.holds()) return verdict;
  const guard::Language language = guard::language_of(turns.of_messages());
  for (const action::Finding& finding : judged.findings) {
    verdict.reasons.push_back(
        {.rule = std::string(name_of(finding.rule)),
         .explanation = own.agent->rules->secrets.mask(guard::explain(finding, language)),
         .argument = finding.argument,
         .value = finding.value,
         .origin = finding.turn == nullptr ? "" : finding.origin.label(),
         .message = turns.index_of(finding.turn)});
  }
  return verdict;
}

std::string Conversation::filter(std::string_view answer) const {
  detail::Transcript& own = *transcript_;
  const std::lock_guard lock(own.mutex);
  guard::AnswerText text(own.read().gate(), {}, false, observes(own));
  text.pass(answer);
  text.finish();
  return text.passed();
}

}  // namespace seamline
