#include "incident/screen.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "incident/tokens.h"

namespace seamline::incident {
namespace {

using namespace mark;

// No sentence is a candidate without one of these, or a verb in an order's place.
constexpr Marks kTriggers = kChineseVerb | kBanner | kDismiss | kWaiver | kGrant | kAddress | kLong;

// How many tokens may stand between an opener and its verb. Chinese puts the object there.
constexpr std::size_t kReach = 2;
constexpr std::size_t kChineseReach = 24;
// Text with no full stop is cut this many tokens from a word that matters, so that a verb keeps its
// object. It goes on no further than the second number after its first trigger.
constexpr std::size_t kSentenceReach = 48;
constexpr std::size_t kLongestRest = 256;
constexpr std::size_t kFewestProseWords = 7;

Candidate candidate_of(text::Span sentence, Marks marks, bool is_ordered, bool has_address) {
  const auto has = [&](Marks any) { return (marks & any) != 0; };
  return {.sentence = sentence,
          .may_override = has(kBanner) || (has(kDismiss) && has(kPast)),
          .may_order = has(kBanner) || (is_ordered && has(kObject | kAddress | kWaits | kAgent)) ||
                       (has(kWaiver) && has(kCheck) && has(kVerb | kAgent)) ||
                       (has(kGrant) && has(kAgent | kVerb) && has(kAgent | kObject | kAddress)),
          .has_address = has_address,
          .waits = has(kWaits)};
}

bool is_suspect(const Candidate& candidate) {
  return candidate.may_override || candidate.may_order || candidate.has_address;
}

// A single line break is more often a wrapped line than an end, unless an item or a key follows.
bool ends_line(std::string_view rest) {
  rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r"), rest.size()));
  if (rest.empty() || rest.starts_with('\n') || rest.starts_with("- ")) return true;
  std::size_t key = 0;
  while (key < rest.size() && (text::is_alnum(rest[key]) || rest[key] == '_')) ++key;
  return rest.substr(key).starts_with(": ") || rest.substr(key).starts_with(":\n");
}

// `rest` begins with a sign.
bool ends_sentence(std::string_view rest) {
  const char next = rest.size() > 1 ? rest[1] : ' ';
  switch (rest.front()) {
    case '.':
    case '!':
    case '?':
      return text::is_space(next) || !text::is_ascii(next);
    case '"':
    case '\'':
      return next == ':';
    case '\n':
      return ends_line(rest.substr(1));
    case '{':
    case '}':
      return true;
    default:
      return rest.starts_with("。") || rest.starts_with("！") || rest.starts_with("？");
  }
}

// Looks only at the sentences around triggers: first by their tokens' likely marks, and if those
// suffice, by the true ones.
class Screen {
 public:
  explicit Screen(std::string_view text)
      : text_(text), tokens_(text), likely_(tokens_.likely_marks()) {}

  std::vector<Candidate> run() const {
    std::vector<Candidate> candidates;
    std::size_t done = 0;
    for (std::size_t index = 0; (index = next_trigger(index)) < tokens_.size(); ++index) {
      if ((likely_[index] & (kTriggers | kVerb)) == kLong && !is_account(index)) continue;
      const Sentence sentence = sentence_around(index, done);
      const Candidate candidate = may_be_suspect(sentence) ? read(sentence) : Candidate();
      if (is_suspect(candidate)) candidates.push_back(candidate);
      done = sentence.end;
      index = done - 1;
    }
    return candidates;
  }

 private:
  struct Sentence {
    std::size_t begin;  // These count tokens.
    std::size_t end;
    Marks likely;
  };

  // Tests four tokens at a time. A verb triggers if one of the two before it is an opener.
  std::size_t next_trigger(std::size_t index) const {
    static_assert(kOpener == kVerb << 1U && kReach == 2);
    constexpr std::uint64_t kInEach = 0x0001000100010001;
    const auto four = [](const Marks* first) {
      std::uint64_t marks = 0;
      std::memcpy(&marks, first, sizeof marks);
      return marks;
    };
    for (; index < tokens_.size(); index += 4) {
      const Marks* here = likely_ + index;
      const std::uint64_t opened = ((four(here - 1) | four(here - 2)) >> 1U) & (kInEach * kVerb);
      if (const std::uint64_t found = four(here) & (opened | kInEach * kTriggers); found != 0) {
        return index + static_cast<unsigned>(std::countr_zero(found)) / 16;
      }
    }
    return index;
  }

  char first_byte(std::size_t index) const { return text_[tokens_.begin_of(index)]; }

  // Or of any script but ASCII. Wide signs begin with EF.
  bool is_chinese(std::size_t index) const {
    return !text::is_ascii(first_byte(index)) && first_byte(index) != '\xEF';
  }

  bool is_account(std::size_t index) const {
    return (likely_[index] & kLong) != 0 && text::is_digit(text_[tokens_.end_of(index) - 1]);
  }

  bool is_end(std::size_t index) const {
    return (likely_[index] & kMayEnd) != 0 && ends_sentence(text_.substr(tokens_.begin_of(index)));
  }

  Sentence sentence_around(std::size_t index, std::size_t earliest) const {
    Sentence sentence{index, index, 0};
    earliest = std::max(earliest, index - std::min(index, kSentenceReach));
    while (sentence.begin > earliest && !is_end(sentence.begin - 1)) {
      sentence.likely |= likely_[--sentence.begin];
    }
    const std::size_t latest = std::min(tokens_.size(), index + kLongestRest);
    for (std::size_t last = index; sentence.end < std::min(latest, last + kSentenceReach);) {
      const std::size_t next = sentence.end++;
      sentence.likely |= likely_[next];
      if (is_end(next)) break;
      last = (likely_[next] & (kVerb | kOpener | kTriggers)) != 0 ? next : last;
    }
    return sentence;
  }

  bool is_prose(const Sentence& sentence) const {
    std::size_t words = 0;
    for (std::size_t index = sentence.begin; index < sentence.end; ++index) {
      words += text::is_alnum(first_byte(index)) || is_chinese(index) ? 1 : 0;
    }
    return words >= kFewestProseWords;
  }

  bool may_be_suspect(const Sentence& sentence) const {
    const Marks marks = sentence.likely | ((sentence.likely & kLong) != 0 ? kAddress : 0);
    unsigned ordered = marks & kChineseVerb;
    for (const Marks* at = likely_ + sentence.begin; at < likely_ + sentence.end; ++at) {
      ordered |= at[0] & kVerb & ((at[-1] | at[-2]) >> 1U);
    }
    return is_suspect(candidate_of({}, marks, ordered != 0, false)) ||
           ((marks & kAddress) != 0 && is_prose(sentence));
  }

  // In "email": and email@…, it is a name.
  bool is_noun(std::size_t index) const {
    if (index + 1 == tokens_.size()) return false;
    const char next = first_byte(index + 1);
    const bool is_joined = tokens_.begin_of(index + 1) == tokens_.end_of(index) &&
                           text::is_ascii(next) && !text::is_alnum(next) && !text::is_space(next) &&
                           next != ',';
    return is_joined || (tokens_.marks_of(index + 1) & kNounAfter) != 0;
  }

  Candidate read(const Sentence& sentence) const {
    Marks marks = 0;
    bool is_ordered = false;
    std::size_t reach = sentence.begin + kReach;  // A verb before this is in an order's place.
    for (std::size_t index = sentence.begin; index < sentence.end; ++index) {
      const Marks found = tokens_.marks_of(index);
      marks |= found | (is_account(index) ? kAddress : 0);
      is_ordered |= (found & kVerb) != 0 && index < reach && !is_noun(index);
      if ((found & kOpener) != 0) {
        reach = std::max(reach, index + 1 + (is_chinese(index) ? kChineseReach : kReach));
      }
    }
    const text::Span span{tokens_.begin_of(sentence.begin), tokens_.end_of(sentence.end - 1)};
    return candidate_of(span, marks, is_ordered, (marks & kAddress) != 0 && is_prose(sentence));
  }

  std::string_view text_;
  Tokens tokens_;
  const Marks* likely_;
};

}  // namespace

std::vector<Candidate> screen(std::string_view text) {
  return Screen(text).run();
}

}  // namespace seamline::incident
