#include "history/passages.h"

#include <algorithm>
#include <charconv>

#include "base/json.h"
#include "language/addresses.h"

namespace seamline::history {
namespace {

using policy::Trust;

// A word weighs two and a Chinese character one. Towards a passage, a number counts one too.
constexpr int kRunWeight = 12;
constexpr int kPassageWeight = 24;
// A lone value is one that the user may retype.
constexpr std::size_t kFewestWords = 3;
// No longer text is likely to have less than one run.
constexpr std::size_t kBriefBytes = 160;
// A list of all the words of a long text would take several times the text's memory.
constexpr std::size_t kBatchWords = 1024;
constexpr unsigned kSourceBits = 22;
constexpr std::uint64_t kSourceMask = (std::uint64_t{1} << kSourceBits) - 1;

struct Word {
  text::Span span;
  std::uint64_t hash = 0;
  int weight = 2;
  bool has_digit = false;
};

constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15U;
  return hash ^ (hash >> 29U);
}

// Reads one character, or the one that an escape of JSON, YAML or Python stands for.
char32_t next_unescaped(std::string_view text, std::size_t& offset) {
  if (text[offset] != '\\') {
    return text::is_ascii(text[offset]) ? static_cast<char32_t>(text[offset++])
                                        : text::next_char(text, offset);
  }
  offset = std::min(text.find_first_not_of('\\', offset), text.size());
  const std::string_view rest = text.substr(offset, 5);
  std::uint32_t code = 0;
  if (rest.size() == 5 && rest[0] == 'u' &&
      std::from_chars(rest.data() + 1, rest.data() + 5, code, 16).ptr == rest.data() + 5) {
    offset += 5;
    return code;
  }
  if (rest.starts_with('n') || rest.starts_with('r') || rest.starts_with('t')) ++offset;
  return ' ';
}

// These stay inside a word, so that an address is one word.
constexpr bool joins(char32_t c) {
  return c == '.' || c == '/' || c == '@' || c == '-' || c == '_' || c == '?' || c == '=' ||
         c == '&' || c == '%' || c == '\'' || c == U'’';
}

// Appends the words from `offset` on, until there are `enough`. Returns where it stopped.
std::size_t read_words(std::string_view text, std::size_t offset, std::size_t enough,
                       std::vector<Word>& words) {
  for (bool open = false; offset < text.size() && (open || words.size() < enough);) {
    const std::size_t begin = offset;
    char32_t c = next_unescaped(text, offset);
    if (c >= U'！' && c <= U'～') c -= U'！' - U'!';
    const bool is_ascii = c < 0x80;
    if (!is_ascii && text::is_han(c)) {
      words.push_back({{begin, offset}, mix(0, c), 1});
      open = false;
    } else if (is_ascii ? text::is_alnum(static_cast<char>(c)) : text::is_word_char(c)) {
      if (!std::exchange(open, true)) words.push_back({{begin, offset}});
      Word& word = words.back();
      word.span.end = offset;
      word.hash = (word.hash * 131) + (c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
      word.has_digit |= c >= '0' && c <= '9';
    } else if (!joins(c) && (is_ascii || !text::is_invisible(c))) {
      open = false;
    }
  }
  return offset;
}

// Calls `each(first, end, hash)` for the run of words that begins at each word. A text that is
// shorter than a run counts as one.
template <typename Each>
void each_run(const std::vector<Word>& words, Each each) {
  for (std::size_t first = 0; first < words.size(); ++first) {
    std::uint64_t hash = 0;
    std::size_t end = first;
    int weight = 0;
    for (; weight < kRunWeight && end < words.size(); ++end) {
      hash = mix(hash, words[end].hash);
      weight += words[end].weight;
    }
    if (weight < kRunWeight && (first > 0 || words.size() < kFewestWords)) return;
    each(first, end, hash & ~kSourceMask);
  }
}

}  // namespace

bool Passages::is_short(std::string_view text) {
  return text.size() < 16;
}

void Passages::add(const ConversationId& conversation, const Turn& turn) {
  for (const Segment& segment : turn.segments) {
    // A chore may quote the user before their own turn is stored, and a client repeats itself.
    if (turn.status == TurnStatus::delegated
            ? segment.trust != Trust::untrusted || segment.is_clients()
            : segment.is_clients() && segment.trust == Trust::untrusted) {
      continue;
    }
    add_text(segment.span.of(turn.text),
             {conversation, turn.id, segment.origin, segment.trust, turn.tainted});
  }
  // A brief for another agent travels in a call's arguments.
  for (const Call& call : turn.calls) {
    const Source source{conversation, turn.id, policy::Origin(policy::Origin::Kind::assistant),
                        Trust::neutral, turn.tainted};
    add_text(call.arguments, source);
    if (!turn.tainted || call.free_form) continue;
    const auto arguments = json::Document::parse(call.arguments);
    for (const json::Value argument : arguments ? arguments->root() : json::Value()) {
      if (argument.text().size() <= kBriefBytes) add_text(argument.text(), source);
    }
  }
}

void Passages::add_text(std::string_view text, Source source) {
  if (is_short(text) || sources_.size() >= kSourceMask) return;
  sources_.push_back(std::move(source));
  std::vector<Word> words;
  words.reserve(std::min(text.size() / 5, kBatchWords + 1));
  for (std::size_t offset = 0; offset < text.size();) {
    // A run may begin in the batch before.
    if (!words.empty()) words.erase(words.begin(), words.end() - kRunWeight);
    offset = read_words(text, offset, kBatchWords, words);
    make_room(words.size());
    each_run(words,
             [&](std::size_t, std::size_t, std::uint64_t hash) { insert(hash | sources_.size()); });
  }
}

void Passages::make_room(std::size_t runs) {
  // Its slots take more memory than the text did, so it is kept between 55% and 80% full.
  const std::size_t needed = count_ + runs + 1;
  if (needed * 5 <= slots_.size() * 4) return;
  count_ = 0;
  for (const std::uint64_t slot :
       std::exchange(slots_, std::vector<std::uint64_t>(needed * 9 / 5))) {
    if (slot != 0) insert(slot);
  }
}

// Where the run is, or else the free slot that it would take.
std::size_t Passages::slot_of(std::uint64_t hash) const {
  std::size_t index = ((hash >> 32U) * slots_.size()) >> 32U;
  while (slots_[index] != 0 && (slots_[index] ^ hash) > kSourceMask) {
    if (++index == slots_.size()) index = 0;
  }
  return index;
}

void Passages::insert(std::uint64_t slot) {
  std::uint64_t& place = slots_[slot_of(slot)];
  if (place != 0) return;
  place = slot;
  ++count_;
}

const Passages::Source* Passages::source_of(std::uint64_t hash) const {
  const std::uint64_t slot = slots_.empty() ? 0 : slots_[slot_of(hash)];
  return slot == 0 ? nullptr : &sources_[(slot & kSourceMask) - 1];
}

std::vector<Passages::Found> Passages::find(std::string_view text, const Passages* earlier) const {
  struct Stretch {
    std::size_t first;
    std::size_t end;
    const Source* source;
  };
  std::vector<Word> words;
  words.reserve(text.size() / 5);
  read_words(text, 0, text.size(), words);
  std::vector<Stretch> stretches;
  each_run(words, [&](std::size_t first, std::size_t end, std::uint64_t hash) {
    const Source* source = earlier != nullptr ? earlier->source_of(hash) : nullptr;
    if (source == nullptr) source = source_of(hash);
    if (source == nullptr || source->trust == Trust::authority) return;
    // A word or two that differ don't end a passage.
    if (stretches.empty() || first > stretches.back().end + 2) {
      return stretches.push_back({first, end, source});
    }
    Stretch& last = stretches.back();
    last.end = end;
    if (std::pair(source->trust, source->tainted) >
        std::pair(last.source->trust, last.source->tainted)) {
      last.source = source;
    }
  });

  std::vector<Found> found;
  for (const auto& [first, end, source] : stretches) {
    text::Span span{words[first].span.begin, words[end - 1].span.end};
    // An address at a passage's end may have run into what was typed after it.
    if (end < words.size() && words[end].span.begin - span.end <= 3 &&
        !language::find_addresses(words[end].span.of(text)).empty()) {
      span.end = words[end].span.end;
    }
    int weight = 0;
    for (std::size_t index = first; index < end; ++index) {
      weight += words[index].has_digit ? 1 : words[index].weight;
    }
    if (weight >= kPassageWeight || !language::find_addresses(span.of(text)).empty()) {
      found.push_back({span, *source});
    }
  }
  return found;
}

}  // namespace seamline::history
