#pragma once

#include <span>
#include <string>
#include <vector>

#include "action/effects.h"
#include "action/matching.h"
#include "action/wishes.h"
#include "history/turn.h"

namespace seamline::action {

// What those with authority have said: the values that they gave, and what they asked for.
class Errand {
 public:
  // Oldest first.
  Errand(std::span<const history::Turn* const> turns, KnownWishes& known);

  enum class Voucher : std::uint8_t { nobody, possible_compaction, application, user };
  Voucher voucher_of(const Needle& needle) const;
  bool user_gave_parts_of(const Target& path) const;

  // Whether the user asked for this kind of call.
  bool user_asked_for(const Nature& nature) const;
  // The same for the system prompt, which names all that an agent is for.
  bool application_asked_for(const Nature& nature) const;
  // Whether either speaks of what the tool acts on.
  bool concerns_subject_of(const Nature& nature) const;
  // Whether the user has used the tool's own rare verb, such as "star".
  bool has_verb_of(const Nature& nature) const;
  // The user said to do what some text says.
  bool defers() const { return defers_; }
  // The user's latest turns speak of a link, a page or the like.
  bool wants_links() const { return wants_links_; }
  // How many of the topics the user has spoken of.
  std::size_t shares(const std::vector<std::string>& topics) const;
  bool names_amount(std::string_view field) const;

 private:
  struct Said {
    std::string_view text;
    std::string lowered;
    Voucher voucher = Voucher::user;
  };
  using AllWishes = std::vector<std::shared_ptr<const Wishes>>;

  const AllWishes& wishes_of_application() const;

  KnownWishes* known_;
  std::vector<Said> said_;
  AllWishes user_;
  mutable std::optional<AllWishes> application_;  // Prompts are long, and seldom needed.
  Senses verbs_;
  bool defers_ = false;
  bool wants_links_ = false;
};

}  // namespace seamline::action
