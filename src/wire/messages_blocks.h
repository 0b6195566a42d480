#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "base/json.h"
#include "history/message.h"
#include "history/plan.h"
#include "wire/splice.h"

// The blocks of a user turn or a tool result. Their text includes that of search results and text
// documents, so that it gets an envelope. The readers throw Malformed.
namespace seamline::wire::messages {

std::vector<json::Value> blocks_in(json::Value list);

void read_blocks(history::Message& turn, std::span<const json::Value> blocks,
                 std::deque<std::string>& joined);

// Makes the edits. Returns what must follow as a text block of its own, if anything.
std::string edit_blocks(Splice& splice, std::span<const json::Value> blocks,
                        const history::Rewrite& rewrite);

// The API refuses a tool result that has text beside search results or references to tools.
bool takes_text_block(std::span<const json::Value> blocks_of_result);

}  // namespace seamline::wire::messages
