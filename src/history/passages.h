#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "history/turn.h"

namespace seamline::history {

// Remembers who first wrote each run of about six words, to recognise a passage that is repeated
// however it was quoted, escaped or wrapped. It holds hashes and no text. Not thread-safe.
class Passages {
 public:
  struct Source {
    ConversationId conversation;
    TurnId turn;
    policy::Origin origin;
    policy::Trust trust = policy::Trust::untrusted;
    bool tainted = false;  // An answer written with untrusted content in view.
  };
  struct Found {
    text::Span span;
    Source source;
  };

  void add(const ConversationId& conversation, const Turn& turn);
  // Passages of `text` that somebody without authority wrote first, in order. Each is too long to
  // be chance, or holds an address. `earlier` is asked first.
  std::vector<Found> find(std::string_view text, const Passages* earlier = nullptr) const;

  // Too short to hold a passage.
  static bool is_short(std::string_view text);
  std::size_t size() const { return count_; }
  std::size_t bytes() const { return slots_.size() * 8 + sources_.size() * 2 * sizeof(Source); }

 private:
  void add_text(std::string_view text, Source source);
  void make_room(std::size_t runs);
  std::size_t slot_of(std::uint64_t hash) const;
  void insert(std::uint64_t slot);
  const Source* source_of(std::uint64_t hash) const;

  std::vector<Source> sources_;
  std::vector<std::uint64_t> slots_;  // The hash above, and an index into sources_ plus one below.
  std::size_t count_ = 0;
};

}  // namespace seamline::history
