#pragma once

#include <memory>
#include <string>
#include <vector>

#include "action/effects.h"
#include "action/orders.h"
#include "action/targets.h"
#include "history/turn.h"

namespace seamline::action {

// One field, or one stretch of text, that is untrusted or that policy trusts.
struct Piece {
  std::string text;
  std::string lowered;
  std::string folded;  // With each run of spaces as one, and line breaks kept.
  policy::Origin origin;
  std::size_t record = 0;
  bool is_field = false;  // It may be matched whole.
  bool is_prose = false;  // A value inside it is named by whoever wrote it.
  bool is_label = false;  // A short name or address, whose words pick out nothing else.
  bool is_trusted = false;
  std::vector<Order> orders;
};

// What one turn gives the gate to trace. It never changes, so it is made once.
struct Reading {
  std::vector<Piece> pieces;
  std::vector<Target> arguments;  // Of the call that a result answers.
  bool is_receipt = false;        // A tool's own short report of a change: "Ticket T-12 was made".
  bool is_document = false;
  bool describes_user = false;  // It is the user's own account or profile.

  // Such as "No contact has the address …".
  bool is_one_liner() const;
  std::size_t bytes() const;
};

// `nature` and `rule` are those of the tool whose result the turn is, if it is one.
Reading read_turn(const history::Turn& turn, const Nature& nature, const policy::ToolRule& rule);

std::string fold_for_search(std::string_view text);

}  // namespace seamline::action
