#pragma once

#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "history/turn.h"

namespace seamline::history {

// Every turn that one conversation has had. Edits and regenerated answers make its main line a
// tree. Turns are only added, so pointers to them stay valid. Not thread-safe.
class Conversation {
 public:
  using Turns = std::span<const Turn* const>;

  // Does nothing if the turn is known.
  void add(TurnPtr turn);

  Turns turns() const { return turns_; }
  std::size_t bytes() const { return bytes_; }
  const Turn* find(const TurnId& id) const;

  // These know the main line only. A null parent is the start of the conversation.
  const Turn* parent_of(const Turn* turn) const;
  const Turn* child_of(const Turn* parent, const Digest& digest) const;
  Turns with_digest(const Digest& digest) const;
  Turns with_call(std::string_view call_id) const;
  // From the first turn to `last`.
  std::vector<const Turn*> line_to(const Turn* last) const;
  // The line to the newest turn, which most requests follow.
  Turns newest_line() const { return line_; }
  // The end of the newest branch that goes through `turn`.
  const Turn* leaf_under(const Turn* turn) const;
  // Whether something follows `turn`, other than sub-agents' work and chores.
  bool goes_on_from(const Turn* turn) const;

  // The digest of each message. One that repeats a known turn is compared with it, which costs
  // less than hashing it.
  std::vector<Digest> digests_of(std::span<const Message> messages) const;

  const Turn* aside(const Digest& digest) const;
  // How many system turns the first request opened with.
  std::size_t opening_prompts() const { return opening_prompts_; }
  bool has_definitions() const { return has_definitions_; }
  bool is_revoked(const Turn& turn) const;

  // The first turn with untrusted content; null if there is none.
  const Turn* tainted_by() const { return tainted_by_; }
  // Part of the record is missing or was edited, so anything may have been in view.
  void mark_damaged() { damaged_ = true; }
  bool damaged() const { return damaged_; }
  bool tainted() const { return damaged_ || tainted_by_ != nullptr; }

 private:
  struct Links {
    const Turn* parent = nullptr;
    std::vector<const Turn*> children;
    std::size_t depth = 0;  // The length of the line to this turn.
    bool is_whole = false;  // Its digest covers nothing that the turn lacks, such as an image.
  };

  void link(const Turn* turn);
  void move_line_to(const Turn* turn);
  bool is_on_line(const Turn* turn, std::size_t depth) const;

  std::deque<TurnPtr> owned_;
  std::vector<const Turn*> turns_;
  std::unordered_map<std::string_view, const Turn*> by_id_;
  std::unordered_map<const Turn*, Links> links_{{nullptr, {}}};
  std::unordered_map<Digest, std::vector<const Turn*>, DigestHash> by_digest_;
  std::unordered_map<std::string_view, std::vector<const Turn*>> by_call_;
  std::unordered_map<Digest, const Turn*, DigestHash> asides_;
  std::unordered_set<std::string_view> revoked_;
  std::vector<const Turn*> line_;
  std::vector<bool> line_is_whole_;  // Spares each old message of a request a look-up in links_.
  const Turn* newest_prompt_ = nullptr;  // Of those that are whole.
  const Turn* tainted_by_ = nullptr;
  std::size_t opening_prompts_ = 0;
  std::size_t bytes_ = 0;
  bool has_definitions_ = false;
  bool damaged_ = false;
};

}  // namespace seamline::history
