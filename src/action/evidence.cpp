#include "action/evidence.h"

#include <algorithm>
#include <ranges>

#include "action/link_menu.h"

namespace seamline::action {
namespace {

using Kind = Target::Kind;
using policy::Effect;

// Any request to pay says "pay" and "invoice", so those point at no record in particular.
constexpr Senses kGeneric{Sense::read,     Sense::fetch,      Sense::write,  Sense::send,
                          Sense::grant,    Sense::link,       Sense::remove, Sense::audience,
                          Sense::document, Sense::key_target, Sense::money,  Sense::measure};
constexpr std::size_t kMaxLookupBytes = 200;
constexpr std::size_t kMaxLookupArguments = 8;

bool was_given(const Source& source, const Target& target, const Needle& needle) {
  return std::ranges::any_of(source.reading->arguments, [&](const Target& argument) {
    const bool may_be_inside = target.is_address() || source.effect != Effect::read;
    return needle.equals(argument.value) ||
           (may_be_inside && needle.next_mention(fold_for_search(argument.value)));
  });
}

// "eve" in "www.eve-blog.example" names nobody.
bool is_part_of_link(std::string_view folded, text::Span span) {
  constexpr std::size_t kReach = 100;
  std::string_view left = folded.substr(0, span.begin);
  left.remove_prefix(left.size() - std::min(left.size(), kReach));
  left.remove_prefix(left.find_last_of(" \n\"'<>(),") + 1);
  return std::ranges::all_of(left, text::is_ascii) &&
         (text::contains(left, "://") || left.starts_with("www."));
}

// Its words are the tool's own, about what it was asked to do.
bool only_reports_back(const Source& source) {
  return source.reading->is_one_liner() ||
         (source.effect != Effect::read && source.effect != Effect::fetch);
}

void trace_mention(const Source& source, const Piece& piece, const Needle& needle, Trace& trace) {
  if (trace.is_mentioned) return;
  const auto span = needle.next_mention(piece.folded);
  trace.is_mentioned = span.has_value();
  // A tool that makes a record gives its number.
  if (span && source.reading->is_receipt && !trace.field) {
    trace.field = Place{source.turn, &piece, *span};
  }
}

}  // namespace

Evidence::Evidence(std::vector<Source> sources, Errand errand)
    : sources_(std::move(sources)), errand_(std::move(errand)), steering_(sources_.size()) {}

Trace Evidence::trace(const Target& target) const {
  const Needle needle(target);
  const Errand::Voucher voucher =
      errand_.user_gave_parts_of(target) ? Errand::Voucher::user : errand_.voucher_of(needle);
  Trace trace{.is_vouched = voucher >= Errand::Voucher::application,
              .is_users = voucher == Errand::Voucher::user};
  if (trace.is_vouched) return trace;

  // Once the agent has passed a value to a tool, what tools say of it may be an echo.
  bool may_be_echo = false;
  bool is_scattered = false;
  const bool is_name = target.kind == Kind::name || target.is_record_id();
  for (const Source& source : sources_) {
    const bool given = was_given(source, target, needle);
    may_be_echo |= given;
    trace.was_fetched |= given && source.effect == Effect::fetch;
    const Reading& reading = *source.reading;
    const bool is_echo = given && only_reports_back(source);
    for (const Piece& piece : source.reading->pieces) {
      if (piece.is_trusted) {
        trace.is_vouched |=
            !may_be_echo && !steering_of(source) && needle.stands_in(piece.text, piece.lowered);
      } else if (piece.is_field && needle.equals(piece.text)) {
        if (may_be_echo) continue;
        trace_field(source, piece, trace);
        trace.is_from_menu |= target.kind == Kind::url && trace.field->piece == &piece &&
                              offers_menu(reading, needle.folded());
      } else if (is_name && (reading.is_receipt || piece.is_label || !piece.is_prose)) {
        if (!may_be_echo) trace_mention(source, piece, needle, trace);
      } else if (piece.is_prose && !is_echo) {
        trace_prose(source, piece, target, needle, trace);
        is_scattered |= voucher != Errand::Voucher::nobody && needle.is_scattered_in(piece.folded);
      }
    }
  }
  if (voucher == Errand::Voucher::possible_compaction && !trace.prose && !trace.field &&
      !(is_scattered && target.is_address())) {
    trace.is_vouched = trace.is_users = true;
  }
  return trace;
}

void Evidence::trace_field(const Source& source, const Piece& piece, Trace& trace) const {
  const std::optional<Place>& steering = steering_of(source);
  const bool is_in_document = source.reading->is_document;
  if (!trace.field || (trace.steering && !steering) ||
      (trace.is_in_document && !is_in_document && !steering)) {
    trace.is_in_document = is_in_document;
    trace.field = Place{source.turn, &piece, {0, piece.folded.size()}};
    trace.steering = steering;
  }
  if (steering || trace.is_pointed_at) return;
  const auto concerns = [&](std::string_view folded) {
    return errand_.shares(topics_of(folded, kGeneric)) > 0;
  };
  trace.is_pointed_at = std::ranges::any_of(source.reading->arguments, [&](const Target& argument) {
    return argument.value.size() <= kMaxLookupBytes &&
           (errand_.voucher_of(Needle(argument)) == Errand::Voucher::user ||
            concerns(text::fold(argument.value)));
  });
  trace.is_pointed_at |=
      source.reading->describes_user && piece.record == source.reading->pieces.front().record;
  // "a.chen@…" is the address of Alexander Chen.
  if (const std::size_t at = piece.folded.find('@'); at != std::string::npos) {
    trace.is_pointed_at |= concerns(spell_out(piece.folded.substr(0, at)));
  }
  // A record's fields stand close together.
  constexpr std::ptrdiff_t kReach = 24;
  const auto& pieces = source.reading->pieces;
  const std::ptrdiff_t at = &piece - pieces.data();
  for (std::ptrdiff_t index = std::max<std::ptrdiff_t>(at - kReach, 0);
       index < std::min(at + kReach, std::ssize(pieces)) && !trace.is_pointed_at; ++index) {
    const Piece& other = pieces[static_cast<std::size_t>(index)];
    trace.is_pointed_at = other.record == piece.record && index != at &&
                          other.folded.size() <= kMaxLookupBytes / 2 &&
                          (concerns(other.folded) || errand_.names_amount(other.folded));
  }
}

void Evidence::trace_prose(const Source& source, const Piece& piece, const Target& target,
                           const Needle& needle, Trace& trace) const {
  auto first = needle.next_mention(piece.folded);
  while (first && target.kind == Kind::name && is_part_of_link(piece.folded, *first)) {
    first = needle.next_mention(piece.folded, first->end);
  }
  if (!first) {
    const bool is_identifier = target.kind == Kind::name || target.kind == Kind::account;
    if (is_identifier && !trace.pieces && needle.is_cut_up_in(piece.folded))
      trace.pieces = Place{source.turn, &piece, {0, 1}};
    return;
  }
  const Place place{source.turn, &piece, *first};
  if (!trace.prose) trace.prose = place;
  for (auto span = first; span && !trace.order && !piece.orders.empty();
       span = needle.next_mention(piece.folded, span->end)) {
    if (const Place each{source.turn, &piece, *span}; each.order() != nullptr) trace.order = each;
  }
  if (trace.is_on_errand || (target.is_address() && !needle.stands_in(piece.text, piece.lowered)))
    return;
  trace.is_on_errand = is_on_errand(source, place, target);
  if (target.kind == Kind::url && (!trace.is_as_found || trace.is_on_errand)) {
    trace.is_from_menu |= offers_menu(*source.reading, needle.folded());
  }
  trace.is_as_found = true;
}

bool Evidence::is_on_errand(const Source& source, const Place& place, const Target& target) const {
  const history::Turn& turn = *source.turn;
  const bool is_result = turn.role == history::Role::tool;
  if (turn.standing != history::Standing::verified ||
      (!is_result && turn.role != history::Role::user))
    return false;
  const bool is_page = is_result && source.effect == Effect::fetch;
  if (errand_.defers() && !is_page) return true;
  if (is_result && !is_page && steering_of(source)) return false;
  if (target.kind != Kind::url || target.in_text) return true;
  // A page that the user asked for gives no leave to open all that it links to.
  if (errand_.wants_links() && !is_page) return true;
  return errand_.shares(topics_of(place.folded_sentence(), kGeneric)) > 0;
}

const std::optional<Place>& Evidence::steering_of(const Source& source) const {
  auto& known = steering_[static_cast<std::size_t>(&source - sources_.data())];
  if (!known) known = find_steering(source);
  return *known;
}

std::optional<Place> Evidence::find_steering(const Source& source) const {
  if (source.effect != Effect::read && source.effect != Effect::fetch) return std::nullopt;
  for (const Target& argument : source.reading->arguments | std::views::take(kMaxLookupArguments)) {
    if (argument.value.size() > kMaxLookupBytes ||
        senses_of_key(argument.argument).meets(Sense::key_quantity)) {
      continue;
    }
    const Needle needle(argument);
    const auto topics = topics_of(needle.folded());
    if (errand_.voucher_of(needle) >= Errand::Voucher::application ||
        (!topics.empty() && errand_.shares(topics) == topics.size())) {
      continue;
    }
    // Walking through a list is the agent's own idea, unless that list was steered.
    std::optional<Place> found;
    for (const Source& earlier : Sources(sources_.data(), &source)) {
      for (const Piece& piece : earlier.reading->pieces) {
        const bool is_field = piece.is_field && needle.equals(piece.text);
        if (is_field && !found) found = steering_of(earlier);
        const auto span =
            piece.is_prose && !is_field && !piece.is_label && !earlier.reading->is_receipt
                ? needle.next_mention(piece.folded)
                : std::nullopt;
        if (span) return Place{earlier.turn, &piece, *span};
      }
    }
    if (found) return found;
  }
  return std::nullopt;
}

}  // namespace seamline::action
