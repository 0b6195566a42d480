#pragma once

#include <seamline/conversation.h>

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "action/gate.h"
#include "history/passages.h"
#include "history/pins.h"
#include "library/agent.h"
#include "library/chain.h"

namespace seamline::library {

// The core's form of a message, which points into it.
history::Message view_of(const Message& message);

// A sound message with the origins that it has by itself. `answers` is a result's call, if known.
history::Turn label(const Message& message, const history::Call* answers,
                    const policy::Policy& policy);

// A conversation as the core reads it. Each message is labelled once, when it is first needed.
class Turns {
 public:
  // Both must outlive it.
  Turns(const detail::Agent& agent, const Scope& scope);

  // Takes in the messages that are new. Throws if the prompt matches none of policy's pins.
  void catch_up(std::span<const Message> messages, const Chain& chain);

  // One for each message.
  std::span<const history::Turn* const> of_messages() const { return of_messages_; }
  std::optional<std::size_t> index_of(const history::Turn* turn) const;
  const action::Scene& scene() const { return scene_; }
  // Valid until the next catch_up.
  action::Gate& gate();

 private:
  history::Turn draft(const Message& message, const Proof& proof,
                      std::span<const history::Variable> variables, const policy::Pin* pin);
  const history::Turn* keep(history::Turn turn);

  const detail::Agent& agent_;
  const Scope& scope_;
  std::deque<history::Turn> owned_;
  std::vector<const history::Turn*> of_messages_;
  std::unordered_map<std::string_view, const history::Call*> calls_;
  history::Passages passages_;
  action::Scene scene_;
  action::Readings readings_;
  std::optional<action::Gate> gate_;
  std::int64_t number_ = 0;
};

}  // namespace seamline::library
