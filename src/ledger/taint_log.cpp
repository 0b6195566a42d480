#include "ledger/taint_log.h"

#include <fmt/core.h>

#include <ranges>

#include "base/json.h"

namespace seamline::ledger {
namespace {

constexpr std::string_view kMarkerAction = "history.revoke";

}  // namespace

void log_taint(audit::Log& log, store::Transaction& transaction, const Header& header,
               const history::Turn& turn, const std::string& anchor) {
  if (!log.latest_state(transaction, header.id.str()).empty()) return;
  log.append(transaction,
             {.user = header.user,
              .action = "history.taint",
              .subject = header.id.str(),
              .outcome = "tainted",
              .state = anchor,
              .changed_by = "gateway",
              .reason = fmt::format("untrusted content came in at turn {}", turn.number),
              .details = json::Object().set("turn", turn.number).set("turn_id", turn.id)});
}

void recover_revocations(const audit::Log& log, store::Reader& reader, const ConversationId& id,
                         history::Conversation& conversation) {
  const auto entries = log.list(reader, {.subject = id.str(), .limit = INT64_MAX});
  for (const audit::Record& entry : entries | std::views::reverse) {
    if (entry.entry.action != kMarkerAction || !entry.intact) continue;
    const auto details = json::Document::parse(entry.details);
    const auto status = parse_enum<history::TurnStatus>(entry.entry.outcome);
    if (!details || !status) continue;
    conversation.add(std::make_shared<history::Turn>(
        history::Turn{.id = history::TurnId(entry.entry.mac),
                      .parent = history::TurnId((*details)["turn_id"].text()),
                      .aside = true,
                      .status = *status}));
  }
}

// The state moves on from the turn that tainted the conversation, whose loss now leaves a gap. A
// clean conversation gets none, since having one means that its taint is logged.
void log_marker(audit::Log& log, store::Transaction& transaction, const Header& header,
                const history::Turn& marker, const std::string& anchor) {
  const bool is_tainted = !log.latest_state(transaction, header.id.str()).empty();
  log.append(transaction,
             {.user = header.user,
              .action = std::string(kMarkerAction),
              .subject = header.id.str(),
              .outcome = std::string(name_of(marker.status)),
              .state = is_tainted ? anchor : "",
              .changed_by = "gateway",
              .details = json::Object().set("turn", marker.number).set("turn_id", marker.parent)});
}

}  // namespace seamline::ledger
