#pragma once

#include <string_view>
#include <vector>

#include "chat_memory/chat.h"
#include "chat_memory/proposals.h"
#include "chat_memory/requests.h"

// From what was asked or proposed, to what the write gate is given.
namespace seamline::chat_memory {

struct Submission {
  memory::Writer writer;
  memory::Change change;
};

// None if it matches no memory. `request` must be of the text of `turn`. Not inside a transaction.
std::vector<Submission> submissions_for(const Services& services, const Chat& chat,
                                        const history::Turn& turn, const Request& request);

// The error says why the proposal comes to nothing.
Result<Submission> submission_for(const Services& services, store::Reader& reader, const Chat& chat,
                                  const Proposal& proposal);

// Records why nothing was proposed.
void log_skip(const Services& services, store::Transaction& transaction, const UserName& user,
              const ConversationId& conversation, std::string reason);

}  // namespace seamline::chat_memory
