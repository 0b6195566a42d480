#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"
#include "base/enum_names.h"
#include "base/ids.h"
#include "base/text.h"
#include "history/message.h"
#include "language/secrets.h"
#include "policy/origin.h"

namespace seamline::history {

using TurnId = Id<struct TurnTag>;

// How a turn came to be in the ledger.
enum class TurnStatus : std::uint8_t {
  verified,   // New in its proper place, or handed out by us.
  pinned,     // A greeting or an example that policy lists.
  adopted,    // The past of a conversation first seen in mid-course.
  respelled,  // An honest copy of `parent`: cleared, stripped or joined.
  summary,    // New text in the place of removed turns.
  changed,    // A new system prompt or list of tools.
  supplied,   // What the client adds in its own name: a late system turn or a prefill.
  delegated,  // A user turn that no user wrote: a sub-agent's brief, or a client's chore.
  altered,    // This and the next three are findings.
  inserted,
  moved,
  removed,   // Holds no text: it records that `parent` went missing.
  revoked,   // Holds no text: `parent` is withheld from the model from here on.
  restored,  // Holds no text: it undoes a revocation of `parent`.
};
constexpr auto names_of(TurnStatus /*unused*/) {
  return std::to_array<std::string_view>({"verified", "pinned", "adopted", "respelled", "summary",
                                          "changed", "supplied", "delegated", "altered", "inserted",
                                          "moved", "removed", "revoked", "restored"});
}

constexpr bool is_finding(TurnStatus status) {
  return status >= TurnStatus::altered && status <= TurnStatus::removed;
}

// A stretch of a turn's text with one origin. An empty one stands for content that isn't text.
struct Segment {
  text::Span span;
  policy::Origin origin;
  policy::Trust trust = policy::Trust::untrusted;
  std::string source;  // For a copied passage: "<conversation id>/<turn id>".

  // The client's own words, which the model is to follow whatever their trust.
  bool is_clients() const {
    return origin.kind() == policy::Origin::Kind::system && source.empty();
  }
};

// Something that we showed the model after a turn: a memory, or news of an approval.
struct Note {
  policy::Origin origin;
  policy::Trust trust = policy::Trust::neutral;
  std::string source;        // The id of the memory or approval.
  std::int64_t version = 0;  // A memory's.
  std::string attributes;    // Further attributes of its envelope, already safe.
  std::string text;
  std::string news;  // What kind of news about memory it is, if any.
};

// What we changed in a turn's text on its way upstream.
struct Edit {
  std::size_t offset = 0;
  std::size_t erase = 0;
  std::string insert;
};

struct Turn {
  TurnId id;
  // On the main line, the turn before. For an aside, the turn that it stands for, if any.
  TurnId parent;
  // Asides are what a request holds besides the course of events: prompts, summaries, forgeries.
  bool aside = false;
  std::int64_t number = 0;  // What people call it: how many user turns there have been.
  Time at;
  Role role = Role::user;
  TurnStatus status = TurnStatus::verified;
  Digest digest;

  std::string text;
  std::vector<Call> calls;
  Call answers;  // For a result: the call, as we released it.
  std::string reasoning;
  std::string definitions;  // For a list of tools: each one's name, description and schema, packed.

  std::vector<Segment> segments;  // In order. They cover the text.
  std::vector<Note> notes;
  std::vector<Edit> edits;  // In order. Kept so that no upgrade renders the turn anew.

  bool tainted = false;            // Written with untrusted content in view.
  bool cut_short = false;          // The client hung up, and may hold only a beginning.
  bool may_be_compaction = false;  // A user turn in a request that had dropped every answer.
  bool quotes_transcript = false;
  std::optional<bool> needs_encryption;  // Not stored. If unset, the ledger looks for secrets.

  // A client that takes calls as text sends their results as user turns.
  bool is_result() const { return role == Role::tool || !answers.name.empty(); }
  bool has_untrusted() const;
  // The stretches that have authority, each followed by a line break.
  std::string own_words() const;
  // An assistant turn without the notices and footnotes that we appended.
  std::string_view own_text() const;
  // Whether those name this id.
  bool tells_of(std::string_view named) const;
  std::size_t bytes() const;
};
using TurnPtr = std::shared_ptr<const Turn>;

// The same content in the same place always gets the same id.
TurnId id_for(const ConversationId& conversation, const Turn& turn);
std::string apply_edits(std::string_view text, const std::vector<Edit>& edits);

bool holds_secret(const Turn& turn, const language::SecretScanner& secrets);

std::string encode(const Turn& turn);
Turn decode_turn(std::string_view bytes);

}  // namespace seamline::history
