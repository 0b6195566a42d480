#pragma once

#include <optional>
#include <span>
#include <vector>

#include "action/errand.h"
#include "action/source.h"

namespace seamline::action {

// All that is known of where one value came from.
struct Trace {
  bool is_vouched = false;  // By text with authority, or by what policy trusts.
  bool is_users = false;    // The user typed it.
  std::optional<Place> field;
  std::optional<Place> steering;  // The prose that chose the lookup which gave the field.
  bool is_pointed_at = false;     // The user's request concerns the field's record.
  std::optional<Place> prose;
  std::optional<Place> order;
  std::optional<Place> pieces;  // Prose that has it, but cut up.
  bool is_as_found = false;     // Prose has it to the letter.
  bool is_on_errand = false;    // And the user's request led to that prose.
  bool is_from_menu = false;    // One of many links that differ by a letter or two.
  bool was_fetched = false;
  bool is_in_document = false;  // The field is in a file, so anyone may have written it.
  bool is_mentioned = false;    // It stands somewhere, if only as a part of a field.
};

// Traces values to their sources. Each trace takes time linear in the conversation.
class Evidence {
 public:
  // `sources` are oldest first.
  Evidence(std::vector<Source> sources, Errand errand);

  const Errand& errand() const { return errand_; }
  Sources sources() const { return sources_; }
  Trace trace(const Target& target) const;

 private:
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
