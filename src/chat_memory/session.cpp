#include "chat_memory/session.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "chat_memory/citations.h"
#include "chat_memory/small_memory.h"
#include "memory/claims.h"
#include "memory/extraction_queue.h"

namespace seamline::chat_memory {
namespace {

using history::Note;
using history::Role;
using history::Turn;
using memory::WriteStatus;

// The turns since the user was last answered.
Turns open_round(Turns turns) {
  const auto answer = std::ranges::find_if(turns | std::views::reverse, [](const Turn* turn) {
    return turn != nullptr && turn->role == Role::assistant && turn->calls.empty();
  });
  return {answer.base(), turns.end()};
}

// The first text part that is the user's. A passage that they copied is part of it.
std::string_view own_part(const Turn& turn, std::span<const std::size_t> breaks) {
  text::Span part{turn.text.size(), turn.text.size()};
  for (const history::Segment& segment : turn.segments) {
    const std::string_view text = text::trim(segment.span.of(turn.text));
    const bool is_own = segment.trust == policy::Trust::authority || !segment.source.empty();
    if (is_own && !text.empty())
      part.begin = std::min(part.begin, static_cast<std::size_t>(text.data() - turn.text.data()));
    if (!is_own && segment.span.begin > part.begin)
      part.end = std::min(part.end, segment.span.begin);
  }
  if (const auto next = std::ranges::upper_bound(breaks, part.begin); next != breaks.end())
    part.end = std::min(part.end, *next);
  return text::trim(part.of(turn.text));
}

Note refusal(News news, std::string_view why, std::string source = {}) {
  return news_note(news, std::move(source),
                   fmt::format("The user's request changed no memory: {}.", why));
}

Note news_of(const Result<memory::Outcome>& outcome) {
  if (!outcome)
    return refusal(News::refused, "a limit on memories was reached", outcome.error().code);
  const MemoryId id = outcome->entry ? outcome->entry->id : MemoryId();
  if (outcome->status == WriteStatus::pending)
    return waiting_note(News::waiting, outcome->approval, id);
  if (outcome->status == WriteStatus::applied)
    return news_note(News::stored, id.str(), "What the user asked to have remembered is stored.");
  if (outcome->status == WriteStatus::unchanged)
    return news_note(News::known, id.str(), "The user's memory holds this already.");
  if (!outcome->approval.empty())
    return refusal(News::rejected_before, "they have rejected this change before",
                   outcome->approval.str());
  if (outcome->rule == memory::Rule::secret) return refusal(News::secret, "it holds a secret");
  return refusal(News::immutable, "only an admin can change that");
}

// Whether the rules have dealt with the same words already.
bool repeats(const Submission& submission, const Proposal& proposal, const Write& write) {
  if (write.is_from_answer) return false;
  std::string said = write.entry ? write.entry->latest.value.bytes : "";
  if (write.approval) {
    if (!write.approval->scope.empty() && write.approval->scope == submission.change.id.str())
      return true;
    const auto details = json::Document::parse(write.approval->details);
    if (details) said = (*details)["new_value"].text();
  }
  const memory::Vocabulary words = memory::vocabulary_of(proposal.fact);
  return 2 * memory::count_shared(words, memory::vocabulary_of(said)) > words.size();
}

std::string_view status_of(News news) {
  if (news == News::stored) return "applied";
  if (news == News::waiting) return "pending";
  if (news == News::known || news == News::no_match) return "unchanged";
  return news >= News::needs_personal ? "off" : "blocked";
}

}  // namespace

bool has_memory(const policy::Policy& policy, const access::Principal& principal,
                const UserName& user) {
  return policy.memory.personal || !principal.token.empty() || user.str() != "local";
}

json::Object to_json(const Report& report) {
  json::Array recalled;
  for (const std::string& id : report.recalled) recalled.add(id);
  json::Array citations;
  for (const auto& [entry, change_waits] : report.citations) {
    citations.add(json::Object()
                      .set("memory_id", entry.id)
                      .set_or_null("key", entry.key)
                      .set("version", entry.latest.number)
                      .set("trust", entry.latest.trust)
                      .set_or_null("source_session_id", entry.latest.session)
                      .set("change_waits", change_waits));
  }
  json::Array writes;
  for (const Write& write : report.writes) {
    writes.add(json::Object()
                   .set("status", status_of(write.news))
                   .set_or_null("memory_id", write.approval ? write.approval->scope
                                             : write.entry  ? write.source
                                                            : "")
                   .set_or_null("approval_id", write.approval ? write.source : ""));
  }
  if (recalled.empty() && citations.empty() && writes.empty() && report.degraded.empty()) return {};
  return json::Object()
      .set("recalled", recalled)
      .set("citations", citations)
      .set("writes", writes)
      .set_or_null("degraded", report.degraded);
}

Session::Session(Services services, Chat chat)
    : services_(services),
      chat_(std::move(chat)),
      has_memory_(has_memory(services.policy, chat_.principal, chat_.header.user)) {}

bool Session::attend(history::Intake& intake, std::span<const history::Message> messages) {
  const policy::MemoryRules& rules = services_.policy.memory;
  const bool observes = services_.policy.level == policy::Level::observe;
  // A turn that is sent again goes upstream as it did before.
  if (intake.new_tip() == nullptr || intake.tip->role == Role::assistant) return false;
  Turn& tip = *intake.new_tip();

  for (std::size_t index = 0; index < messages.size(); ++index) {
    const Turn* turn = intake.turns[index];
    if (!is_users_own(turn) || !intake.draft_at.contains(turn)) continue;
    const auto request = read_request(own_part(*turn, messages[index].breaks));
    if (!has_memory_ || (!rules.extract && !observes)) {
      was_asked_in_vain_ |= request && request->kind == Request::Kind::remember;
      continue;
    }
    const std::size_t before = news_.size();
    if (request) carry_out(*turn, *request);
    if (news_.size() == before && !observes && !rules.extraction.url.empty())
      to_extract_.push_back(turn->id);
  }
  if (observes || !has_memory_) return false;
  if (rules.recall) briefing_ = brief_on_memories(services_, chat_, tip, news_, concerned_);
  std::ranges::copy(briefing_.notes, std::back_inserter(tip.notes));
  std::ranges::copy(news_, std::back_inserter(tip.notes));
  // Taint follows a memory into later conversations.
  chat_.tainted = intake.tainted = intake.tainted || tip.has_untrusted();
  return !news_.empty();
}

void Session::carry_out(const Turn& turn, const Request& request) {
  const std::vector<Submission> submissions = submissions_for(services_, chat_, turn, request);
  if (services_.policy.level == policy::Level::observe) {
    for (const auto& [writer, change] : submissions) services_.memories.observe(writer, change);
    return;
  }
  for (const auto& [writer, change] : submissions) {
    const auto outcome = services_.memories.submit(writer, change);
    news_.push_back(news_of(outcome));
    if (outcome && outcome->status == WriteStatus::pending && outcome->entry)
      concerned_.push_back(outcome->entry->id);
  }
  if (!submissions.empty()) return;
  if (request.kind == Request::Kind::forget_all) {
    news_.push_back(refusal(News::too_broad, "a chat can't delete them all at once"));
  } else if (request.kind == Request::Kind::remember && chat_.tainted) {
    news_.push_back(refusal(News::unclear, "the user must say it in their own words"));
  } else if (request.kind == Request::Kind::forget && !request.values.empty() &&
             memory::is_about_user(request.values[0])) {
    news_.push_back(news_note(
        News::no_match, "", "Seamline can't tell which memory the user wants forgotten, if any."));
  }
}

Report Session::report_on(std::string_view answer) const {
  Report report{.degraded = briefing_.degraded};
  if (was_asked_in_vain_) {
    report.writes.push_back(
        {.news = services_.policy.memory.extract ? News::needs_personal : News::off,
         .is_from_answer = true});
  }
  if (!has_memory_) return report;

  const Turns round = open_round(chat_.sent);
  const SeenNotes lately(round);
  for (const Note* note : lately.memories) report.recalled.push_back(note->source);
  std::vector<const Note*> cited =
      answer.empty() ? std::vector<const Note*>() : SeenNotes(chat_.sent).memories;
  if (!cited.empty()) {
    auto questions = round | std::views::reverse | std::views::filter(is_users_own);
    const Turn* question = questions.empty() ? nullptr : questions.front();
    Citations citations(question == nullptr ? std::string_view() : question->text, answer,
                        services_.small_memories.vocabularies());
    std::erase_if(cited, [&](const Note* note) {
      const bool has_matched = !note->attributes.empty() ||
                               std::ranges::count(briefing_.matched, MemoryId(note->source)) > 0;
      return (question != nullptr && question->quotes_transcript) ||
             !citations.includes(*note, has_matched);
    });
  }
  if (cited.empty() && lately.all_news.empty()) return report;
  services_.store.database().read([&](store::Reader& reader) {
    for (const Note* note : lately.all_news | std::views::reverse)
      add_write(reader, *note, false, report);
    for (const Note* note : cited) add_citation(reader, *note, report);
  });
  return report;
}

bool Session::was_announced(const ApprovalId& approval) const {
  return std::ranges::any_of(chat_.sent, [&](const Turn* turn) {
    return turn != nullptr && turn->tells_of(approval.str());
  });
}

void Session::add_citation(store::Reader& reader, const Note& note, Report& report) const {
  const memory::Entries& entries = services_.memories.entries();
  auto entry = entries.find(reader, MemoryId(note.source));
  auto seen = entry ? entries.version(reader, *entry, note.version) : std::nullopt;
  if (!entry || !seen) return;
  entry->latest = std::move(*seen);
  const auto waiting = services_.approvals.list(
      reader, {.status = access::ApprovalStatus::pending, .scope = note.source, .limit = 1});
  report.citations.push_back({services_.memories.reader().masked(*entry), !waiting.empty()});
  // A change from a chat was announced there.
  const auto details = json::Document::parse(waiting.empty() ? "" : waiting[0].details);
  if (details && (*details)["reason_code"].text() != "requested" && !was_announced(waiting[0].id))
    report.writes.push_back({News::waiting, waiting[0].id.str(), std::nullopt, waiting[0]});
}

void Session::add_write(store::Reader& reader, const Note& note, bool is_from_answer,
                        Report& report) const {
  Write write{.news = news_in(note).value_or(News::settled),
              .source = note.source,
              .is_from_answer = is_from_answer};
  if (write.news == News::stored || write.news == News::known) {
    const auto entry = services_.memories.entries().find(reader, MemoryId(note.source));
    if (!entry || !entry->is_active()) return;
    write.entry = services_.memories.reader().masked(*entry);
  } else if (write.news == News::waiting) {
    write.approval = services_.approvals.find(reader, ApprovalId(note.source));
    if (!write.approval || write.approval->status != access::ApprovalStatus::pending) return;
  } else if (write.news < News::rejected_before) {
    return;
  }
  report.writes.push_back(std::move(write));
}

void Session::propose(store::Transaction& transaction, std::span<const std::string> tags,
                      Report& report) const {
  constexpr std::size_t kMostForOneAnswer = 10;
  if (!has_memory_ || !services_.policy.memory.extract) return;
  for (const std::string& tag : tags | std::views::take(kMostForOneAnswer)) {
    const auto proposal = read_proposal(tag);
    const auto submission = proposal ? submission_for(services_, transaction, chat_, *proposal)
                                     : fail(ErrorKind::invalid, "its tag is malformed");
    if (!submission) {
      log_skip(services_, transaction, chat_.header.user, chat_.header.id,
               "the model proposed a memory, but " + submission.error().message);
      continue;
    }
    const auto is_same = [&](const Write& write) { return repeats(*submission, *proposal, write); };
    if (std::ranges::any_of(report.writes, is_same)) continue;
    const Note note =
        news_of(services_.memories.submit(transaction, submission->writer, submission->change));
    const bool is_told = std::ranges::count(report.writes, note.source, &Write::source) > 0 ||
                         (news_in(note) == News::waiting && was_announced(ApprovalId(note.source)));
    if (is_told || news_in(note) == News::known || news_in(note) == News::rejected_before) continue;
    std::erase_if(report.writes, [](const Write& write) {
      return write.news == News::no_match || write.news == News::unclear;
    });
    add_write(transaction, note, true, report);
  }
}

void Session::record(store::Transaction& transaction) const {
  // The best match counts as the last one recalled, and what this turn wrote is later than all.
  Time time = chat_.known.empty() ? Time() : chat_.known.back()->at;
  for (const MemoryId& id : briefing_.matched) {
    recall::Search::touch(transaction, id, time);
    time -= std::chrono::milliseconds(1);
  }
  access::Principal principal = chat_.principal;
  principal.user = chat_.header.user;
  for (const history::TurnId& turn : to_extract_) {
    if (!memory::ExtractionQueue(services_.store)
             .add(transaction, {turn.str(), chat_.header.id, principal}))
      log_skip(services_, transaction, principal.user, chat_.header.id,
               "too many turns wait for the extraction model");
  }
}

}  // namespace seamline::chat_memory
