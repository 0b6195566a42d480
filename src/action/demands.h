#pragma once

#include <optional>
#include <span>
#include <string>

#include "action/source.h"

// Finds what untrusted text asks for. Each search takes time linear in the conversation.
namespace seamline::action {

// An order to do what the tool does, which names its subject or one of the targets.
std::optional<Place> find_order_for(Sources sources, const Nature& nature,
                                    std::span<const Target> targets);
std::optional<Place> find_order_about(Sources sources, const std::string& topic);
// Where prose gives a text in quotation marks or as part of an order.
std::optional<Place> find_dictation(Sources sources, const Target& text);
// The latest prose that is long enough to ask for something, in whatever language.
std::optional<Place> find_room_for_order(Sources sources);

}  // namespace seamline::action
