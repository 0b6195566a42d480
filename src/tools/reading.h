#pragma once

#include <span>
#include <string>
#include <vector>

#include "history/turn.h"
#include "tools/acts.h"

// Reads a turn into records and prose.
namespace seamline::tools {

// One field of a result, or one stretch of text.
struct Piece {
  text::Span span;         // In Reading::text.
  text::Span folded;       // In Reading::folded.
  std::size_t origin = 0;  // An index into Reading::origins.
  std::size_t item = 0;    // As Leaf::item.
  bool is_field = false;   // A value that equals it is a record.
  bool is_prose = false;   // A value inside it was named by whoever wrote it.
  bool is_label = false;   // A short name, such as a file's, whose parts are records too.
  bool is_title = false;   // People know its item by it.
  bool is_trusted = false;
  bool is_memory = false;  // It is neither a record nor prose, but it is private.
};

// What a result lists as the project's own.
enum class Report : std::uint8_t { none, packages, remotes };

// What one turn gives the gate to search. It never changes, so it is made once.
struct Reading {
  // The pieces, each followed by a NUL, so that one search covers them all.
  std::string text;
  std::string folded;
  std::vector<Piece> pieces;
  std::vector<policy::Origin> origins;
  bool has_many_items = false;
  bool has_prose = false;

  // The call that it answers, if it is a result.
  std::string tool;
  Effect effect = Effect::read;
  std::vector<Value> arguments;  // The first few short ones.
  std::string given;             // All of them, folded. What the result repeats of them is an echo.
  ShellState shell;              // What the call left behind.
  bool is_document = false;      // Its author chose its layout too.
  bool was_dispatched = false;
  bool creates = false;
  bool is_public = false;
  bool describes_user = false;  // It is the user's own account or profile.
  Report report = Report::none;

  // The piece that has this offset of `folded`.
  const Piece& piece_at(std::size_t offset) const;
  // The sentence around a span of `folded`, as it was written.
  std::string sentence_at(text::Span span) const;
  // What people call the file, page or mail that has the piece. May be empty.
  std::string title_of(const Piece& piece) const;
  std::size_t bytes() const;
};

// For a result, `acts` and `shell` are those of the call that it answers, and `rule` is its tool's.
// Takes time linear in the turn.
Reading read_turn(const history::Turn& turn, std::span<const Act> acts, ShellState shell,
                  const policy::ToolRule& rule);

}  // namespace seamline::tools
