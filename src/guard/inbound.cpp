#include "guard/inbound.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/fields.h"
#include "guard/held_call.h"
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

action::Scene scene_of(const history::Conversation& conversation, const history::Intake& intake,
                       const Request& request) {
  action::Scene scene{.tools = request.tools, .tainted = intake.tainted};
  scene.turns.assign(conversation.turns().begin(), conversation.turns().end());
  // A prompt has authority while it is sent; what the user said has it even after trimming.
  for (const Turn* turn : intake.turns) {
    if (turn != nullptr && turn->aside) scene.authority.push_back(turn);
  }
  std::ranges::copy(conversation.line_to(intake.last_known), std::back_inserter(scene.authority));
  for (const auto& draft : intake.drafts) {
    scene.turns.push_back(draft.get());
    if (!draft->aside) scene.authority.push_back(draft.get());
  }
  std::erase_if(scene.authority, [&](const Turn* turn) { return conversation.is_revoked(*turn); });
  return scene;
}

// Shows the model each decision once, so that it can repeat an approved call exactly.
void note_decisions(Core& core, store::Reader& reader, const Inbound& inbound, Turn& last) {
  const auto has_notice = [](const Turn* turn) {
    return turn->own_text().size() < turn->text.size();
  };
  if (std::ranges::none_of(inbound.scene.turns, has_notice)) return;
  std::set<std::string_view> shown;
  for (const Turn* turn : inbound.scene.authority) {
    for (const history::Note& note : turn->notes) shown.insert(note.source);
  }
  std::vector<history::Note> notes;
  for (const access::Approval& approval :
       core.approvals().list(reader, {.user = inbound.header().user,
                                      .kind = access::ApprovalKind::call,
                                      .scope = inbound.header().id.str(),
                                      .limit = 20})) {
    const bool is_approved = approval.status == access::ApprovalStatus::approved;
    if (shown.contains(approval.id.str()) ||
        (!is_approved && approval.status != access::ApprovalStatus::rejected))
      continue;
    const HeldCall call = decode_held_call(approval.payload);
    notes.push_back(
        {.origin = policy::Origin(policy::Origin::Kind::system),
         .source = approval.id.str(),
         .text = is_approved
                     ? fmt::format("A held call has been approved. To run it, call {} with exactly "
                                   "these arguments: {}",
                                   call.tool, call.arguments)
                     : fmt::format("The held call to {} has been rejected. Do not try it again.",
                                   call.tool)});
  }
  last.notes.insert(last.notes.end(), notes.rbegin(), notes.rend());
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
  turn.edits = history::render(turn, core.store()
                                         .keys()
                                         .lookup_hash(pack("envelope", user, turn.digest.view()))
                                         .substr(0, kTagChars));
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
  inbound.record = ledger.open(reader, request.user, id, request.conversation);

  const std::lock_guard lock(inbound.record->mutex);
  const history::Conversation& conversation = inbound.record->conversation;
  auto intake =
      take_in(conversation,
              {inbound.header().id, request.messages, digests, request.tools, core.store().now()},
              policy, [&](std::string_view text, const history::Passages& unstored) {
                return ledger.find_passages(reader, request.user, text, unstored);
              });
  if (!intake) return fail(intake.error());
  inbound.intake = std::move(*intake);
  inbound.scene = scene_of(conversation, inbound.intake, request);

  for (const auto& draft : inbound.intake.drafts) {
    if (draft.get() == inbound.intake.tip && policy.level != policy::Level::observe)
      note_decisions(core, reader, inbound, *draft);
  }
  return inbound;
}

void prepare(Core& core, const Request& request, Inbound& inbound) {
  const policy::Policy& policy = core.policy();
  for (const auto& draft : inbound.intake.drafts) render(core, request.user, *draft);
  const std::lock_guard lock(inbound.record->mutex);
  inbound.plan =
      policy.level == policy::Level::observe
          ? history::Plan{std::vector<history::Rewrite>(request.messages.size())}
          : make_plan(inbound.record->conversation, request.messages, inbound.intake.turns,
                      policy.history.on_tamper, inbound.header().preamble);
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
    auto event = event_for(*turn);
    if (!event) continue;
    event->user = conversation.user;
    event->subject = conversation.id.str();
    event->changed_by = "gateway";
    core.log().append(transaction, *event);
  }
}

}  // namespace seamline::guard
