#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "action/reading.h"
#include "action/verdict.h"

namespace seamline::action {

// A turn in which values may be found.
struct Source {
  const history::Turn* turn = nullptr;
  std::shared_ptr<const Reading> reading;
  policy::Effect effect = policy::Effect::unknown;  // Of the call that the turn answers.
};
// Oldest first.
using Sources = std::span<const Source>;

// Where in the conversation something stands.
struct Place {
  const history::Turn* turn = nullptr;
  const Piece* piece = nullptr;
  text::Span span;  // In the piece's folded text.

  // The sentence, as it was written.
  std::string passage() const;
  std::string_view folded_sentence() const;
  // The order that it is part of; else null.
  const Order* order() const;
};

Finding finding_at(Rule rule, const Target& target, const std::optional<Place>& place = {});

}  // namespace seamline::action
