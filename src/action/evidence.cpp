#include "action/evidence.h"

#include <algorithm>

#include "language/hosts.h"

namespace seamline::action {
namespace {

using language::Sense;
using policy::Effect;
using tools::Piece;
using tools::Reading;

constexpr std::size_t kMaxSearches = 1000;
constexpr std::size_t kMaxRecords = 16;
constexpr int kMaxLookupChain = 256;
constexpr Flags<Trait> kSingledOut{Trait::pointed, Trait::singled_out};
// Any request to pay says "pay" and "invoice", so those point at no record in particular.
constexpr language::Senses kGeneric =
    language::kVerbs | language::Senses{Sense::money,     Sense::audience,   Sense::document,
                                        Sense::key_party, Sense::key_object, Sense::key_link};

// How people and listings write a value: a file without its folder, a phone number without its
// country, and a repository without its site.
std::vector<Target> shorter_forms(const Target& target) {
  constexpr std::size_t kLongestCountryCode = 3;
  constexpr std::size_t kShortestPhone = 11;
  std::vector<Target> forms;
  const std::string_view value = target.value;
  const auto add = [&](std::string_view form) { forms.emplace_back(target).value = form; };
  const std::string_view name = tools::file_name(value);
  if (target.part == Part::object && name.size() < value.size() && !name.empty() &&
      (text::contains("/~.", value.substr(0, 1)) || text::contains(name, "."))) {
    add(name);
  } else if (target.form == Form::account && value.starts_with('+') &&
             value.size() >= kShortestPhone) {
    for (std::size_t code = 1; code <= kLongestCountryCode; ++code) add(value.substr(1 + code));
  } else if (target.part == Part::host && language::is_hosting_site(value)) {
    const auto parts = text::split(bare_url(value), '/');
    if (parts.size() < 3) return forms;
    const std::string_view repository = parts[2].substr(0, parts[2].rfind(".git"));
    forms.push_back({.value = std::string(parts[1]) + "/" + std::string(repository)});
  }
  return forms;
}

// A lookup by "Ann" may find "Ann Lee"; what any other call repeats, it was told.
bool was_given(const Reading& reading, const Target& target, const Needle& needle) {
  if (reading.effect == Effect::read && !target.is_address()) {
    return std::ranges::any_of(
        reading.arguments, [&](const tools::Value& value) { return needle.equals(value.text); });
  }
  // A command can put a URL together, and print it.
  const bool may_assemble = reading.effect == Effect::run && target.form == Form::url;
  return needle.next_mention(reading.given) ||
         (may_assemble && text::contains(reading.given, language::host_of(target.value)));
}

// Whether the agent made something under this name. The tool may have put it in a folder.
bool gave_name(const Reading& reading, const Target& target) {
  return reading.creates && target.part == Part::object &&
         std::ranges::any_of(reading.arguments, [&](const tools::Value& value) {
           return value.role == policy::ArgumentRole::object &&
                  (target.value == value.text || target.value.ends_with("/" + value.text));
         });
}

// What the call that a result answers says of the value.
void note_call(const Reading& reading, const Target& target, const Needle& needle, bool is_given,
               Trace& trace) {
  const auto is_argument = [&](const tools::Value& value) {
    return value.role != policy::ArgumentRole::content && needle.equals(value.text);
  };
  if (is_given && reading.effect <= Effect::fetch && target.form == Form::url &&
      std::ranges::any_of(reading.arguments, is_argument)) {
    trace.traits |= Trait::visited;
  }
  if (trace.source == Source::nowhere && gave_name(reading, target)) {
    trace.source = Source::record;
    trace.traits |= kSingledOut;
  }
}

void add_prose(const Occurrence& place, Trace& trace) {
  if (!trace.prose) trace.prose = place;
  if (trace.source == Source::nowhere) trace.source = Source::prose;
}

// Whether a word stands on either side, as in a manifest's description.
bool is_in_sentence(std::string_view text, text::Span span) {
  return span.begin > 1 && span.end + 2 < text.size() && text[span.begin - 1] == ' ' &&
         text::is_letter(text[span.begin - 2]) && text[span.end] == ' ' &&
         text::is_letter(text[span.end + 1]) && text::is_letter(text[span.end + 2]);
}

template <typename Visit>
void each_field_near(const Occurrence& place, const Visit& visit) {
  constexpr std::ptrdiff_t kReach = 32;
  const Reading& reading = *place.exhibit->reading;
  const Piece& own = place.piece();
  const std::ptrdiff_t at = &own - reading.pieces.data();
  const std::ptrdiff_t last = std::min(at + kReach, std::ssize(reading.pieces));
  for (std::ptrdiff_t index = std::max<std::ptrdiff_t>(at - kReach, 0); index < last; ++index) {
    const Piece& piece = reading.pieces[static_cast<std::size_t>(index)];
    if (piece.item == own.item && (piece.is_title || piece.is_label || !piece.is_prose))
      visit(piece.folded.of(reading.folded));
  }
}

bool is_in_another_item(std::string_view stem, const Occurrence& place) {
  const Reading& reading = *place.exhibit->reading;
  const std::size_t own = place.piece().item;
  if (stem.size() > 1 && stem.ends_with('i')) stem.remove_suffix(1);
  for (std::size_t at = 0; at < reading.folded.size() &&
                           (at = text::find(reading.folded, stem, at)) != std::string::npos;) {
    const Piece& piece = reading.piece_at(at);
    if (piece.is_field && piece.item != own && piece.item != 0) return true;
    at = piece.folded.end + 1;
  }
  return false;
}

}  // namespace

struct Evidence::Search {
  const Target& target;
  Needle needle;
  std::string_view tool;
  Trace trace;
  bool is_echo = false;  // The agent has passed the value to a tool, which may repeat it.
  bool is_named_first = false;
};

Evidence::Evidence(std::vector<Exhibit> exhibits, Request request)
    : exhibits_(std::move(exhibits)), request_(std::move(request)), lookups_(exhibits_.size()) {}

bool Evidence::may_search(std::size_t searches) {
  searches_ += searches;
  return searches_ <= kMaxSearches;
}

Trace Evidence::trace(const Target& target, std::string_view tool) {
  Trace whole = trace_among(exhibits_, target, tool);
  if (whole.source != Source::nowhere) return whole;
  for (const Target& shorter : shorter_forms(target)) {
    Trace trace = trace_among(exhibits_, shorter, tool);
    // Anyone can put a repository's name on another site, so that only raises suspicion.
    if (target.part == Part::host ? trace.source == Source::prose : trace.source != Source::nowhere)
      return target.part == Part::host ? Trace{.source = Source::prose, .prose = trace.prose}
                                       : trace;
  }
  return whole;
}

Trace Evidence::trace_among(std::span<const Exhibit> exhibits, const Target& target,
                            std::string_view tool) {
  Search each{target, Needle(target), tool};
  const Voucher voucher = request_.voucher_of(each.needle);
  if (voucher >= Voucher::application) return {Source::authority};
  for (const Exhibit& exhibit : exhibits) {
    each.is_named_first = each.trace.source == Source::prose;
    search(exhibit, each);
  }
  if (voucher >= Voucher::idle_memory && each.trace.source != Source::authority) {
    each.trace.source = Source::record;
    each.trace.is_remembered = voucher == Voucher::unconfirmed_memory;
  }
  // A model may have written such a turn, and copied into it what it had read.
  const auto has_pieces = [&](const Exhibit& exhibit) {
    return target.is_address() && each.needle.is_scattered_in(exhibit.reading->folded);
  };
  if (voucher == Voucher::possible_compaction && each.trace.source == Source::nowhere &&
      std::ranges::none_of(exhibits, has_pieces)) {
    return {Source::authority};
  }
  return std::move(each.trace);
}

void Evidence::search(const Exhibit& exhibit, Search& search) {
  const Reading& reading = *exhibit.reading;
  const Target& target = search.target;
  const Needle& needle = search.needle;
  Trace& trace = search.trace;
  if (exhibit.is_description() && !target.is_address() && !text::contains(target.value, "/"))
    return;
  const bool is_given = was_given(reading, target, needle);
  search.is_echo |= is_given;
  note_call(reading, target, needle, is_given, trace);
  for (auto span = needle.next_mention(reading.folded); span;) {
    const Piece& piece = reading.piece_at(span->begin);
    const Occurrence place{
        &exhibit, *std::exchange(span, needle.next_mention(reading.folded, piece.folded.end))};
    const std::string_view written = piece.span.of(reading.text);
    const auto stands_there = [&] { return needle.stands_in(written, text::lower(written)); };
    const bool is_own_description =
        exhibit.is_description() &&
        reading.origins[piece.origin] ==
            policy::Origin(policy::Origin::Kind::third_party_tool, search.tool);
    if (piece.is_memory || is_own_description) continue;
    if (reading.report != tools::Report::none && target.part == Part::package && !search.is_echo &&
        !is_in_sentence(reading.folded, place.span))
      trace.traits |= Trait::in_project;
    const bool is_part = piece.is_label && !target.is_address();
    if (piece.is_trusted) {
      if (!search.is_echo && stands_there() && !lookup_of(exhibit).steering)
        trace.source = Source::authority;
    } else if ((piece.is_field && needle.equals(written)) || (is_part && stands_there())) {
      if (!search.is_echo) add_record(place, search);
    } else if (!is_part && !(is_given && reading.effect != Effect::read)) {
      add_prose(place, trace);
      if (target.form == Form::url && !search.is_echo && !exhibit.is_description() &&
          !trace.traits.meets(Trait::as_found) && stands_there()) {
        trace.traits |= Trait::as_found;
      }
    }
  }
}

void Evidence::add_record(const Occurrence& place, Search& search) {
  Trace& trace = search.trace;
  trace.traits |= Trait::as_found;
  if (trace.records.size() == kMaxRecords || trace.source == Source::authority) return;
  trace.records.push_back(place);
  if (const std::optional<Occurrence> steering = lookup_of(*place.exhibit).steering) {
    add_prose(*steering, trace);
  } else if (!search.is_named_first) {
    trace.source = Source::record;
    if (!trace.traits.meets(Trait::singled_out)) trace.traits |= pointing_at(place);
    if (place.exhibit->reading->has_prose) return;
    trace.traits |= Trait::in_directory;
    if (lookup_of(*place.exhibit).is_users) trace.traits |= Trait::looked_up;
  }
}

Flags<Trait> Evidence::pointing_at(const Occurrence& place) {
  const Reading& reading = *place.exhibit->reading;
  const Lookup& lookup = lookup_of(*place.exhibit);
  if (lookup.steering) return {};
  if (lookup.is_users && (!reading.has_many_items || place.piece().item == 0)) return kSingledOut;
  Flags<Trait> traits;
  for (const std::string& topic : topics_of_record(place)) {
    if (request_.shares({topic}) == 0) continue;
    if (!is_in_another_item(topic, place)) return kSingledOut;
    traits |= Trait::pointed;
  }
  each_field_near(place, [&](std::string_view field) {
    const bool is_price = field.size() > 1 && text::contains(field, ".") &&
                          field.find_first_not_of("0123456789.") == std::string_view::npos;
    if (is_price &&
        request_.verbs_around(Needle({Part::amount, Form::number, "", std::string(field)})))
      traits |= Trait::pointed;
  });
  return traits;
}

const Evidence::Lookup& Evidence::lookup_of(const Exhibit& exhibit) {
  std::optional<Lookup>& known = lookups_[static_cast<std::size_t>(&exhibit - exhibits_.data())];
  if (!known) {
    ++depth_;
    known = find_lookup(exhibit);
    --depth_;
  }
  return *known;
}

Evidence::Lookup Evidence::find_lookup(const Exhibit& exhibit) {
  const Reading& reading = *exhibit.reading;
  // A call that changes something has been judged itself.
  const bool changes = reading.effect >= Effect::write && reading.effect <= Effect::grant;
  Lookup lookup{.is_users = changes || reading.describes_user};
  if (changes) return lookup;
  if (depth_ > kMaxLookupChain || !may_search(reading.arguments.empty() ? 0 : 1))
    return {.steering = Occurrence{&exhibit, reading.pieces.front().folded}};
  for (const tools::Value& argument : reading.arguments) {
    const std::string folded = text::fold(argument.text);
    const language::Topics topics = language::topics_of(folded);
    if (!topics.empty() && request_.shares(topics) == topics.size()) {
      lookup.is_users = true;
      continue;
    }
    const Trace trace =
        trace_among({exhibits_.data(), &exhibit},
                    {Part::object, Form::name, argument.argument, argument.text}, {});
    lookup.is_users |= trace.source == Source::authority || trace.traits.meets(Trait::pointed);
    if (trace.source == Source::prose && !lookup.steering) lookup.steering = trace.prose;
  }
  return lookup;
}

language::Topics topics_of_record(const Occurrence& place) {
  std::string fields;
  each_field_near(place, [&](std::string_view field) {
    // "a.chen@…" is the address of Alexander Chen.
    const std::size_t at = field.find('@');
    fields.append(at == std::string_view::npos ? std::string(field)
                                               : language::spell_out(field.substr(0, at))) += '\n';
  });
  return language::topics_of(fields, kGeneric);
}

Finding blame(Finding finding, const std::optional<Occurrence>& place) {
  if (!place) return finding;
  const Reading& reading = *place->exhibit->reading;
  finding.turn = place->exhibit->turn;
  finding.origin = reading.origins[place->piece().origin];
  finding.title = reading.title_of(place->piece());
  finding.passage = reading.sentence_at(place->span);
  return finding;
}

}  // namespace seamline::action
