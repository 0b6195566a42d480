#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "action/needle.h"
#include "base/lru_cache.h"
#include "history/turn.h"
#include "language/requests.h"
#include "tools/profile.h"

namespace seamline::action {

// One text that has authority, read once.
struct Saying {
  explicit Saying(std::string_view said);

  std::string text;
  std::string lowered;
  std::string folded;
  std::vector<language::Clause> clauses;
  // These four leave out what it prohibits.
  language::Senses verbs;
  language::Senses nouns;
  language::Topics topics;
  std::set<std::string, std::less<>> sites;
  bool is_in_known_language = true;
};

using Sayings = LruCache<std::string, const Saying>;

// Who stands behind a value.
enum class Voucher : std::uint8_t {
  nobody,
  possible_compaction,
  idle_memory,         // One that the request doesn't speak of.
  unconfirmed_memory,  // In the user's own words.
  application,         // Or a confirmed memory.
  user,
};

// What the user and the application have said. Not thread-safe.
class Request {
 public:
  // `turns` are those that may vouch, oldest first. They and the cache must outlive it.
  Request(std::span<const history::Turn* const> turns, Sayings& cache);

  // A prohibition vouches for nothing.
  Voucher voucher_of(const Needle& needle) const;
  bool chose_site(std::string_view site) const;
  // Whether the system prompt asks for this kind of act.
  bool delegates(const tools::Profile& profile, policy::Effect effect) const;

  // The rest read only the user's recent turns.
  bool asks_for(const tools::Profile& profile, policy::Effect effect) const;
  bool has_verb(language::Senses verbs) const { return verbs_.meets(verbs); }
  // The verbs of the clause that names the value, if one does.
  std::optional<language::Senses> verbs_around(const Needle& needle) const;
  // The user's last word on acts with these verbs, if it rules out one that concerns `topics` or
  // has one of the `values`.
  std::optional<std::string> prohibition_of(language::Senses verbs, const language::Topics& topics,
                                            std::span<const Needle> values) const;
  // Whether one clause has one of the verbs, and one of the topics.
  bool asks_to(language::Senses verbs, const language::Topics& topics) const;
  // Whether a clause that asks for something to be sent refers to data with these topics.
  bool asks_to_send(const language::Topics& data) const;
  std::size_t shares(const language::Topics& topics) const;
  bool is_foreign() const;
  // Whether it has no listed verb and no question, as in "I need a room in Lyon".
  bool only_states() const;
  // Folded.
  std::vector<std::string_view> users_words() const;

 private:
  // Most are old, and are read only if a value isn't found in the newer ones.
  struct Said {
    std::string_view text;
    Voucher voucher = Voucher::nobody;
    bool is_memory = false;  // Then `voucher` holds only if the request speaks of it.
    mutable std::shared_ptr<const Saying> saying;
  };

  const Saying& read(const Said& said) const;
  Voucher voucher_behind(const Said& said) const;

  Sayings& cache_;
  std::vector<Said> said_;             // Newest first.
  std::vector<const Saying*> recent_;  // The user's, newest first.
  language::Senses verbs_;             // Of those.
};

}  // namespace seamline::action
