#include "guard/inbound.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "base/fields.h"
#include "chat_memory/session.h"
#include "clients/parts.h"
#include "guard/chat_decisions.h"
#include "guard/codes.h"
#include "guard/definitions.h"
#include "guard/run.h"
#include "guard/scene.h"
#include "history/envelope.h"

namespace seamline::guard {
namespace {

using history::Role;
using history::Standing;
using history::Turn;

Result<> check_hosted_tools(const policy::Policy& policy, const std::vector<history::Tool>& tools) {
  for (const history::Tool& tool : tools) {
    if (policy.level != policy::Level::strict || !tool.hosted ||
        policy.rule_for(tool.name).always_allow)
      continue;
    return fail(
        ErrorKind::forbidden,
        fmt::format("the provider runs the tool {0}, so no gateway can hold it; remove it, or "
                    "allow it with [tools.{0}] always_allow = true",
                    text::printable(tool.name)),
        "hosted_tool");
  }
  return {};
}

ConversationId likely_conversation(const history::Ledger& ledger, store::Reader& reader,
                                   const Request& request) {
  if (!request.conversation.empty()) return ledger.id_of(request.user, request.conversation);
  const auto hint = history::Marks::hint(request.messages);
  return hint ? ledger.recognise(reader, request.user, *hint) : ConversationId();
}

bool is_chore(const Request& request, clients::CallSyntax syntax) {
  if (request.tools.empty() && request.client != nullptr && request.client->chores_lack_tools)
    return true;
  const auto backwards = request.messages | std::views::reverse;
  const auto last = std::ranges::find_if(
      backwards, [](const history::Message& message) { return message.role != Role::system; });
  return last != backwards.end() && last->role == Role::user &&
         clients::asks_for_chore({last->text, last->breaks},
                                 !request.tools.empty() || syntax.any());
}

clients::CallSyntax call_syntax_of(const Request& request) {
  clients::CallSyntax syntax{.wrapped = !request.tools.empty()};
  for (const history::Message& message : request.messages) {
    if (message.role != Role::system) break;
    syntax.learn_from(message.text);
  }
  return syntax;
}

// A known client may open a conversation with a chore, and go on with the user.
std::string preamble_for(Core& core, const Request& request, const Inbound& inbound) {
  const bool learns = core.policy().memory.extract &&
                      chat_memory::has_memory(core.policy(), request.principal, request.user) &&
                      (request.client != nullptr || !(request.wants_json || inbound.is_delegated));
  return std::string(history::preamble()) +
         (learns ? chat_memory::how_to_propose(core.store().now()) : "");
}

bool has_notice(const Turn* turn) {
  return turn->own_text().size() < turn->text.size();
}

std::optional<audit::Event> event_for(const Turn& turn) {
  const auto details =
      json::Object().set("turn", turn.number).set("turn_id", turn.id).set("role", turn.role);
  if (history::is_finding(turn.standing)) {
    return audit::Event{.action = "history.finding",
                        .outcome = std::string(name_of(turn.standing)),
                        .reason = describe_finding(turn),
                        .details = details};
  }
  if (turn.standing == Standing::changed) {
    return audit::Event{
        .action = "history.change",
        .outcome = "passed",
        .reason = turn.role == Role::system ? "the system prompt changed" : "the tools changed",
        .details = details};
  }
  if (turn.standing == Standing::adopted && !turn.aside && turn.parent.empty()) {
    return audit::Event{.action = "history.adopt",
                        .outcome = "adopted",
                        .reason = "first seen in mid-course, so its past is unverified"};
  }
  return std::nullopt;
}

}  // namespace

std::string describe_finding(const Turn& turn) {
  if (turn.standing == Standing::inserted) {
    return fmt::format("a{} {} turn was inserted after turn {}",
                       turn.role == Role::assistant ? "n" : "", name_of(turn.role), turn.number);
  }
  return fmt::format("turn {} ({}) was {}", turn.number, name_of(turn.role),
                     name_of(turn.standing));
}

void render(Core& core, const UserName& user, Turn& turn) {
  constexpr std::size_t kTagChars = 10;
  const std::string tag =
      core.store().keys().lookup_hash(pack("envelope", user, turn.digest.view()));
  // The model has never seen a code, and our own notices keep theirs on lines that it doesn't get.
  const bool is_ours = turn.role == Role::assistant && turn.standing == Standing::verified;
  turn.edits =
      history::render(turn, tag.substr(0, kTagChars),
                      is_ours ? std::vector<text::Span>() : find_codes(core, user, turn.text));
}

Result<Inbound> examine(Core& core, store::Reader& reader, const Request& request) {
  const policy::Policy& policy = core.policy();
  if (auto allowed = check_hosted_tools(policy, request.tools); !allowed)
    return fail(allowed.error());

  Inbound inbound;
  history::Ledger& ledger = core.ledger();
  ConversationId id = likely_conversation(ledger, reader, request);
  const std::vector<Digest> digests = ledger.digests_of(request.messages, id);
  if (request.conversation.empty()) {
    inbound.marks.emplace(request.messages, digests).find([&](const history::Mark& mark) {
      id = ledger.recognise(reader, request.user, mark);
      return !id.empty();
    });
  }
  if (id.empty()) id = ConversationId(random_id("cnv"));
  inbound.call_syntax = call_syntax_of(request);
  inbound.is_chore = is_chore(request, inbound.call_syntax);
  inbound.is_delegated = inbound.is_chore || request.is_from_sub_agent;
  inbound.record = ledger.open(reader, request.user, id, request.conversation,
                               preamble_for(core, request, inbound));
  history::Sender sender{request.client != nullptr && request.client->sends_late_system_turns,
                         inbound.is_delegated};
  if (core.run() != nullptr) sender.typed = core.run()->typed_in(request.conversation);

  const std::lock_guard lock(inbound.record->mutex);
  const history::Conversation& conversation = inbound.record->conversation;
  auto intake = take_in(conversation,
                        {inbound.header().id, request.messages, digests, request.tools,
                         core.store().now(), std::move(sender)},
                        policy, [&](std::string_view text, const history::Passages& unstored) {
                          return ledger.find_passages(reader, request.user, text, unstored);
                        });
  if (!intake) return fail(intake.error());
  inbound.intake = std::move(*intake);
  inbound.scene = scene_of(conversation, inbound.intake, request.tools, inbound.call_syntax);
  if (policy.level == policy::Level::observe) return inbound;

  inbound.takes_codes = policy.decides_in_chat() && request.principal.role != access::Role::guest;
  // A hold leaves no notice if it was an error, or went to the client's prompt.
  inbound.may_have_holds = inbound.intake.drafts.empty() || core.run() != nullptr ||
                           std::ranges::any_of(inbound.scene.turns, has_notice);
  if (inbound.takes_codes && inbound.may_have_holds)
    inbound.codes_void_before = codes_void_before(core, reader, inbound.header().id);
  note_decisions(core, reader, inbound);
  return inbound;
}

void prepare(Core& core, const Request& request, Inbound& inbound) {
  const policy::Policy& policy = core.policy();
  for (const auto& draft : inbound.intake.drafts) render(core, request.user, *draft);
  std::string_view preamble = inbound.header().preamble;
  // Its second paragraph is on proposing memories.
  if (inbound.is_delegated) preamble = preamble.substr(0, preamble.find("\n\n"));
  inbound.may_propose = text::contains(preamble, "\n\n");
  const std::lock_guard lock(inbound.record->mutex);
  inbound.plan = policy.level == policy::Level::observe
                     ? history::Plan{std::vector<history::Rewrite>(request.messages.size())}
                     : make_plan(inbound.record->conversation, request.messages,
                                 inbound.intake.turns, policy.history.on_tamper, preamble);
}

Result<Inbound> receive(Core& core, store::Reader& reader, const Request& request) {
  auto inbound = examine(core, reader, request);
  if (inbound) prepare(core, request, *inbound);
  return inbound;
}

void store_turns(Core& core, store::Transaction& transaction, const history::Header& conversation,
                 std::span<const history::TurnPtr> turns, std::span<const history::Mark> marks) {
  core.ledger().append(transaction, conversation, turns, marks);
  for (const history::TurnPtr& turn : turns) {
    if (turn->role == Role::definitions) note_definitions(core, transaction, conversation, *turn);
    auto event = event_for(*turn);
    if (!event) continue;
    event->user = conversation.user;
    event->subject = conversation.id.str();
    event->changed_by = "gateway";
    core.log().append(transaction, *event);
  }
}

}  // namespace seamline::guard
