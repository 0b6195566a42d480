#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "tools/script_tokens.h"

namespace seamline::tools {

// What the tokens around one say of it. Where that takes a parser, the answer is the cautious one.
// Places are indexes of tokens, and may be out of range.
class ScriptSyntax {
 public:
  using Spellings = std::initializer_list<std::string_view>;
  static constexpr std::size_t kNone = SIZE_MAX / 2;

  // Nothing if its brackets don't pair.
  static std::optional<ScriptSyntax> of(std::vector<ScriptToken> tokens);

  std::size_t size() const { return tokens_.size(); }
  const ScriptToken& operator[](std::size_t at) const;
  bool has(std::size_t at, Spellings in_order) const;
  bool is_any(std::size_t at, Spellings spellings) const;
  // A bracket's other half, and the innermost opening bracket around a token.
  std::size_t partner(std::size_t at) const { return at < size() ? partners_[at] : kNone; }
  std::size_t parent(std::size_t at) const { return at < size() ? parents_[at] : kNone; }
  // The first of `signs` outside any brackets, or `end`.
  std::size_t find(std::size_t at, std::size_t end, Spellings signs) const;

  // Not a member's name, and not a key.
  bool is_variable(std::size_t at) const;
  // A bracket as in `list[0]`, and not one that opens a list.
  bool picks_member(std::size_t open) const;
  // Whether the expression from `begin` to before `end` may be declared or assigned to.
  bool may_be_written(std::size_t begin, std::size_t end) const;
  // Whether its value only goes into a template or to text().
  bool is_printed(std::size_t begin, std::size_t end) const;
  // Where the block or the one call at `at` ends, if that is all of a body.
  std::optional<std::size_t> end_of_body(std::size_t at) const;
  // Whether the token leads to the global object, to code made from a string, or to changing what
  // literals do. A computed member is the caller's to judge.
  bool escapes(std::size_t at) const;

 private:
  bool is_assignment(std::size_t at) const;

  std::vector<ScriptToken> tokens_;
  std::vector<std::size_t> partners_;
  std::vector<std::size_t> parents_;
  bool has_own_text_ = false;  // It may give text() another meaning.
};

}  // namespace seamline::tools
