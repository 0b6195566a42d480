#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/crypto.h"
#include "base/text.h"
#include "policy/origin.h"

// What a client sent, in a form that belongs to no vendor. The views point into its request.
namespace seamline::history {

// `definitions` is the list of tools, which is recorded like a turn.
enum class Role : std::uint8_t { system, user, assistant, tool, definitions };
constexpr auto names_of(Role /*unused*/) {
  return std::to_array<std::string_view>({"system", "user", "assistant", "tool", "definitions"});
}

struct Call {
  std::string id;
  std::string name;
  std::string arguments;   // As the model wrote them.
  bool free_form = false;  // The arguments are plain text, and were never meant to be JSON.

  bool operator==(const Call&) const = default;
};

// A stretch of a message's text that the wire format itself gives to somebody else, such as a
// document or another agent. An empty one stands for such text outside the message.
struct Quotation {
  text::Span span;
  policy::Origin origin;
};

struct Message {
  Role role = Role::user;
  std::string_view text;            // The text parts, joined with nothing between them.
  std::vector<std::size_t> breaks;  // Where each text part but the first begins.
  std::vector<Call> calls;
  std::string_view call_id;  // The call that a result answers.
  std::string attachments;   // Identifies the parts that aren't text; empty if there are none.
  std::string reasoning;     // In the wire format's own encoding.
  std::vector<Quotation> quotations;  // In order.
  std::optional<Digest> digest;       // What digest_of() gives, once that is known.

  // An assistant message that says and does nothing. Clients keep or drop these as they like.
  bool is_blank() const;
};

struct Tool {
  std::string_view name;
  std::string_view description;
  std::string_view definition;  // JSON, whole.
  std::string_view schema;      // JSON; may be empty.
  bool hosted = false;          // The provider runs it, so no gateway can hold it.
};

// What is known of whoever sent a request. None of it gives a text more trust.
struct Sender {
  bool sends_late_system_turns = false;
  bool is_delegate = false;  // A sub-agent or the client itself is asking, and not the user.
  // If set, a user turn has authority only where it is one of these.
  std::optional<std::vector<std::string>> typed;
};

// The canonical content. Reasoning is left out, since clients drop it.
Digest digest_of(const Message& message);
Digest digest_of(const std::vector<Tool>& tools);

}  // namespace seamline::history
