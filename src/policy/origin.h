#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace seamline::policy {

// Who produced a piece of text. Policy assigns it; content never names its own.
class Origin {
 public:
  enum class Kind : std::uint8_t {
    user,
    system,
    assistant,
    first_party_tool,
    third_party_tool,
    web,
    document,
    memory,
    agent,
    summary,
    unverified,
  };

  Origin() = default;
  // Tools and agents have a name. Characters that could break out of a label are replaced.
  explicit Origin(Kind kind, std::string_view name = {});
  static std::optional<Origin> parse(std::string_view label);

  Kind kind() const { return kind_; }
  bool is_tool() const {
    return kind_ == Kind::first_party_tool || kind_ == Kind::third_party_tool;
  }
  // "user", "tool:third_party:get_ticket" and so on.
  std::string label() const;
  bool operator==(const Origin&) const = default;

 private:
  Kind kind_ = Kind::unverified;
  std::string name_;
};

// What a piece of text may do to a tool call.
enum class Trust : std::uint8_t {
  authority,  // Speaks for the user or the application.
  trusted,    // Gives no orders, but its values can be relied on.
  neutral,    // Neither vouches nor taints.
  untrusted,
};
constexpr auto names_of(Trust /*unused*/) {
  return std::to_array<std::string_view>({"authority", "trusted", "neutral", "untrusted"});
}

// The trust of text from `origin`, before taint and before what policy declares of a tool.
Trust default_trust(const Origin& origin);

}  // namespace seamline::policy
