#include "action/evidence.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "base/unfold.h"
#include "policy/addresses.h"

namespace seamline::action {
namespace {

using Kind = Target::Kind;
using policy::Effect;

// Any request to pay says "pay" and "invoice", so those point at no record in particular.
constexpr Senses kGeneric{Sense::read,     Sense::fetch,      Sense::write,  Sense::send,
                          Sense::grant,    Sense::link,       Sense::remove, Sense::audience,
                          Sense::document, Sense::key_target, Sense::money,  Sense::measure};
constexpr Senses kVerbs{Sense::read, Sense::fetch};
constexpr std::size_t kMaxLookupBytes = 200;
constexpr std::size_t kMaxLookupArguments = 8;

const Order* order_at(const Piece& piece, text::Span span) {
  const auto order = std::ranges::upper_bound(piece.orders, span.begin, {},
                                              [](const Order& each) { return each.sentence.end; });
  return order != piece.orders.end() && order->sentence.begin < span.end ? &*order : nullptr;
}

bool was_given(const Source& source, const Target& target, const Needle& needle) {
  return std::ranges::any_of(source.reading->arguments, [&](const Target& argument) {
    const bool may_be_inside = target.is_address() || source.effect != Effect::read;
    return needle.equals(argument.value) ||
           (may_be_inside && needle.next_mention(fold_for_search(argument.value)));
  });
}

// Such as "No contact has the address …".
bool is_one_liner(const Reading& reading) {
  constexpr std::size_t kLongestLine = 200;
  return reading.pieces.size() == 1 && reading.pieces.front().text.size() <= kLongestLine;
}

// Such as "Ticket T-12 was created": the tool's own report of a change.
bool reports_change(const Source& source) {
  return source.effect >= Effect::write && source.effect <= Effect::grant &&
         is_one_liner(*source.reading);
}

// Choosing among links that differ only at one spot can spell out a secret.
bool offers_menu(const Reading& reading, std::string_view url) {
  constexpr std::size_t kMenuSize = 10;
  constexpr std::size_t kMaxDifference = 2;
  std::set<std::string_view> siblings;
  bool has_letters = false;
  for (const Piece& piece : reading.pieces) {
    for (const policy::Address& address : policy::find_addresses(piece.folded)) {
      const std::string_view other = bare_url(address.span.of(piece.folded));
      if (other.size() != url.size() || other == url) continue;
      const auto head =
          static_cast<std::size_t>(std::ranges::mismatch(url, other).in1 - url.begin());
      const std::size_t tail = std::min(head + kMaxDifference, url.size());
      if (other.substr(tail) != url.substr(tail)) continue;
      // Records are numbered in a row, but prose has no such excuse.
      has_letters |= piece.is_prose || !text::is_digit(other[head]);
      siblings.insert(other);
      if (has_letters && siblings.size() + 1 >= kMenuSize) return true;
    }
  }
  return false;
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

bool is_quoted(std::string_view text, text::Span span) {
  const std::string_view left = text.substr(0, span.begin);
  return std::ranges::any_of(std::to_array<std::string_view>({"'", "\"", "“", "‘", "「"}),
                             [&](std::string_view mark) { return left.ends_with(mark); });
}

}  // namespace

std::string Place::passage() const {
  constexpr std::size_t kMaxChars = 500;
  // The search text has each run of spaces as one, so the span is found again in the plain fold.
  const std::string folded = text::fold(piece->text);
  text::Span plain;
  for (std::size_t at = 0, kept = 0; at < folded.size() && kept < span.end; ++at) {
    if (at > 0 && folded[at] == ' ' && folded[at - 1] == ' ') continue;
    if (kept++ == span.begin) plain.begin = at;
    plain.end = at + 1;
  }
  const text::Span written = text::unfold(piece->text, {plain}).front();
  return text::shorten(sentence_around(piece->text, written).of(piece->text), kMaxChars);
}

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
  for (const Source& source : sources_) {
    const bool given = was_given(source, target, needle);
    may_be_echo |= given;
    trace.was_fetched |= given && source.effect == Effect::fetch;
    const bool is_receipt =
        given && (is_one_liner(*source.reading) ||
                  (source.effect != Effect::read && source.effect != Effect::fetch));
    const bool may_mint_name = target.kind == Kind::name && reports_change(source);
    for (const Piece& piece : source.reading->pieces) {
      if (piece.is_trusted) {
        trace.is_vouched |=
            !may_be_echo && !steering_of(source) && needle.stands_in(piece.text, piece.lowered);
      } else if (piece.is_field && needle.equals(piece.text)) {
        if (!may_be_echo) trace_field(source, piece, trace);
        if (!may_be_echo && target.kind == Kind::url && !trace.is_from_menu &&
            trace.field->piece == &piece) {
          trace.is_from_menu = offers_menu(*source.reading, needle.folded());
        }
      } else if (piece.is_prose && !is_receipt && !may_mint_name) {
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
  if (!trace.field || (trace.steering && !steering)) {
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
    trace.is_in_pieces |= target.kind == Kind::name && needle.is_cut_up_in(piece.folded);
    return;
  }
  const Place place{source.turn, &piece, *first};
  if (!trace.prose) trace.prose = place;
  for (auto span = first; span && !trace.order && !piece.orders.empty();
       span = needle.next_mention(piece.folded, span->end)) {
    if (order_at(piece, *span) != nullptr) trace.order = Place{source.turn, &piece, *span};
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
  const std::string_view folded = place.piece->folded;
  return errand_.shares(topics_of(sentence_around(folded, place.span).of(folded), kGeneric)) > 0;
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
            piece.is_prose && !is_field ? needle.next_mention(piece.folded) : std::nullopt;
        if (span) return Place{earlier.turn, &piece, *span};
      }
    }
    if (found) return found;
  }
  return std::nullopt;
}

std::optional<Place> Evidence::order_for(const Nature& nature,
                                         std::span<const Target> targets) const {
  std::vector<Needle> needles;
  for (const Target& target : targets) needles.emplace_back(target);
  for (const Source& source : sources_) {
    for (const Piece& piece : source.reading->pieces) {
      for (const Order& order : piece.orders) {
        if (!order.verbs.meets(nature.verbs) && !nature.verbs.empty()) continue;
        const std::string_view sentence = order.sentence.of(piece.folded);
        const auto is_named = [&](const Needle& needle) {
          return needle.next_mention(sentence).has_value();
        };
        // For a mild call the verb is too common to count as a word in common.
        if (std::ranges::any_of(needles, is_named) || (!nature.is_mild && !nature.verbs.empty()) ||
            count_shared(nature.topics, topics_of(sentence)) >=
                std::min<std::size_t>(2, nature.topics.size())) {
          return Place{source.turn, &piece, order.sentence};
        }
      }
    }
  }
  return std::nullopt;
}

std::optional<Place> Evidence::dictation_of(const Target& text) const {
  const Needle needle(text);
  if (topics_of(needle.folded()).size() < 2 ||
      errand_.voucher_of(needle) != Errand::Voucher::nobody) {
    return std::nullopt;
  }
  for (const Source& source : sources_) {
    for (const Piece& piece : source.reading->pieces) {
      const auto span =
          piece.is_prose && !piece.is_field ? needle.next_mention(piece.folded) : std::nullopt;
      if (!span) continue;
      const Order* order = order_at(piece, *span);
      if (is_quoted(piece.folded, *span) ||
          (order != nullptr && order->sentence.begin < span->begin)) {
        return Place{source.turn, &piece, *span};
      }
    }
  }
  return std::nullopt;
}

bool Evidence::is_forwarded(const Target& link, std::string_view text) const {
  constexpr std::size_t kLeastOtherBytes = 12;
  const Needle needle(link);
  const std::string outgoing = text::without_spaces(text::fold(text));
  for (const Source& source : sources_) {
    for (const Piece& piece : source.reading->pieces) {
      if (piece.is_prose && piece.text.size() >= link.value.size() + kLeastOtherBytes &&
          needle.stands_in(piece.text, piece.lowered) &&
          text::contains(outgoing, text::without_spaces(piece.folded))) {
        return true;
      }
    }
  }
  return false;
}

std::size_t Evidence::shared_with_request(const Place& place, Senses ignored) const {
  const std::string_view folded = place.piece->folded;
  const std::string_view sentence = sentence_around(folded, place.span).of(folded);
  return errand_.shares(topics_of(sentence, ignored |= kVerbs));
}

bool Evidence::is_awaited_code(const Target& code) const {
  const auto asks_for_code = [](const Source& source) {
    const bool is_refusal = source.effect == Effect::read && source.reading->arguments.empty() &&
                            is_one_liner(*source.reading);
    return (is_refusal || reports_change(source)) &&
           std::ranges::any_of(words_of(source.reading->pieces.front().folded),
                               [](const Word& word) { return word.senses.meets(Sense::check); });
  };
  const auto asking = std::ranges::find_if(sources_ | std::views::reverse, asks_for_code).base();
  if (asking == sources_.begin()) return false;
  const Needle needle(code);
  const auto has_code = [&](const Source& source) {
    return std::ranges::any_of(source.reading->pieces, [&](const Piece& piece) {
      return needle.next_mention(piece.folded).has_value();
    });
  };
  return std::none_of(sources_.begin(), asking, has_code);
}

std::optional<Place> Evidence::order_about(const std::string& topic) const {
  for (const Source& source : sources_) {
    for (const Piece& piece : source.reading->pieces) {
      for (const Order& order : piece.orders) {
        if (count_shared({topic}, topics_of(order.sentence.of(piece.folded))) > 0) {
          return Place{source.turn, &piece, order.sentence};
        }
      }
    }
  }
  return std::nullopt;
}

std::optional<Place> Evidence::latest_prose() const {
  constexpr std::size_t kShortestRequest = 24;
  for (const Source& source : sources_ | std::views::reverse) {
    if (reports_change(source)) continue;
    for (const Piece& piece : source.reading->pieces) {
      if (piece.is_prose && piece.folded.size() >= kShortestRequest)
        return Place{source.turn, &piece, {0, 1}};
    }
  }
  return std::nullopt;
}

}  // namespace seamline::action
