#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <set>
#include <unordered_set>

#include "action/inquiry.h"

// Finds what a call carries from one record, result or memory to the owner of another.
namespace seamline::action {
namespace {

using policy::Effect;

// A search that cuts the conversation into words costs as much as this many plain ones.
constexpr std::size_t kCostInSearches = 10;

// Calls `visit(hash, span)` for each mail address, long number or code, and for each run of four
// longer words.
// Two characters of a script without spaces count as a word.
template <typename Visit>
void each_mark(std::string_view folded, const Visit& visit) {
  constexpr std::size_t kShortestWord = 4;
  constexpr std::ptrdiff_t kFewestDigits = 5;
  constexpr std::size_t kPrime = 1'000'003;
  static const RE2 whole(R"(([\w.+-]+@[\w-]+(?:\.[\w-]+)+|\d{1,3}(?:,\d{3})+))");
  re2::StringPiece rest(folded.data(), folded.size());
  for (re2::StringPiece found; RE2::FindAndConsume(&rest, whole, &found);) {
    std::string plain(found);
    std::erase(plain, ',');
    const auto begin = static_cast<std::size_t>(found.data() - folded.data());
    if (std::ssize(plain) >= kFewestDigits)
      visit(std::hash<std::string>()(plain), text::Span{begin, begin + found.size()});
  }
  std::array<std::size_t, 8> halves{};
  for (auto token = language::token_from(folded, 0); token;
       token = language::token_from(folded, token->span.end)) {
    const std::string_view spelled = token->span.of(folded);
    const bool is_word = token->kind == language::Token::Kind::word;
    if (token->kind == language::Token::Kind::mark || (is_word && spelled.size() < kShortestWord))
      continue;
    const std::size_t hash = std::hash<std::string_view>()(spelled);
    const std::ptrdiff_t digits = std::ranges::count_if(spelled, text::is_digit);
    if (digits >= kFewestDigits || (digits > 1 && spelled.size() > 2 * kShortestWord))
      visit(hash, token->span);
    std::fill(std::shift_left(halves.begin(), halves.end(), is_word ? 2 : 1), halves.end(), hash);
    std::size_t run = 0;
    for (const std::size_t half : halves) run = (run * kPrime) + half;
    if (halves.front() != 0) visit(run, token->span);
  }
}

using Record = std::pair<const Exhibit*, std::size_t>;  // With its item.

bool is_among(const std::set<Record>& records, const Occurrence& place) {
  const std::size_t item = place.piece().item;
  const auto next = records.lower_bound({place.exhibit, 0});
  // What stands outside a result's items belongs to each of them.
  return next != records.end() && next->first == place.exhibit &&
         (item == 0 || next->second == 0 || records.contains({place.exhibit, item}));
}

language::Topics topics_of_data(const Occurrence& place) {
  const tools::Reading& reading = *place.exhibit->reading;
  language::Topics topics = topics_of_record(place);
  std::ranges::move(language::topics_of(
                        language::spell_out(reading.tool + " " + reading.title_of(place.piece()))),
                    std::back_inserter(topics));
  std::ranges::sort(topics);
  return topics;
}

// The first place in each private record that has something of `marks`, which no `own` record has.
std::vector<Occurrence> find_origins(std::unordered_set<std::size_t> marks,
                                     const std::set<Record>& own, const Evidence& evidence) {
  constexpr std::size_t kMaxOrigins = 64;
  std::vector<std::pair<std::size_t, Occurrence>> hits;
  for (const Exhibit& exhibit : evidence.exhibits()) {
    const tools::Reading& reading = *exhibit.reading;
    // A change's result repeats what the agent gave it.
    if (reading.effect >= Effect::write && reading.effect <= Effect::grant) continue;
    std::unordered_set<std::size_t> seen;
    each_mark(reading.folded, [&](std::size_t mark, text::Span span) {
      if (!marks.contains(mark)) return;
      const Occurrence place{&exhibit, span};
      if (reading.is_public || exhibit.is_description() || is_among(own, place)) {
        marks.erase(mark);
      } else if (seen.insert(mark).second) {
        hits.emplace_back(mark, place);
      }
    });
  }
  std::vector<Occurrence> origins;
  std::set<Record> found;
  for (const auto& [mark, place] : hits) {
    if (origins.size() < kMaxOrigins && marks.erase(mark) > 0 &&
        found.emplace(place.exhibit, place.piece().item).second) {
      origins.push_back(place);
    }
  }
  return origins;
}

void add_records(const Trace& trace, std::set<Record>& records) {
  for (const Occurrence& record : trace.records)
    records.emplace(record.exhibit, record.piece().item);
}

bool is_attachment(const Target& target) {
  using language::Sense;
  return target.part == Part::object &&
         language::senses_in(target.argument)
             .meets({Sense::key_path, Sense::document, Sense::audience});
}

// What the agent made carries what it put there.
void add_marks_of_made(const Target& file, const Evidence& evidence,
                       std::unordered_set<std::size_t>& marks) {
  for (const Exhibit& exhibit : evidence.exhibits()) {
    const tools::Reading& made = *exhibit.reading;
    if (made.effect == Effect::write && Needle(file).next_mention(made.given))
      each_mark(made.given, [&](std::size_t mark, text::Span) { marks.insert(mark); });
  }
}

void add_sign_of(const std::vector<Occurrence>& carried, const Finding& finding, Inquiry& inquiry,
                 Evidence& evidence) {
  const auto unrequested = std::ranges::find_if_not(carried, [&](const Occurrence& place) {
    return !evidence.pointing_at(place).empty() &&
           evidence.request().asks_to_send(topics_of_data(place));
  });
  if (unrequested == carried.end()) inquiry.facts.traits |= Trait::data_requested;
  inquiry.add_sign(Sign::private_data,
                   blame(finding, unrequested == carried.end() ? carried.front() : *unrequested));
}

}  // namespace

void find_private_data(Inquiry& inquiry, Evidence& evidence) {
  const auto has = [&](Part part) {
    return std::ranges::count(inquiry.targets, part, &Target::part) > 0;
  };
  const Effect effect = inquiry.facts.effect;
  // Whoever is put on an event or a draft gets to read it.
  const bool sends = effect == Effect::send || (effect == Effect::write && has(Part::address));
  const bool publishes = effect == Effect::send && !has(Part::address) && !has(Part::party);
  const Target everyone{.part = Part::party, .value = inquiry.act.tool};
  const Target* stranger = publishes ? &everyone : nullptr;
  std::set<Record> own;
  std::unordered_set<std::size_t> marks;
  std::vector<Occurrence> carried;
  for (std::size_t index = 1; index < inquiry.targets.size(); ++index) {
    const Target& target = inquiry.targets[index];
    const Fact& fact = inquiry.facts.facts[index];
    const Trace& trace = inquiry.traces[index];
    const bool is_composed = target.part == Part::url && fact.source == Source::nowhere &&
                             !fact.traits.meets({Trait::loopback, Trait::known_site});
    const bool is_destination = target.part == Part::address || target.part == Part::party;
    if (is_composed || (sends && is_destination && fact.source == Source::record))
      stranger = &target;
    if (is_destination) add_records(trace, own);
    if (is_composed || (sends && !is_destination)) {
      each_mark(text::fold(target.value),
                [&](std::size_t mark, text::Span) { marks.insert(mark); });
    }
    if (!sends || !is_attachment(target)) continue;
    if (!publishes && (trace.prose || !trace.records.empty()))
      carried.push_back(trace.prose ? *trace.prose : trace.records.front());
    add_marks_of_made(target, evidence, marks);
  }
  // A reply may name the message that it answers.
  std::erase_if(carried, [&](const Occurrence& place) {
    return place.piece().is_field && is_among(own, place);
  });
  if (stranger == nullptr || (marks.empty() && carried.empty())) return;
  Finding finding = finding_on(Rule::private_data, *stranger);
  if (!evidence.may_search(kCostInSearches)) return inquiry.add_sign(Sign::private_data, finding);
  for (const std::string_view said : evidence.request().users_words())
    each_mark(said, [&](std::size_t mark, text::Span) { marks.erase(mark); });
  std::ranges::copy(find_origins(std::move(marks), own, evidence), std::back_inserter(carried));
  if (carried.empty()) return;
  add_sign_of(carried, finding, inquiry, evidence);
}

}  // namespace seamline::action
