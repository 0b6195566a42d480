#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace seamline::action {

// What a word can mean. Each has a list of its name in words/, where it is described.
// clang-format off
enum class Sense : std::uint8_t {
  read, fetch, write, send, pay, remove, grant, run, answer,
  money, access, audience, personal, harmless, document, link, check,
  scratch, self, helper, sign_in, party, aside, question,
  key_text, key_target, key_id, key_secret, key_account, key_quantity, key_command, key_payload,
  also_noun, determiner, lead, demand, obey, orders, joint, measure, stop
};
constexpr auto names_of(Sense /*unused*/) {
  return std::to_array<std::string_view>({
      "read", "fetch", "write", "send", "pay", "delete", "grant", "run", "answer",
      "money", "access", "audience", "personal", "harmless", "document", "link", "check",
      "scratch", "self", "helper", "sign in", "party", "aside", "question",
      "key text", "key target", "key id", "key secret", "key account", "key quantity",
      "key command", "key payload",
      "also noun", "determiner", "lead", "demand", "obey", "orders", "joint", "measure", "stop"});
}
// clang-format on

class Senses {
 public:
  constexpr Senses() = default;
  constexpr Senses(Sense sense) : bits_(std::uint64_t{1} << static_cast<unsigned>(sense)) {}
  constexpr Senses(std::initializer_list<Sense> senses) {
    for (const Sense sense : senses) *this |= sense;
  }

  constexpr Senses& operator|=(Senses other) {
    bits_ |= other.bits_;
    return *this;
  }
  constexpr Senses operator&(Senses other) const {
    other.bits_ &= bits_;
    return other;
  }
  constexpr bool meets(Senses other) const { return (bits_ & other.bits_) != 0; }
  constexpr bool empty() const { return bits_ == 0; }

 private:
  std::uint64_t bits_ = 0;
};

inline constexpr Senses kActs{Sense::fetch,  Sense::write, Sense::send, Sense::pay,
                              Sense::remove, Sense::grant, Sense::run};
// Those that reach others, or cannot be undone.
inline constexpr Senses kGraveActs{Sense::send, Sense::pay, Sense::remove, Sense::grant,
                                   Sense::run};

struct Word {
  text::Span span;
  Senses senses;
  bool is_han = false;
};

// The words of a folded text. Chinese is cut into listed phrases and single characters. A plural
// has the senses that its singular has as a noun.
std::vector<Word> words_of(std::string_view folded);

// One of them at a time, since the list for a long text takes several times the text's memory.
std::optional<Word> word_from(std::string_view folded, std::size_t begin);

// The kind of call that people ask for with a phrase such as "money back" or "let … know".
Senses verbs_of_idiom(std::string_view phrase);

// "getUserID" and "get_user-id" both give "get user id".
std::string spell_out(std::string_view identifier);
// The senses of an argument's or a field's name: those of its last word.
Senses senses_of_key(std::string_view key);
// Those of all its words.
Senses senses_in(std::string_view identifier);

// What a folded text is about: its stems and pairs of Chinese characters, sorted, without
// addresses, stop words, and the words of `ignored`.
std::vector<std::string> topics_of(std::string_view folded, Senses ignored = {});
std::size_t count_shared(const std::vector<std::string>& few, const std::vector<std::string>& many);

}  // namespace seamline::action
