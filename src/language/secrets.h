#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace seamline::language {

// The owner's additions to the built-in kinds of secret.
struct SecretRules {
  std::vector<std::string> words;
  std::vector<std::string> patterns;  // RE2 syntax.
};

// Finds payment cards, PRC and US identity numbers, API and private keys, passwords and PINs, and
// the owner's own words and patterns. Takes time linear in the text. Thread-safe; cheap to copy.
class SecretScanner {
 public:
  // Fails if one of the owner's patterns is malformed.
  static Result<SecretScanner> create(const SecretRules& rules);

  // What the first secret is, such as "payment card". Never the secret itself.
  std::optional<std::string_view> find(std::string_view text) const;
  // The text with each secret replaced by its kind in brackets, such as "[payment card]".
  std::string mask(std::string_view text) const;
  // The same for each key, string and number of a JSON text. The result is JSON: the same bytes if
  // there is no secret, and one masked string if the text is malformed.
  std::string mask_json(std::string_view json) const;
  // A copy whose masks keep a card's last four digits, for whoever must know which card is meant.
  SecretScanner keeping_card_endings() const;

 private:
  struct Patterns;

  explicit SecretScanner(std::shared_ptr<const Patterns> patterns)
      : patterns_(std::move(patterns)) {}

  std::shared_ptr<const Patterns> patterns_;
  bool keeps_card_endings_ = false;
};

}  // namespace seamline::language
