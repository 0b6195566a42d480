#include "guard/memory_requests.h"

#include <fmt/format.h>

#include <algorithm>

#include "guard/memory_notes.h"
#include "guard/provenance.h"
#include "memory/hours.h"
#include "memory/search.h"
#include "memory/terms.h"

namespace seamline::guard {
namespace {

using history::Segment;
using history::Turn;
using memory::Action;
using memory::Entry;
using memory::ExplicitRequest;
using memory::WriteStatus;
using RequestKind = ExplicitRequest::Kind;

constexpr std::size_t kRecentEntries = 20;

const Segment* foreign_segment(const Turn& turn, text::Span span) {
  const auto found = std::ranges::find_if(turn.segments, [&](const Segment& segment) {
    return segment.trust != policy::Trust::authority && segment.span.begin < span.end &&
           span.begin < segment.span.end;
  });
  return found == turn.segments.end() ? nullptr : &*found;
}

std::size_t count_words(std::string_view text) {
  return static_cast<std::size_t>(
      std::ranges::count(memory::terms_of(text), memory::Term::Kind::word, &memory::Term::kind));
}

history::Note news_of(const Result<memory::Outcome>& outcome) {
  const auto refusal = [](News news, std::string_view why, std::string source = {}) {
    return news_note(news, std::move(source),
                     fmt::format("The user's request changed no memory: {}.", why));
  };
  if (!outcome)
    return refusal(News::refused, "a limit on memories was reached", outcome.error().code);
  const MemoryId id = outcome->entry ? outcome->entry->id : MemoryId();
  if (outcome->status == WriteStatus::pending) return waiting_note(outcome->approval, id);
  if (outcome->status != WriteStatus::blocked) {
    const bool is_new = outcome->status == WriteStatus::applied;
    return news_note(is_new ? News::stored : News::known, id.str(),
                     is_new ? "The user's memory has been changed as they asked."
                            : "The user's memory holds this already.");
  }
  if (!outcome->approval.empty()) {
    return refusal(News::rejected_before, "they have rejected this change before",
                   outcome->approval.str());
  }
  if (outcome->rule == memory::Rule::secret) return refusal(News::secret, "it holds a secret");
  return refusal(News::immutable, "only an admin can change that");
}

// One turn's requests.
class Clerk {
 public:
  Clerk(Core& core, const Request& request, const Inbound& inbound, const Turn& turn,
        memory::Writer writer)
      : core_(core),
        request_(request),
        inbound_(inbound),
        turn_(turn),
        writer_(std::move(writer)) {}

  void carry_out(const ExplicitRequest& asked, RequestOutcome& outcome) {
    if (asked.kind == RequestKind::forget_all) {
      outcome.news.push_back(news_note(
          News::too_broad, "", "No memory was deleted: a chat can't delete them all at once."));
      return;
    }
    if (asked.kind == RequestKind::remember && asked.value.of(turn_.text).empty()) {
      outcome.news.push_back(news_note(
          News::unclear, "", "Nothing was stored: the user must say it in their own words."));
      return;
    }
    const auto change = change_for(asked);
    if (!change) {
      if (asked.kind == RequestKind::forget && asked.is_personal) {
        outcome.news.push_back(news_note(
            News::no_match, "", "No stored memory matches what the user wants forgotten."));
      }
      return;
    }
    writer_.provenance = provenance_of(asked);
    const auto submitted = core_.memories().submit(writer_, *change);
    outcome.news.push_back(news_of(submitted));
    if (submitted && submitted->status == WriteStatus::pending && submitted->entry) {
      outcome.concerned.push_back(submitted->entry->id);
    }
  }

 private:
  std::optional<memory::Change> change_for(const ExplicitRequest& asked) const {
    const std::string_view said = asked.value.of(turn_.text);
    const std::string_view subject = asked.subject.of(turn_.text);
    memory::Change change{
        .user = request_.user,
        .value = {subject.empty() ? std::string(said) : fmt::format("{}: {}", subject, said)},
        .session = session_of(inbound_.header()),
        .reason = fmt::format("asked for in turn {}", turn_.number),
        .reason_code = "requested"};
    if (!writer_.may_use(change.name_space)) change.name_space = memory::kGuestNamespace;
    if (asked.kind == RequestKind::remember) return change;

    const auto target = asked.kind == RequestKind::forget ? to_forget(said) : to_update(asked);
    if (!target) return asked.kind == RequestKind::update ? std::optional(change) : std::nullopt;
    change.id = target->id;
    change.action = asked.kind == RequestKind::forget ? Action::remove : Action::edit;
    const bool is_whole = !target->key.empty() || memory::is_about_user(said);
    change.value = {memory::with_new_value(target->latest.value.bytes, said)
                        .value_or(is_whole ? std::string(said) : change.value.bytes)};
    return change;
  }

  std::optional<Entry> to_update(const ExplicitRequest& asked) const {
    const std::string_view said = asked.value.of(turn_.text);
    const std::string_view subject = asked.subject.of(turn_.text);
    if (auto entry = contradicted_by(memory::statement_of(subject, {std::string(said)}))) {
      return entry;
    }
    if (asked.kind == RequestKind::possible_update) return named_by(subject, said);
    const bool is_hour = memory::is_only_an_hour(said);
    if (auto entry = best_match(fmt::format("{}\n{}", subject, is_hour ? "" : said), 1)) {
      return entry;
    }
    if (auto entry = asked.is_identity ? best_match("my name", 1) : std::nullopt) return entry;
    const std::vector<Entry> entries = recent();
    const auto timed = std::ranges::find_if(entries, [&](const Entry& entry) {
      return is_hour && memory::has_hour(entry.latest.value.bytes);
    });
    if (timed != entries.end()) return *timed;
    return entries.empty() ? std::nullopt : std::optional(entries.front());
  }

  // "Update my resume to include Go" isn't about every memory that mentions a resume, nor "set my
  // alarm to 7" about every one on sleep.
  std::optional<Entry> named_by(std::string_view subject, std::string_view said) const {
    auto entry = best_match(subject, count_words(subject), /*topic_will_do=*/false);
    const bool has_place =
        entry && (!entry->key.empty() || memory::with_new_value(entry->latest.value.bytes, said));
    return has_place ? entry : std::nullopt;
  }

  std::optional<Entry> to_forget(std::string_view said) const {
    if (!said.empty()) return best_match(said, count_words(said) / 2);
    // "Forget that" is about a memory only if it directly follows one.
    const Turn* before = nullptr;
    for (const Turn* turn : inbound_.intake.turns) {
      if (turn != nullptr && turn != &turn_ && turn->role == history::Role::user) before = turn;
    }
    const Told told({&before, 1});
    for (Entry& entry : recent()) {
      if (told.has(News::stored, entry.id.str())) return std::move(entry);
    }
    return std::nullopt;
  }

  std::optional<Entry> contradicted_by(const memory::Statement& statement) const {
    for (Entry& entry : core_.store().database().read([&](store::Reader& reader) {
           return core_.memories().search().sharing_a_claim(reader, request_.user, statement);
         })) {
      if (writer_.may_use(entry.name_space) &&
          memory::contradicts(statement, memory::statement_of(entry.key, entry.latest.value))) {
        return std::move(entry);
      }
    }
    return std::nullopt;
  }

  std::optional<Entry> best_match(std::string_view text, std::size_t least_words,
                                  bool topic_will_do = true) const {
    auto recalled = core_.memories().recall(
        request_.principal,
        {.user = request_.user, .text = std::string(text), .limit = 1, .words_only = true});
    if (!recalled || recalled->hits.empty()) return std::nullopt;
    const memory::Match& why = recalled->hits[0].why;
    const std::size_t shared = count_words(fmt::to_string(fmt::join(why.words, " ")));
    const bool is_close =
        (topic_will_do && !why.topics.empty()) || shared >= std::max<std::size_t>(least_words, 1);
    return is_close ? std::optional(std::move(recalled->hits[0].entry)) : std::nullopt;
  }

  std::vector<Entry> recent() const {
    auto entries = core_.store().database().read([&](store::Reader& reader) {
      return core_.memories().search().last_touched(reader, request_.user, kRecentEntries);
    });
    std::erase_if(entries, [&](const Entry& entry) { return !writer_.may_use(entry.name_space); });
    return entries;
  }

  memory::Provenance provenance_of(const ExplicitRequest& asked) const {
    const action::Scene& scene = inbound_.scene;
    memory::Provenance provenance =
        provenance_in(scene.turns, scene.tainted, asked.value.of(turn_.text));
    provenance.conversation = inbound_.header().id;
    provenance.is_update = asked.kind != RequestKind::remember;
    if (provenance.untrusted_source.empty()) provenance.turns.clear();
    if (std::ranges::count(provenance.turns, turn_.id.str()) == 0)
      provenance.turns.push_back(turn_.id.str());
    if (!provenance.untrusted_source.empty()) return provenance;
    const Segment* foreign = foreign_segment(turn_, asked.value);
    if (foreign == nullptr) foreign = foreign_segment(turn_, asked.cue);
    // A passage is recognised only from a dozen words on, and a memory is often shorter.
    if (const Turn* source = dictated_by(scene.turns, asked.value.of(turn_.text))) {
      provenance.untrusted_source = fmt::format("untrusted content in turn {}", source->number);
      if (source != &turn_) provenance.turns.push_back(source->id.str());
    } else if (foreign != nullptr) {
      provenance.untrusted_source = fmt::format("a passage from {}", foreign->origin.label());
    } else if (turn_.may_be_compaction && scene.tainted) {
      provenance.untrusted_source = "what may be a summary of untrusted content";
    }
    return provenance;
  }

  Core& core_;
  const Request& request_;
  const Inbound& inbound_;
  const Turn& turn_;
  memory::Writer writer_;
};

}  // namespace

std::vector<ExplicitRequest> requests_in(const Turn& turn) {
  // A turn that quotes a conversation may quote its requests too, so only its opening counts.
  // If that is itself copied from untrusted content, it waits.
  constexpr std::size_t kOpeningBytes = 60;
  if (turn.role != history::Role::user || turn.aside ||
      turn.standing != history::Standing::verified) {
    return {};
  }
  std::vector<ExplicitRequest> requests = memory::find_requests(turn.text);
  std::erase_if(requests, [&](const ExplicitRequest& asked) {
    const Segment* foreign = foreign_segment(turn, asked.cue);
    const bool is_opening = asked.cue.begin <= std::min(kOpeningBytes, turn.text.find('\n'));
    const bool is_document = foreign != nullptr && foreign->source.empty();
    return is_document || (turn.quotes_transcript && !is_opening);
  });
  return requests;
}

void carry_out_requests(Core& core, const Request& request, const Inbound& inbound,
                        const Turn& turn, RequestOutcome& outcome) {
  const std::vector<ExplicitRequest> requests = requests_in(turn);
  if (requests.empty()) return;
  Clerk clerk(core, request, inbound, turn, proposer_for(request.principal));
  for (const ExplicitRequest& asked : requests) clerk.carry_out(asked, outcome);
}

memory::Writer proposer_for(const access::Principal& principal) {
  using WriterKind = memory::Writer::Kind;
  return {principal.role == access::Role::guest ? WriterKind::guest : WriterKind::agent,
          principal.label(), principal.user};
}

std::string session_of(const history::Header& conversation) {
  return conversation.name.empty() ? conversation.id.str() : conversation.name;
}

}  // namespace seamline::guard
