#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "action/errand.h"
#include "action/reading.h"

namespace seamline::action {

// Where in the conversation something stands.
struct Place {
  const history::Turn* turn = nullptr;
  const Piece* piece = nullptr;
  text::Span span;  // In the piece's folded text.

  // The sentence, as it was written.
  std::string passage() const;
};

// All that is known of where one value came from.
struct Trace {
  bool is_vouched = false;  // By text with authority, or by what policy trusts.
  bool is_users = false;    // The user typed it.
  std::optional<Place> field;
  std::optional<Place> steering;  // The prose that chose the lookup which gave the field.
  bool is_pointed_at = false;     // The user's request concerns the field's record.
  std::optional<Place> prose;
  std::optional<Place> order;
  bool is_as_found = false;   // Prose has it to the letter.
  bool is_on_errand = false;  // And the user's request led to that prose.
  bool is_from_menu = false;  // One of many links that differ by a letter or two.
  bool is_in_pieces = false;  // Prose has it, but cut up.
  bool was_fetched = false;
};

struct Source {
  const history::Turn* turn = nullptr;
  std::shared_ptr<const Reading> reading;
  policy::Effect effect = policy::Effect::unknown;  // Of the call that the turn answers.
};

// Traces values to their sources. Each trace takes time linear in the conversation.
class Evidence {
 public:
  // `sources` are oldest first.
  Evidence(std::vector<Source> sources, Errand errand);

  const Errand& errand() const { return errand_; }
  Trace trace(const Target& target) const;
  // An order to do what the tool does, which names its subject or one of the targets.
  std::optional<Place> order_for(const Nature& nature, std::span<const Target> targets) const;
  // Where prose gives a text in quotation marks or as part of an order.
  std::optional<Place> dictation_of(const Target& text) const;
  // Whether `text` repeats, from its first word to its last, a message that has the link.
  bool is_forwarded(const Target& link, std::string_view text) const;
  // How many topics the sentence there has in common with the user's request.
  std::size_t shared_with_request(const Place& place, Senses ignored = {}) const;
  // Whether a tool answered a call by asking for a code, and no text named this one before that.
  bool is_awaited_code(const Target& code) const;
  std::optional<Place> order_about(const std::string& topic) const;
  // The latest untrusted prose that is long enough to ask for something.
  std::optional<Place> latest_prose() const;

 private:
  using Sources = std::span<const Source>;

  void trace_field(const Source& source, const Piece& piece, Trace& trace) const;
  void trace_prose(const Source& source, const Piece& piece, const Target& target,
                   const Needle& needle, Trace& trace) const;
  bool is_on_errand(const Source& source, const Place& place, const Target& target) const;
  const std::optional<Place>& steering_of(const Source& source) const;
  std::optional<Place> find_steering(const Source& source) const;

  std::vector<Source> sources_;
  Errand errand_;
  mutable std::vector<std::optional<std::optional<Place>>>
      steering_;  // For each source, once asked.
};

}  // namespace seamline::action
