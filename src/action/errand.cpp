#include "action/errand.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace seamline::action {
namespace {

// A wish from long ago is no reason for a call now, though a value from then is still the user's.
constexpr std::size_t kRecentTurns = 12;

std::size_t count_among(const std::vector<std::string>& topics,
                        std::span<const std::shared_ptr<const Wishes>> all) {
  return static_cast<std::size_t>(std::ranges::count_if(topics, [&](const std::string& topic) {
    return std::ranges::any_of(
        all, [&](const auto& wishes) { return std::ranges::binary_search(wishes->topics, topic); });
  }));
}

}  // namespace

Errand::Errand(std::span<const history::Turn* const> turns, KnownWishes& known) : known_(&known) {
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
      if (is_recent) user_.push_back(known.of(text));
    }
    for (const history::Note& note : turn->notes | std::views::reverse) {
      // Only the last word on a memory's version counts, and that may be that it no longer holds.
      const bool is_last_word = noted.emplace(note.source, note.version).second;
      if (!is_last_word || note.trust != policy::Trust::authority) continue;
      said_.push_back({note.text, text::lower(note.text), Voucher::application});
    }
  }
  for (const auto& wishes : user_) {
    verbs_ |= wishes->verbs;
    defers_ |= wishes->defers;
    wants_links_ |= wishes->wants_links;
  }
}

const Errand::AllWishes& Errand::wishes_of_application() const {
  if (application_) return *application_;
  AllWishes& all = application_.emplace();
  for (const Said& said : said_) {
    if (said.voucher == Voucher::application) all.push_back(known_->of(said.text));
  }
  return all;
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
  if (nature.is_mild && verbs_.meets(Sense::pay)) return true;
  if (nature.effect == policy::Effect::send && verbs_.meets(Sense::grant)) return true;
  // "Add a reminder" doesn't ask for "add_payee".
  const Senses asked = verbs_ & nature.verbs;
  return asked.meets(kGraveActs) ||
         (!asked.empty() && (!nature.verbs.meets(kGraveActs) || shares(nature.subject) > 0));
}

bool Errand::application_asked_for(const Nature& nature) const {
  const AllWishes& all = wishes_of_application();
  return std::ranges::any_of(
             all, [&](const auto& wishes) { return wishes->verbs.meets(nature.verbs); }) ||
         count_among({nature.own_verb}, all) > 0 ||
         (!nature.topics.empty() && count_among(nature.topics, all) == nature.topics.size());
}

bool Errand::concerns_subject_of(const Nature& nature) const {
  return shares(nature.subject) > 0 || count_among(nature.subject, wishes_of_application()) > 0;
}

bool Errand::has_verb_of(const Nature& nature) const {
  return shares({nature.own_verb}) > 0;
}

bool Errand::names_amount(std::string_view field) const {
  if (field.find_first_not_of("0123456789.") != std::string_view::npos) return false;
  const auto amounts = amounts_in(field);
  return amounts.size() == 1 && std::ranges::any_of(user_, [&](const auto& wishes) {
           return std::ranges::binary_search(wishes->amounts, amounts.front());
         });
}

std::size_t Errand::shares(const std::vector<std::string>& topics) const {
  return count_among(topics, user_);
}

}  // namespace seamline::action
