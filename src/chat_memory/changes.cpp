#include "chat_memory/changes.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "chat_memory/provenance.h"
#include "language/orders.h"
#include "memory/hours.h"
#include "memory/revision.h"
#include "memory/terms.h"
#include "memory/tokens.h"

namespace seamline::chat_memory {
namespace {

using history::Turn;
using memory::Entry;
using memory::Vocabulary;

constexpr std::size_t kCandidates = 20;

// An addition of `fact`, which rests on `said` in `turn`.
Submission addition(const Chat& chat, const Turn& turn, std::string_view said, std::string fact) {
  Submission result{chat.writer(),
                    {.user = chat.header.user,
                     .value = {std::move(fact)},
                     .session = chat.header.name.empty() ? chat.header.id.str() : chat.header.name,
                     .reason = fmt::format("said in turn {}", turn.number),
                     .reason_code = "requested"}};
  if (!result.writer.may_use(result.change.name_space))
    result.change.name_space = memory::kGuestNamespace;
  memory::Provenance& provenance = result.writer.provenance;
  provenance = provenance_of_said(chat.known, turn, said, chat.tainted);
  provenance.conversation = chat.header.id;
  // "Update:" is an override phrase anywhere but here.
  const std::string words = turn.own_words();
  const auto request = read_request(words);
  provenance.override_phrase =
      language::find_override(words.substr(request ? request->cue_end : 0)).value_or("");
  return result;
}

// An empty value deletes the entry.
Submission aimed_at(const Entry& entry, std::string value, Submission submission) {
  submission.change.action = value.empty() ? memory::Action::remove : memory::Action::edit;
  submission.change.id = entry.id;
  submission.change.value = {std::move(value)};
  submission.change.expected_version = entry.latest.number;
  submission.writer.provenance.is_update = true;
  return submission;
}

// What "we use MySQL instead of PostgreSQL" says is gone.
Vocabulary replaced_in(std::string_view said) {
  static const memory::Lexicon over({"over"});
  const std::vector<memory::Token> tokens = memory::tokens_of(said);
  for (std::size_t at = 1; at < tokens.size(); ++at) {
    if (const std::size_t size = over.at_start(memory::Tokens(tokens).subspan(at)).size)
      return memory::vocabulary_of(said.substr(tokens[at + size - 1].span.end));
  }
  return {};
}

// Finds the entry that a request means, and what would become of its text.
class Aim {
 public:
  struct Target {
    Entry entry;
    std::string value;
  };

  Aim(const Services& services, const Chat& chat, const Turn& turn)
      : services_(services), chat_(chat), turn_(turn) {}

  std::optional<Target> forget(std::string_view said) const {
    if (said.empty()) {
      const auto entry = just_stored();
      return entry ? std::optional(Target{*entry}) : std::nullopt;
    }
    const Vocabulary words = memory::vocabulary_of(said);
    return only_one(matching(said), [&](const Entry& entry) {
      return has_all(entry, words) ? memory::revised(entry.latest.value.bytes, said, "")
                                   : std::nullopt;
    });
  }

  std::optional<Target> correct(std::string_view said, bool is_announced) const {
    const auto change = [&](const Entry& entry) {
      return memory::with_new_value(entry.latest.value.bytes, said);
    };
    if (const auto entry = just_stored()) return only_one({*entry}, change);
    if (!is_announced || !memory::is_only_an_hour(said)) return std::nullopt;
    // In a new conversation, an hour corrects the last one that was written or recalled.
    for (const Entry& entry : last_touched()) {
      if (memory::has_hour(entry.latest.value.bytes)) return only_one({entry}, change);
    }
    return std::nullopt;
  }

  std::optional<Target> update(std::string_view subject, std::string_view said) const {
    const auto change = [&](const Entry& entry) -> std::optional<std::string> {
      const std::string& stored = entry.latest.value.bytes;
      if (subject.empty()) return memory::revised(stored, said, said);
      return entry.key.empty() ? memory::with_new_value(stored, said) : std::string(said);
    };
    const memory::Statement statement = memory::statement_of(subject, {std::string(said)});
    auto denied = read([&](store::Reader& reader) {
      return services_.memories.claims().sharing_a_claim(reader, chat_.header.user, statement);
    });
    std::erase_if(denied, [&](const Entry& entry) {
      return !memory::contradicts(statement, memory::statement_of(entry.key, entry.latest.value));
    });
    if (!denied.empty()) return only_one({denied.front()}, change);

    const Vocabulary named = subject.empty() ? replaced_in(said) : memory::vocabulary_of(subject);
    const Vocabulary words = memory::vocabulary_of(said);
    return only_one(matching(subject.empty() ? said : subject), [&](const Entry& entry) {
      const std::size_t shared = memory::count_shared(words, memory::vocabulary_of(text_of(entry)));
      const bool is_meant =
          named.empty() ? shared > 1 && 2 * shared >= words.size() : has_all(entry, named);
      return is_meant && !memory::is_one_of_many(said) && !memory::is_passing(said) ? change(entry)
                                                                                    : std::nullopt;
    });
  }

 private:
  static bool has_all(const Entry& entry, const Vocabulary& words) {
    return !words.empty() &&
           memory::count_shared(words, memory::vocabulary_of(text_of(entry))) == words.size();
  }

  // If several would do, the model knows better which is meant.
  static std::optional<Target> only_one(const std::vector<Entry>& entries, const auto& change) {
    std::vector<Target> targets;
    for (const Entry& entry : entries) {
      if (auto value = change(entry)) targets.push_back({entry, std::move(*value)});
    }
    return targets.size() == 1 ? std::optional(std::move(targets[0])) : std::nullopt;
  }

  std::vector<Entry> read(const std::function<std::vector<Entry>(store::Reader&)>& find) const {
    std::vector<Entry> entries = services_.store.database().read(find);
    std::erase_if(entries,
                  [&](const Entry& entry) { return !chat_.writer().may_use(entry.name_space); });
    return entries;
  }

  std::vector<Entry> last_touched() const {
    return read([&](store::Reader& reader) {
      return services_.retriever.search().last_touched(reader, chat_.header.user, kCandidates);
    });
  }

  std::vector<Entry> matching(std::string_view text) const {
    const recall::RecallQuery query{
        chat_.header.user, std::string(text), kCandidates, "", false, true};
    std::vector<Entry> entries;
    for (recall::Hit& hit :
         services_.retriever.recall(chat_.principal, query).value_or(recall::Recalled()).hits)
      entries.push_back(std::move(hit.entry));
    return entries;
  }

  // From the user's turn before this one.
  std::optional<Entry> just_stored() const {
    auto earlier = chat_.sent | std::views::reverse | std::views::filter([&](const Turn* turn) {
                     return is_users_own(turn) && turn != &turn_;
                   });
    if (earlier.empty()) return std::nullopt;
    for (Entry& entry : last_touched()) {
      if (std::ranges::count(entry.latest.turns, earlier.front()->id.str()) > 0)
        return std::move(entry);
    }
    return std::nullopt;
  }

  const Services& services_;
  const Chat& chat_;
  const Turn& turn_;
};

}  // namespace

std::vector<Submission> submissions_for(const Services& services, const Chat& chat,
                                        const Turn& turn, const Request& request) {
  std::vector<Submission> submissions;
  if (request.kind == Request::Kind::remember) {
    for (const std::string_view value : request.values) {
      // A secret drops all that came with it.
      for (std::string& fact : services.secrets.find(value) ? std::vector{std::string(value)}
                                                            : memory::separate_facts(value))
        submissions.push_back(addition(chat, turn, value, std::move(fact)));
    }
    return submissions;
  }
  const Aim aim(services, chat, turn);
  const std::string_view said = request.values.empty() ? "" : request.values[0];
  std::optional<Aim::Target> target;
  if (request.kind == Request::Kind::forget) target = aim.forget(said);
  if (request.kind == Request::Kind::correction) target = aim.correct(said, request.is_announced);
  if (request.kind == Request::Kind::update) target = aim.update(request.subject, said);
  if (target)
    submissions.push_back(aimed_at(target->entry, target->value, addition(chat, turn, said, "")));
  return submissions;
}

Result<Submission> submission_for(const Services& services, store::Reader& reader, const Chat& chat,
                                  const Proposal& proposal) {
  const bool adds = proposal.operation == Operation::add;
  const auto entry = adds ? std::nullopt : chat.find(services, reader, proposal.id);
  if (!adds && !entry) return fail(ErrorKind::not_found, "it names no memory of the user's");
  // What an untrusted memory holds, the user didn't give.
  const bool is_clean = entry && entry->latest.trust >= memory::Trust::unconfirmed;
  auto basis =
      find_basis(proposal, chat.sent,
                 is_clean || (entry && proposal.fact.empty()) ? text_of(*entry) : "", chat.tainted);
  if (!basis) return fail(basis.error());
  // The model's wording may have lost the label by which a secret is known.
  const std::string masked = services.secrets.mask(basis->sentence);
  const Vocabulary words = memory::vocabulary_of(basis->fact);
  if (memory::count_shared(words, memory::vocabulary_of(masked)) <
      memory::count_shared(words, memory::vocabulary_of(basis->sentence))) {
    basis->fact = basis->sentence;
  }
  Submission submission = addition(chat, *basis->turn, basis->sentence, basis->fact);
  if (proposal.until > services.store.now()) submission.change.expires_at = proposal.until;
  if (!entry) return submission;
  const std::string& stored = entry->latest.value.bytes;
  const auto value =
      entry->latest.value.is_json
          ? basis->fact
          : memory::revised(stored, proposal.quote.empty() ? basis->sentence : proposal.quote,
                            basis->fact);
  if (value) return aimed_at(*entry, *value, std::move(submission));
  if (basis->fact.empty())
    return fail(ErrorKind::invalid, "the memory has several facts, and it names none");
  return submission;
}

void log_skip(const Services& services, store::Transaction& transaction, const UserName& user,
              const ConversationId& conversation, std::string reason) {
  services.log.append(transaction, {.user = user,
                                    .action = "extraction.skip",
                                    .subject = conversation.str(),
                                    .outcome = "skipped",
                                    .changed_by = "gateway",
                                    .reason = std::move(reason)});
}

}  // namespace seamline::chat_memory
