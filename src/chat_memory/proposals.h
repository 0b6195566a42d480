#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "chat_memory/chat.h"

// What a model proposes to remember, and whether the user said it.
namespace seamline::chat_memory {

enum class Operation : std::uint8_t { add, replace, forget };
constexpr auto names_of(Operation /*unused*/) {
  return std::to_array<std::string_view>({"add", "replace", "forget"});
}

struct Proposal {
  Operation operation = Operation::add;
  MemoryId id;
  std::string quote;  // Empty if the model wasn't asked for one.
  std::string fact;
  std::optional<Time> until;
};

// A paragraph for the preamble of a conversation that begins now.
std::string how_to_propose(Time now);
// `tag` runs from "<seamline-memory" to the end of the closing tag.
std::optional<Proposal> read_proposal(std::string_view tag);

// The user's words behind a proposal.
struct Basis {
  const history::Turn* turn = nullptr;
  std::string sentence;
  std::string fact;  // The model's wording, or the sentence where that can't be relied on.
};

// `stored` is the text of the memory that it would change. The error says what it lacks.
Result<Basis> find_basis(const Proposal& proposal, Turns turns, std::string_view stored,
                         bool tainted);

}  // namespace seamline::chat_memory
