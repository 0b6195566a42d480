#pragma once

#include <span>
#include <vector>

#include "history/passages.h"
#include "history/pins.h"
#include "history/turn.h"
#include "policy/policy.h"

// Gives each stretch of a turn its origin. Content never names its own.
namespace seamline::history {

// The whole message under one origin, cut at its parts. Attachments are documents.
std::vector<Segment> label_whole(const Message& message, const policy::Origin& origin,
                                 policy::Trust trust);
std::vector<Segment> label_result(const Message& message, std::string_view tool,
                                  const policy::Policy& policy);
// The descriptions that hold an order or an address, as a turn's text and segments.
void label_definitions(Turn& turn, const std::vector<Tool>& tools, const policy::Pin* pin);

// Each of these lowers the trust of part of a turn, and never raises any.
void lower(Turn& turn, const std::vector<Segment>& parts);
void lower_quoted(Turn& turn, const std::vector<Quotation>& quotations);
void lower_marked(Turn& turn, const std::vector<policy::Marker>& markers);
void lower_variables(Turn& turn, const std::vector<Variable>& variables, const policy::Pin& pin);
void lower_copied(Turn& turn, const std::vector<Passages::Found>& passages,
                  const ConversationId& conversation);
// The sentences that `earlier` didn't have become a summary.
void lower_new_sentences(Turn& turn, std::string_view earlier, policy::Trust trust);

}  // namespace seamline::history
