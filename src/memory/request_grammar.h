#pragma once

#include <optional>

#include "memory/requests.h"
#include "memory/tokens.h"

// The forms that one explicit request takes. Their phrases are in words/.
namespace seamline::memory {

// A request may begin after such a token.
bool parts_clauses(const Token& token);

// The request with which `rest` begins. `before` is what was said last, to which "remember that"
// alone refers.
std::optional<ExplicitRequest> request_at(Tokens rest, Tokens before);

// "Remember these:", with nothing after it.
bool announces_facts(Tokens line);

}  // namespace seamline::memory
