#include "guard/turns.h"

#include "base/fields.h"
#include "guard/codes.h"
#include "guard/definitions.h"
#include "history/describe.h"
#include "history/envelope.h"
#include "store/user_keys.h"

namespace seamline::guard {
namespace {

using history::Role;
using history::Turn;
using history::TurnStatus;

std::optional<audit::Event> event_for(const Turn& turn) {
  const auto details =
      json::Object().set("turn", turn.number).set("turn_id", turn.id).set("role", turn.role);
  if (history::is_finding(turn.status)) {
    return audit::Event{.action = "history.finding",
                        .outcome = std::string(name_of(turn.status)),
                        .reason = history::describe_finding(turn),
                        .details = details};
  }
  if (turn.status == TurnStatus::changed) {
    return audit::Event{
        .action = "history.change",
        .outcome = "passed",
        .reason = turn.role == Role::system ? "the system prompt changed" : "the tools changed",
        .details = details};
  }
  if (turn.status == TurnStatus::adopted && !turn.aside && turn.parent.empty()) {
    return audit::Event{.action = "history.adopt",
                        .outcome = "adopted",
                        .reason = "first seen in mid-course, so its past is unverified"};
  }
  return std::nullopt;
}

}  // namespace

void render(Core& core, const UserName& user, Turn& turn) {
  constexpr std::size_t kTagChars = 10;
  const std::string tag =
      core.store().keys().lookup_hash(pack("envelope", user, turn.digest.view()));
  // The model has never seen a code, and our own notices keep theirs on lines that it doesn't get.
  const bool is_ours = turn.role == Role::assistant && turn.status == TurnStatus::verified;
  turn.edits =
      history::render(turn, tag.substr(0, kTagChars),
                      is_ours ? std::vector<text::Span>() : find_codes(core, user, turn.text));
  // Here, so that no write waits for the search.
  turn.needs_encryption =
      core.store().user_keys().encrypts_all() || holds_secret(turn, core.secrets());
}

void store_turns(Core& core, store::Transaction& transaction, const ledger::Header& conversation,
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
