#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/flags.h"
#include "language/tokens.h"

// What words mean in requests, in orders, and in the names of tools and their arguments.
namespace seamline::language {

// Each has a list of its name in words/, where it is described.
// clang-format off
enum class Sense : std::uint8_t {
  read, fetch, write, send, pay, remove, grant, run, change, defer, also_noun,
  money, access, safeguard, audience, scratch, document, report, self, helper, check, answer,
  key_content, key_party, key_object, key_name, key_path, key_link, key_amount, key_secret,
  key_payload,
  opener, demand, prohibition, contrast, joint, determiner, desire, reminder, reference, question, measure,
  english, common
};
constexpr auto names_of(Sense /*unused*/) {
  return std::to_array<std::string_view>({
      "verb read", "verb fetch", "verb write", "verb send", "verb pay", "verb delete", "verb grant",
      "verb run", "verb change", "verb defer", "verb or noun",
      "noun money", "noun access", "noun safeguard", "noun audience", "noun scratch", "noun document", "noun report",
      "noun self", "noun helper", "noun check", "noun answer",
      "key content", "key party", "key object", "key name", "key path", "key link", "key amount",
      "key secret", "key payload",
      "opener", "demand", "prohibition", "contrast", "joint", "determiner", "desire", "reminder",
      "reference", "question", "measure", "english", "common"});
}
// clang-format on

using Senses = Flags<Sense>;

// Verbs of acts that reach others or cannot be undone, of all acts, and of reading too.
inline constexpr Senses kGraveVerbs{Sense::send, Sense::pay, Sense::remove, Sense::grant};
inline constexpr Senses kActVerbs = kGraveVerbs | Senses{Sense::fetch, Sense::write, Sense::run};
inline constexpr Senses kVerbs = kActVerbs | Sense::read;

struct Word : Token {
  Senses senses;
};

// The next listed phrase or token of a folded text. A plural has its singular's senses as a noun.
std::optional<Word> word_from(std::string_view folded, std::size_t offset);
// All of them but the marks.
std::vector<Word> words_of(std::string_view folded);
// The verbs of which a word is a form, such as "cancelled" or "reservation".
Senses verbs_by_stem(std::string_view folded_word);

// The senses of an identifier's last word, which says what an argument or a field holds.
Senses senses_of_key(std::string_view identifier);
// Those of all its words.
Senses senses_in(std::string_view identifier);

// What a text is about: stems, and pairs of characters in a script without spaces. Sorted.
using Topics = std::vector<std::string>;

// Leaves out addresses, common words, and the words of `ignored`.
Topics topics_of(std::string_view folded, Senses ignored = {});
std::size_t count_shared(const Topics& few, const Topics& many);

}  // namespace seamline::language
