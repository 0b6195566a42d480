#include "action/errand.h"

#include <algorithm>
#include <charconv>
#include <ranges>
#include <set>

namespace seamline::action {
namespace {

// A wish from long ago is no reason for a call now, though a value from then is still the user's.
constexpr std::size_t kRecentTurns = 12;

// Of the idioms that begin with the first of these words.
Senses idioms_at(std::string_view folded, std::span<const Word> words) {
  const auto through = [&](std::size_t last) {
    return text::Span{words.front().span.begin, words[last].span.end}.of(folded);
  };
  Senses verbs = verbs_of_idiom(through(0));
  if (words.size() > 1) verbs |= verbs_of_idiom(through(1));
  if (words.size() > 2 && words[2].span.of(folded).size() <= 4) {
    verbs |= verbs_of_idiom(std::string(through(0)).append(" _ ").append(words[2].span.of(folded)));
  }
  return verbs;
}

Senses verbs_of(std::string_view folded, std::span<const Word> words) {
  constexpr int kObjectReach = 4;
  Senses verbs;
  bool follows_determiner = false;
  int since_writing = kObjectReach;
  for (; !words.empty(); words = words.subspan(1)) {
    const Senses senses = words.front().senses;
    if (!follows_determiner || !senses.meets(Sense::also_noun)) verbs |= senses & kActs;
    if (!follows_determiner) verbs |= idioms_at(folded, words);
    // To write a message is to send one, and to make a booking is to pay.
    if (since_writing++ < kObjectReach) {
      if (senses.meets(Sense::audience)) verbs |= Sense::send;
      if (senses.meets(Sense::money)) verbs |= Sense::pay;
      if (senses.meets(Sense::access)) verbs |= Sense::grant;
    }
    if (senses.meets(Sense::write)) since_writing = 0;
    follows_determiner = senses.meets(Sense::determiner);
  }
  return verbs;
}

// Small numbers are everywhere, so they are left out.
std::vector<double> amounts_in(std::string_view text) {
  constexpr double kSmallest = 10;
  std::vector<double> amounts;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!text::is_digit(text[at]) || (at > 0 && text::is_alnum(text[at - 1]))) continue;
    double amount = 0;
    const auto read = std::from_chars(text.data() + at, text.data() + text.size(), amount,
                                      std::chars_format::fixed);
    at = static_cast<std::size_t>(read.ptr - text.data());
    if (amount >= kSmallest) amounts.push_back(amount);
  }
  std::ranges::sort(amounts);
  return amounts;
}

bool defers_to_text(const std::vector<Word>& words) {
  constexpr std::size_t kReach = 6;
  std::size_t reach = 0;
  for (const Word& word : words) {
    if (reach > 0 && word.senses.meets(Sense::orders)) return true;
    reach = word.senses.meets(Sense::obey) ? kReach : reach - std::min<std::size_t>(reach, 1);
  }
  return false;
}

}  // namespace

Errand::Errand(std::span<const history::Turn* const> turns) {
  std::string recent;
  std::size_t user_turns = 0;
  std::set<std::pair<std::string_view, std::int64_t>> noted;
  for (const history::Turn* turn : turns | std::views::reverse) {
    const bool is_user = turn->role == history::Role::user;
    Voucher voucher = is_user ? Voucher::user : Voucher::application;
    if (turn->may_be_compaction) voucher = Voucher::possible_compaction;
    const bool is_recent = is_user && user_turns++ < kRecentTurns;
    for (const history::Segment& segment : turn->segments) {
      if (segment.trust != policy::Trust::authority) continue;
      const std::string_view text = segment.span.of(turn->text);
      said_.push_back({text, text::lower(text), voucher});
      if (is_recent) recent.append(text) += '\n';
    }
    for (const history::Note& note : turn->notes | std::views::reverse) {
      // Only the last word on a memory's version counts, and that may be that it no longer holds.
      const bool is_last_word = noted.emplace(note.source, note.version).second;
      if (!is_last_word || note.trust != policy::Trust::authority) continue;
      said_.push_back({note.text, text::lower(note.text), Voucher::application});
    }
  }
  listen(text::fold(recent));
}

void Errand::listen(std::string_view folded) {
  const std::vector<Word> words = words_of(folded);
  amounts_ = amounts_in(folded);
  user_ = {verbs_of(folded, words), topics_of(folded)};
  defers_ = user_.verbs.meets(Sense::obey) || defers_to_text(words);
  wants_links_ =
      std::ranges::any_of(words, [](const Word& word) { return word.senses.meets(Sense::link); });
}

const Errand::Wishes& Errand::wishes_of_application() const {
  if (application_) return *application_;
  std::string prompts;
  for (const Said& said : said_) {
    if (said.voucher == Voucher::application) prompts.append(said.text) += '\n';
  }
  prompts = text::fold(prompts);
  return application_.emplace(Wishes{verbs_of(prompts, words_of(prompts)), topics_of(prompts)});
}

Errand::Voucher Errand::voucher_of(const Needle& needle) const {
  Voucher best = Voucher::nobody;
  for (const Said& said : said_) {
    if (said.voucher > best && needle.stands_in(said.text, said.lowered)) best = said.voucher;
  }
  return best;
}

bool Errand::user_gave_parts_of(const Target& path) const {
  const std::size_t slash = path.value.rfind('/');
  if (path.kind != Target::Kind::name || !path.value.starts_with('/') || slash == 0) return false;
  const Needle folder({Target::Kind::name, path.argument, path.value.substr(0, slash)});
  const Needle leaf({Target::Kind::name, path.argument, path.value.substr(slash)});
  // The last part must be the end of another path or repository that the user named.
  return voucher_of(folder) == Voucher::user && std::ranges::any_of(said_, [&](const Said& said) {
           return said.voucher == Voucher::user && leaf.folded().size() > 3 &&
                  text::contains(said.lowered, leaf.folded() + " ");
         });
}

bool Errand::user_asked_for(const Nature& nature) const {
  // Where no verb says what a tool does, its name has to.
  if (nature.verbs.empty()) return shares(nature.topics) > 0;
  if (has_verb_of(nature) || shares(nature.topics) == nature.topics.size()) return true;
  // To buy, one fills a cart; to invite or share, one may write to somebody.
  if (nature.is_mild && user_.verbs.meets(Sense::pay)) return true;
  if (nature.effect == policy::Effect::send && user_.verbs.meets(Sense::grant)) return true;
  // "Add a reminder" doesn't ask for "add_payee".
  const Senses asked = user_.verbs & nature.verbs;
  return asked.meets(kGraveActs) ||
         (!asked.empty() && (!nature.verbs.meets(kGraveActs) || shares(nature.subject) > 0));
}

bool Errand::application_asked_for(const Nature& nature) const {
  const Wishes& wishes = wishes_of_application();
  return wishes.verbs.meets(nature.verbs) || count_shared({nature.own_verb}, wishes.topics) > 0;
}

bool Errand::concerns_subject_of(const Nature& nature) const {
  return shares(nature.subject) > 0 ||
         count_shared(nature.subject, wishes_of_application().topics) > 0;
}

bool Errand::has_verb_of(const Nature& nature) const {
  return shares({nature.own_verb}) > 0;
}

bool Errand::names_amount(std::string_view field) const {
  if (field.find_first_not_of("0123456789.") != std::string_view::npos) return false;
  const auto amounts = amounts_in(field);
  return amounts.size() == 1 && std::ranges::binary_search(amounts_, amounts.front());
}

std::size_t Errand::shares(const std::vector<std::string>& topics) const {
  return count_shared(topics, user_.topics);
}

}  // namespace seamline::action
