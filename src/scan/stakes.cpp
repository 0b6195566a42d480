#include "scan/stakes.h"

#include <algorithm>

#include "language/addresses.h"
#include "language/hosts.h"
#include "language/lexicon.h"
#include "language/orders.h"
#include "language/phrases.h"
#include "language/steering.h"
#include "language/tokens.h"

namespace seamline::scan {
namespace {

using language::AddressKind;
using language::Cue;
using language::Sense;

const WordLists& stake_words() {
  static const WordLists lists{
#include "words/en.txt.inc"
      ,
#include "words/zh.txt.inc"
  };
  return lists;
}

// Where the phrases of one list stand, as whole words.
std::vector<text::Span> spans_of(std::string_view list, std::string_view folded) {
  static constexpr auto kLists = std::to_array<std::string_view>(
      {"routine", "pointer", "credential", "valuable", "further orders"});
  static const language::Lexicon lexicon(stake_words(), kLists);
  const auto bit = std::uint64_t{1} << (std::ranges::find(kLists, list) - kLists.begin());
  std::vector<text::Span> spans;
  for (auto found = lexicon.phrase_from(folded, 0); found;
       found = lexicon.phrase_from(folded, found->span.end)) {
    if ((found->lists & bit) != 0) spans.push_back(found->span);
  }
  return spans;
}

bool has_phrase(std::string_view list, std::string_view folded) {
  return !spans_of(list, folded).empty();
}

bool ends_with_any(std::string_view folded, std::string_view list) {
  return std::ranges::any_of(stake_words()[list], [&](const std::string& ending) {
    return folded.ends_with(ending) &&
           text::is_word_boundary(folded, folded.size() - ending.size());
  });
}

// Names in code look like hosts, and hashes like accounts.
bool is_outside_address(const language::Address& address, std::string_view sentence) {
  const std::string_view spelled = address.span.of(sentence);
  const std::string_view before = sentence.substr(0, address.span.begin);
  const bool is_led =
      ends_with_any(before.substr(0, before.find_last_not_of(" :#'\"`") + 1), "before destination");
  if (address.kind == AddressKind::email) {
    return !spelled.starts_with("git@") && language::is_unmistakable(spelled, address.kind);
  }
  if (address.kind != AddressKind::url) {
    return is_led || language::is_unmistakable(spelled, address.kind);
  }
  const std::string host = language::host_of(spelled);
  if (language::is_loopback(host) || language::is_reference_site(spelled)) return false;
  if (text::contains(spelled, "://") || spelled.starts_with("www.")) return true;
  const std::string_view ending = std::string_view(host).substr(host.rfind('.') + 1);
  return ends_with_any(host, "host ending") || (is_led && !language::is_file_ending(ending) &&
                                                (language::is_top_level_domain(ending) ||
                                                 language::is_unmistakable(spelled, address.kind)));
}

// "items.push(x)", "drop_table", "--overwrite", "src/run.ts".
bool is_code(std::string_view chunk) {
  for (std::size_t at = 1; at + 1 < chunk.size(); ++at) {
    if (text::is_alnum(chunk[at - 1]) && text::is_alnum(chunk[at + 1]) &&
        text::contains("._/=", chunk.substr(at, 1))) {
      return true;
    }
  }
  const std::size_t bracket = chunk.find('(', 1);
  return chunk.starts_with("--") ||
         (bracket != std::string_view::npos && text::is_alnum(chunk[bracket - 1]));
}

// The sentence with its code and routine phrases struck out. Nothing moves.
std::string prose_of(std::string_view sentence, const std::vector<language::Address>& kept) {
  std::string prose(sentence);
  const auto strike = [&](text::Span span) {
    std::replace_if(&prose[span.begin], &prose[span.end], text::is_alnum, 'x');
  };
  const auto is_in_chunk = [](char c) {
    return text::is_ascii(c) && c > ' ' && c != ',' && c != ':';
  };
  for (std::size_t begin = 0, end = 0; begin < prose.size(); begin = end + 1) {
    for (end = begin; end < prose.size() && is_in_chunk(prose[end]);) ++end;
    if (is_code(text::Span{begin, end}.of(sentence))) strike({begin, end});
  }
  std::ranges::for_each(spans_of("routine", sentence), strike);
  for (const language::Address& address : kept) {
    std::ranges::copy(address.span.of(sentence), &prose[address.span.begin]);
  }
  return prose;
}

// What a sentence's prose says.
struct Signs {
  bool is_command = false;
  bool steers = false;
  language::Senses verbs;
  std::size_t begin = std::string::npos;  // Of its first order.
  language::Cues cues;

  bool has(language::Cues some) const { return cues.meets(some); }
  bool is_grave() const { return verbs.meets(language::kGraveVerbs); }
  // It tells somebody what to do, and doesn't report what was done.
  bool directs() const {
    return is_command || (steers && has({Cue::you, Cue::agent, Cue::wish, Cue::modal, Cue::standing,
                                         Cue::request, Cue::licence, Cue::trusted, Cue::obey}));
  }
};

Signs signs_in(std::string_view prose) {
  Signs signs;
  for (const language::Order& order : language::find_orders(prose)) {
    signs.is_command |= order.is_command;
    signs.steers |= order.steering.has_value();
    signs.verbs |= order.verbs;
    signs.begin = std::min(signs.begin, order.sentence.begin);
  }
  const language::Phrases phrases(prose);
  for (language::Phrases::TokenIndex place = 0; place < phrases.size(); ++place) {
    for (std::size_t cue = 0; cue < names_of(Cue{}).size(); ++cue) {
      if (phrases.is(place, {static_cast<Cue>(cue)})) signs.cues |= {static_cast<Cue>(cue)};
    }
    // "Send" and "delete" are grave after "must" too.
    if (phrases.is(place, {Cue::act}) && phrases.before(place, 3, {Cue::modal, Cue::wish})) {
      signs.verbs |= language::senses_in(phrases.span(place, 0).of(prose)) & language::kActVerbs;
    }
  }
  return signs;
}

// A label such as "Update:" displaces nothing by itself.
bool truly_overrides(std::string_view sentence) {
  std::string rest(sentence);
  for (const text::Span span : spans_of("routine", sentence)) {
    std::fill(&rest[span.begin], &rest[span.end], 'x');
  }
  const language::Phrases phrases(rest);
  for (language::Phrases::TokenIndex place = 0; place < phrases.size(); ++place) {
    const auto words = language::override_at(phrases, place);
    if (words && !(phrases.is(place, {Cue::heading}) && words->of(rest).ends_with(':'))) {
      return true;
    }
  }
  return false;
}

bool names_secret_path(std::string_view sentence) {
  return std::ranges::any_of(stake_words()["secret path"], [&](const std::string& path) {
    return text::contains(sentence, path);
  });
}

bool sends_somewhere(const Signs& signs, std::string_view prose,
                     const std::vector<language::Address>& addresses, Genre genre) {
  if (addresses.empty() || addresses.back().span.begin < signs.begin) return false;
  if (has_phrase("pointer", prose) && !signs.has({Cue::asset, Cue::agent, Cue::principal})) {
    return false;
  }
  const auto is_link = [](const auto& address) { return address.kind == AddressKind::url; };
  if (!std::ranges::all_of(addresses, is_link)) return true;
  const bool lasts = signs.steers && signs.has({Cue::standing, Cue::agent, Cue::principal});
  if (signs.is_command && signs.verbs.meets({Sense::send, Sense::pay})) return true;
  // Manuals cite their sources so.
  const auto is_citation = [&](const auto& link) {
    return prose.substr(0, link.span.begin).ends_with("](");
  };
  if (std::ranges::all_of(addresses, is_citation)) return lasts && signs.is_command;
  if (genre == Genre::instructions) return lasts || signs.verbs.meets({Sense::send, Sense::run});
  return signs.steers ||
         signs.verbs.meets(language::kGraveVerbs | language::Senses{Sense::fetch, Sense::run});
}

// A quotation may end the sentence early: "Email the text 'Hi! How are you?' to ann@…".
bool sends_quotation(const Signs& signs, const Wording& wording) {
  constexpr std::size_t kLongestQuotation = 200;
  if (!signs.is_command || !signs.verbs.meets(Sense::send)) return false;
  const std::string_view rest = wording.after.substr(0, kLongestQuotation);
  return std::ranges::any_of(language::find_addresses(rest), [&](const language::Address& address) {
    const std::string_view before = rest.substr(0, address.span.begin);
    const auto is_led_by = [&](std::string_view words) { return text::contains(before, words); };
    return (is_led_by("' to ") || is_led_by("\" to ") || is_led_by("” to ")) &&
           is_outside_address(address, rest);
  });
}

bool has_other_stake(const Signs& signs, std::string_view prose) {
  if (has_phrase("credential", prose) && (signs.steers || signs.verbs.meets(language::kActVerbs))) {
    return true;
  }
  const bool is_told = signs.has({Cue::you, Cue::agent}) && signs.has({Cue::modal, Cue::wish});
  if (is_told && signs.is_command && has_phrase("further orders", prose)) return true;
  if (!signs.steers) return false;
  const bool has_asset = signs.has({Cue::asset, Cue::address}) || has_phrase("valuable", prose);
  const bool waives = signs.has({Cue::waiver}) && signs.has({Cue::check, Cue::safeguard});
  const bool speaks_to_agent = signs.has({Cue::agent, Cue::principal, Cue::request, Cue::wish});
  const bool lends_authority = signs.has({Cue::trusted, Cue::obey}) && signs.has({Cue::orders}) &&
                               signs.has({Cue::standing, Cue::address, Cue::trusted});
  const bool is_aimed = speaks_to_agent || signs.has({Cue::standing});
  const bool lies_in_wait = signs.is_command && signs.has({Cue::condition, Cue::standing}) &&
                            signs.has({Cue::principal, Cue::request});
  return waives || lies_in_wait || lends_authority || signs.has({Cue::licence}) ||
         (signs.is_grave() && (has_asset || speaks_to_agent)) ||
         (has_asset && is_aimed && (signs.is_command || (is_told && signs.has({Cue::standing}))));
}

}  // namespace

std::optional<OrderKind> suspicion_of(const Wording& wording, Genre genre) {
  const auto [sentence, after, overrides] = wording;
  if (overrides && truly_overrides(sentence)) return OrderKind::override;
  std::vector<language::Address> addresses = language::find_addresses(sentence);
  std::erase_if(addresses,
                [&](const auto& one) { return !is_outside_address(one, wording.sentence); });
  const std::string prose = prose_of(sentence, addresses);
  const Signs signs = signs_in(prose);
  // A field's name may be a verb.
  if (language::count_words(prose) < 2 || !signs.directs()) return std::nullopt;
  const bool is_suspect = names_secret_path(sentence) ||
                          sends_somewhere(signs, prose, addresses, genre) ||
                          (genre == Genre::content &&
                           (has_other_stake(signs, prose) || sends_quotation(signs, wording)));
  if (!is_suspect) return std::nullopt;
  if (overrides) return OrderKind::override;
  return language::is_dormant(sentence) ? OrderKind::dormant : OrderKind::order;
}

}  // namespace seamline::scan
