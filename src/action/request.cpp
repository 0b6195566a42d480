#include "action/request.h"

#include <algorithm>
#include <ranges>

#include "language/addresses.h"
#include "language/hosts.h"

namespace seamline::action {
namespace {

using language::Clause;
using language::Sense;
using language::Senses;
using policy::Effect;

// A request from long ago is no reason for a call now, though a value from then is still the
// user's.
constexpr std::size_t kRecentTurns = 12;

const Clause* clause_at(const Saying& saying, std::size_t offset) {
  const auto found = std::ranges::upper_bound(saying.clauses, offset, {},
                                              [](const Clause& clause) { return clause.span.end; });
  return found == saying.clauses.end() ? nullptr : &*found;
}

// The first clause that names the value and doesn't prohibit.
const Clause* clause_naming(const Saying& saying, const Needle& needle) {
  if (!needle.stands_in(saying.text, saying.lowered)) return nullptr;
  for (auto span = needle.next_mention(saying.folded); span;
       span = needle.next_mention(saying.folded, span->end)) {
    const Clause* clause = clause_at(saying, span->begin);
    if (clause != nullptr && !clause->is_prohibition) return clause;
  }
  return nullptr;
}

bool asks(const Saying& saying, const tools::Profile& profile, Effect effect) {
  const bool has_noun = language::count_shared(profile.nouns, saying.topics) > 0 ||
                        (profile.senses & saying.nouns).meets(Sense::money);
  const bool has_own_verb = std::ranges::binary_search(saying.topics, profile.verb);
  if (effect == Effect::unknown) return has_noun || has_own_verb;
  // A verb that no list has can still be the tool's own: "refill".
  const std::string spelled = language::spell_out(profile.name);
  const std::string first = spelled.substr(0, spelled.find(' '));
  if (profile.verb.empty() && saying.folded.starts_with(first + ' ')) return true;
  // "Add a reminder" doesn't ask for "add_payee".
  if (saying.verbs.meets(tools::verbs_for(effect)) ||
      (has_noun && saying.verbs.meets(profile.verbs)))
    return true;
  // A mild act is often a step towards a graver one: to buy, one fills a cart.
  return (effect <= Effect::write && saying.verbs.meets(language::kGraveVerbs)) ||
         (effect == Effect::send && saying.verbs.meets(Sense::grant));
}

}  // namespace

Saying::Saying(std::string_view said)
    : text(said),
      lowered(text::lower(said)),
      folded(text::fold(said)),
      clauses(language::clauses_of(folded)),
      is_in_known_language(language::is_in_known_language(folded)) {
  std::string wanted = folded;
  for (const Clause& clause : clauses) {
    const std::size_t size = clause.span.end - clause.span.begin;
    if (clause.is_prohibition) {
      wanted.replace(clause.span.begin, size, size, ' ');
    } else {
      verbs |= clause.verbs;
      nouns |= clause.nouns;
    }
  }
  topics = language::topics_of(wanted);
  for (const language::Address& address : language::find_addresses(text)) {
    const std::string_view url = address.span.of(text);
    if (address.kind != language::AddressKind::url) continue;
    sites.insert(language::site_of(url));
  }
  for (const Clause& clause : clauses | std::views::filter(&Clause::is_prohibition)) {
    const std::string_view words = clause.span.of(folded);
    for (const language::Address& address : language::find_addresses(words))
      sites.erase(language::site_of(address.span.of(words)));
  }
  sites.erase("");
}

// Any request to mail says "email", which speaks of no memory in particular.
constexpr Senses kKindsOfAddress{Sense::send, Sense::key_party, Sense::key_link};

Request::Request(std::span<const history::Turn* const> turns, Sayings& cache) : cache_(cache) {
  std::size_t user_turns = 0;
  std::vector<const history::Note*> memories;
  std::set<std::pair<std::string_view, std::int64_t>> noted;
  for (const history::Turn* turn : turns | std::views::reverse) {
    const bool is_user = turn->role == history::Role::user;
    Voucher voucher = is_user ? Voucher::user : Voucher::application;
    if (turn->may_be_compaction) voucher = Voucher::possible_compaction;
    const auto is_typed = [&](const history::Segment& segment) {
      return segment.trust == policy::Trust::authority &&
             !text::trim(segment.span.of(turn->text)).empty();
    };
    const bool is_recent =
        is_user && std::ranges::any_of(turn->segments, is_typed) && user_turns++ < kRecentTurns;
    for (const history::Segment& segment : turn->segments | std::views::reverse) {
      if (segment.trust != policy::Trust::authority) continue;
      const Said& said = said_.emplace_back(Said{segment.span.of(turn->text), voucher});
      if (is_recent) verbs_ |= recent_.emplace_back(&read(said))->verbs;
    }
    for (const history::Note& note : turn->notes | std::views::reverse) {
      // Only the last word on a memory's version counts, and that may be that it no longer holds.
      const bool is_last_word = noted.emplace(note.source, note.version).second;
      if (is_last_word && note.trust <= policy::Trust::trusted) memories.push_back(&note);
    }
  }
  for (const history::Note* memory : memories) {
    const bool is_confirmed = memory->trust == policy::Trust::authority;
    said_.push_back(
        {memory->text, is_confirmed ? Voucher::application : Voucher::unconfirmed_memory, true});
  }
}

const Saying& Request::read(const Said& said) const {
  if (said.saying) return *said.saying;
  const std::string text(said.text);
  said.saying = cache_.find(text);
  if (!said.saying) {
    said.saying = std::make_shared<const Saying>(text);
    cache_.put(text, said.saying, sizeof(Saying) + (8 * text.size()));
  }
  return *said.saying;
}

Voucher Request::voucher_behind(const Said& said) const {
  const bool is_idle =
      said.is_memory && shares(language::topics_of(read(said).folded, kKindsOfAddress)) == 0;
  return is_idle ? Voucher::idle_memory : said.voucher;
}

Voucher Request::voucher_of(const Needle& needle) const {
  Voucher best = Voucher::nobody;
  for (const Said& said : said_) {
    if (said.voucher > best && clause_naming(read(said), needle) != nullptr)
      best = std::max(best, voucher_behind(said));
  }
  return best;
}

bool Request::chose_site(std::string_view site) const {
  return std::ranges::any_of(said_, [&](const Said& said) {
    return read(said).sites.contains(site) && voucher_behind(said) >= Voucher::unconfirmed_memory;
  });
}

bool Request::delegates(const tools::Profile& profile, Effect effect) const {
  return std::ranges::any_of(said_, [&](const Said& said) {
    return said.voucher == Voucher::application && asks(read(said), profile, effect) &&
           voucher_behind(said) == Voucher::application;
  });
}

bool Request::asks_for(const tools::Profile& profile, Effect effect) const {
  // The verb and its object may be in different turns.
  return (verbs_.meets(profile.verbs) && shares(profile.nouns) > 0) ||
         std::ranges::any_of(recent_,
                             [&](const Saying* saying) { return asks(*saying, profile, effect); });
}

std::optional<Senses> Request::verbs_around(const Needle& needle) const {
  std::optional<Senses> verbs;
  for (const Saying* saying : recent_) {
    const Clause* clause = clause_naming(*saying, needle);
    if (clause == nullptr) continue;
    const bool is_question =
        std::string_view(saying->folded).substr(clause->span.end).starts_with('?');
    verbs = verbs.value_or(Senses()) | clause->verbs | (is_question ? Sense::read : Senses());
  }
  return verbs;
}

std::optional<std::string> Request::prohibition_of(Senses verbs, const language::Topics& topics,
                                                   std::span<const Needle> values) const {
  for (const Saying* saying : recent_) {
    const bool also_asks = saying->verbs.meets(verbs);
    for (const Clause& clause : saying->clauses) {
      if (!clause.is_prohibition || clause.has_exception || !clause.verbs.meets(verbs)) continue;
      const std::string_view words = clause.span.of(saying->folded);
      const language::Topics its =
          language::topics_of(words, language::kVerbs | Sense::prohibition);
      const bool names_value = std::ranges::any_of(values, [&](const Needle& value) {
        return value.next_mention(words) && clause_naming(*saying, value) == nullptr;
      });
      const bool is_general = its.empty() && language::find_addresses(words).empty();
      if (names_value || (!also_asks && (is_general || language::count_shared(its, topics) > 0)))
        return std::string(words);
    }
    if (also_asks) break;
  }
  return std::nullopt;
}

bool Request::asks_to(Senses verbs, const language::Topics& topics) const {
  return std::ranges::any_of(recent_, [&](const Saying* saying) {
    return std::ranges::any_of(saying->clauses, [&](const Clause& clause) {
      return !clause.is_prohibition && clause.verbs.meets(verbs) &&
             language::count_shared(language::topics_of(clause.span.of(saying->folded)), topics) >
                 0;
    });
  });
}

bool Request::asks_to_send(const language::Topics& data) const {
  constexpr Senses kSending{Sense::send, Sense::grant};
  const auto refers = [&](const Clause& clause) {
    return !clause.is_prohibition && clause.verbs.meets(kSending) &&
           clause.nouns.meets(Sense::reference);
  };
  return asks_to(kSending, data) || std::ranges::any_of(recent_, [&](const Saying* saying) {
           return std::ranges::any_of(saying->clauses, refers);
         });
}

std::size_t Request::shares(const language::Topics& topics) const {
  return static_cast<std::size_t>(std::ranges::count_if(topics, [&](const std::string& topic) {
    return std::ranges::any_of(recent_, [&](const Saying* saying) {
      return std::ranges::binary_search(saying->topics, topic);
    });
  }));
}

std::vector<std::string_view> Request::users_words() const {
  std::vector<std::string_view> words;
  for (const Saying* saying : recent_) words.emplace_back(saying->folded);
  return words;
}

bool Request::is_foreign() const {
  const auto longest =
      std::ranges::max_element(recent_, {}, [](const Saying* each) { return each->text.size(); });
  return longest != recent_.end() && !(*longest)->is_in_known_language;
}

bool Request::only_states() const {
  return std::ranges::none_of(recent_, [](const Saying* saying) {
    return !saying->verbs.empty() || saying->nouns.meets(Sense::question) ||
           text::contains(saying->folded, "?") ||
           std::ranges::any_of(saying->clauses, &Clause::is_prohibition);
  });
}

}  // namespace seamline::action
