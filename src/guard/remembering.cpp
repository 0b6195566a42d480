#include "guard/remembering.h"

#include <algorithm>
#include <ranges>

#include "guard/citations.h"
#include "guard/codes.h"
#include "guard/memory_notices.h"
#include "memory/extraction_queue.h"
#include "memory/search.h"

namespace seamline::guard {
namespace {

using history::Note;
using history::Role;
using history::Turn;
using Turns = std::span<const Turn* const>;

// The turns since the user was last answered.
Turns open_round(Turns turns) {
  const auto answer = std::ranges::find_if(turns | std::views::reverse, [](const Turn* turn) {
    return turn != nullptr && turn->role == Role::assistant && turn->calls.empty();
  });
  return {answer.base(), turns.end()};
}

const Turn* question_of(Turns round) {
  for (const Turn* turn : round | std::views::reverse) {
    if (turn != nullptr && turn->role == Role::user) return turn;
  }
  return nullptr;
}

bool is_users_own(const Turn& turn) {
  return turn.role == Role::user && !turn.aside && turn.standing == history::Standing::verified &&
         !turn.quotes_transcript && !turn.may_be_compaction;
}

json::Object write_of(std::string_view status, std::string_view memory, std::string_view approval) {
  return json::Object()
      .set("status", status)
      .set_or_null("memory_id", memory)
      .set_or_null("approval_id", approval);
}

// Requests with no token all come as the user `local`.
bool is_shared_user(const policy::Policy& policy, const Request& request) {
  return request.principal.token.empty() && request.user.str() == "local" &&
         !policy.memory.personal;
}

}  // namespace

Remembering::Remembering(Core& core, const Request& request, Inbound& inbound)
    : core_(core),
      request_(request),
      inbound_(inbound),
      is_shared_(is_shared_user(core.policy(), request)),
      recalls_(!is_shared_ && core.policy().memory.recall),
      extracts_(!is_shared_ && core.policy().memory.extract) {}

bool Remembering::attend() {
  history::Intake& intake = inbound_.intake;
  const auto draft = std::ranges::find(intake.drafts, intake.tip, &std::shared_ptr<Turn>::get);
  // A turn that is sent again goes upstream as it did before.
  if (draft == intake.drafts.end() || (*draft)->role == Role::assistant) return false;
  Turn& tip = **draft;

  RequestOutcome asked;
  for (const auto& turn : intake.drafts) {
    if (!extracts_ || turn->role != Role::user) continue;
    const std::size_t before = asked.news.size();
    carry_out_requests(core_, request_, inbound_, *turn, asked);
    if (asked.news.size() == before && is_users_own(*turn) &&
        !core_.policy().memory.extraction.url.empty()) {
      to_extract_.push_back(turn->id);
    }
  }
  const auto has_memories = [&](store::Reader& reader) {
    return core_.memories().search().has_any(reader, request_.user);
  };
  if (recalls_ && core_.store().database().read(has_memories)) {
    briefing_ = brief_on_memories(core_, request_, inbound_, tip, asked);
  }
  std::ranges::copy(briefing_.notes, std::back_inserter(tip.notes));
  std::ranges::copy(asked.news, std::back_inserter(tip.notes));
  // Taint follows a memory into later conversations.
  inbound_.scene.tainted = intake.tainted = intake.tainted || tip.has_untrusted();
  return !asked.news.empty();
}

MemoryReport Remembering::report_on(std::string_view answer) const {
  MemoryReport report;
  const Turns round = open_round(inbound_.intake.turns);
  const Turn* question = question_of(round);
  if (!extracts_ && question != nullptr) add_notice_if_off(*question, report);
  if (!recalls_ && !extracts_) return report;

  std::vector<const Note*> cited;
  if (question == nullptr || !question->quotes_transcript) {
    cited = find_cited(Told(inbound_.intake.turns).memories,
                       question == nullptr ? std::string_view() : question->text, answer);
  }
  const std::vector<const Note*> news = Told(round).all_news;
  if (cited.empty() && news.empty()) return report;
  core_.store().database().read([&](store::Reader& reader) {
    add_citations(reader, cited, report);
    for (const Note* note : news | std::views::reverse) add_news(reader, *note, report);
  });
  return report;
}

void Remembering::add_notice_if_off(const Turn& question, MemoryReport& report) const {
  if (std::ranges::count(requests_in(question), memory::ExplicitRequest::Kind::remember,
                         &memory::ExplicitRequest::kind) == 0) {
    return;
  }
  report.notices.push_back(notice_of_memory_off(is_shared_, language_of(inbound_.intake.turns)));
  report.writes.add(write_of("off", "", ""));
}

void Remembering::add_citations(store::Reader& reader, std::span<const Note* const> cited,
                                MemoryReport& report) const {
  const memory::Entries& entries = core_.memories().entries();
  std::vector<Citation> citations;
  for (const Note* note : cited) {
    auto entry = entries.find(reader, MemoryId(note->source));
    auto seen = entry ? entries.version(reader, *entry, note->version) : std::nullopt;
    if (!entry || !seen) continue;
    entry->latest = std::move(*seen);
    const auto waiting = core_.approvals().list(
        reader, {.status = access::ApprovalStatus::pending, .scope = note->source, .limit = 1});
    const memory::Entry& shown =
        citations.emplace_back(Citation{core_.memories().masked(*entry), !waiting.empty()}).entry;
    report.citations.add(json::Object()
                             .set("memory_id", shown.id)
                             .set_or_null("key", shown.key)
                             .set("version", shown.latest.number)
                             .set("trust", shown.latest.trust)
                             .set_or_null("source_session_id", shown.latest.session)
                             .set("change_waits", !waiting.empty()));
  }
  if (citations.empty()) return;
  report.footnote = footnote_of(citations, !briefing_.degraded.empty(), core_.policy().public_url,
                                language_of(inbound_.intake.turns));
}

void Remembering::add_news(store::Reader& reader, const Note& note, MemoryReport& report) const {
  const Language language = language_of(inbound_.intake.turns);
  const std::string& url = core_.policy().public_url;
  const News news = news_in(note).value_or(News::settled);
  if (news == News::stored || news == News::known) {
    auto entry = core_.memories().entries().find(reader, MemoryId(note.source));
    if (!entry || !entry->is_active()) return;
    report.notices.push_back(notice_of_write(news, core_.memories().masked(*entry), url, language));
    report.writes.add(write_of(news == News::stored ? "applied" : "unchanged", note.source, ""));
  } else if (news == News::waiting) {
    const auto approval = core_.approvals().find(reader, ApprovalId(note.source));
    if (!approval || approval->status != access::ApprovalStatus::pending) return;
    report.notices.push_back(
        notice_of_wait(*approval, ways_to_decide(core_, inbound_, *approval), language));
    report.writes.add(write_of("pending", approval->scope, note.source));
  } else if (news >= News::rejected_before) {
    report.notices.push_back(notice_of_refusal(news, note.source, language));
    report.writes.add(write_of(news == News::no_match ? "unchanged" : "blocked", "", ""));
  }
}

json::Object Remembering::metadata(const MemoryReport& report) const {
  json::Array recalled;
  if (recalls_) {
    for (const Note* note : Told(open_round(inbound_.intake.turns)).memories)
      recalled.add(note->source);
  }
  if (recalled.empty() && report.citations.empty() && report.writes.empty() &&
      briefing_.degraded.empty()) {
    return {};
  }
  return json::Object()
      .set("recalled", recalled)
      .set("citations", report.citations)
      .set("writes", report.writes)
      .set_or_null("degraded", briefing_.degraded);
}

void Remembering::record(store::Transaction& transaction) const {
  // The best match counts as the last one recalled, and what this turn wrote is later than all.
  Time time = inbound_.intake.tip == nullptr ? Time() : inbound_.intake.tip->at;
  for (const MemoryId& id : briefing_.matched) {
    memory::Search::touch(transaction, id, time);
    time -= std::chrono::milliseconds(1);
  }
  access::Principal principal = request_.principal;
  principal.user = request_.user;
  for (const history::TurnId& turn : to_extract_) {
    if (memory::ExtractionQueue(core_.store())
            .add(transaction, {turn.str(), inbound_.header().id, principal})) {
      continue;
    }
    core_.log().append(transaction, {.user = request_.user,
                                     .action = "extraction.skip",
                                     .subject = inbound_.header().id.str(),
                                     .outcome = "skipped",
                                     .changed_by = "gateway",
                                     .reason = "too many turns wait for the extraction model"});
  }
}

}  // namespace seamline::guard
