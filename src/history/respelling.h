#pragma once

#include <optional>

#include "history/conversation.h"

// The ways in which honest clients send a turn back changed.
namespace seamline::history {

// What follows the </think> with which some models end their reasoning.
std::string_view without_thinking(std::string_view answer);

// Without what clients put at the end of an answer that the user stopped.
std::string_view without_stop_mark(std::string_view answer);

// The message's own `digest`, or that of the known turn from which it differs only in how its
// calls' arguments are spelled: parsed and written again, repaired, or fitted to a schema.
Digest recognised_digest(const Conversation& conversation, const Message& message,
                         const Digest& digest);

// The index of the last of `missing` that the message is an honest copy of: a result cleared or
// cut, a question without its context, or answers joined, stripped or stopped.
std::optional<std::size_t> find_original(const Message& message, Conversation::Turns missing);

// How many bytes a cleared or cut result keeps from the original's start and from its end.
std::pair<std::size_t, std::size_t> kept_ends(std::string_view copy, std::string_view original);

}  // namespace seamline::history
