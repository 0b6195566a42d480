#pragma once

#include <optional>
#include <string>
#include <string_view>

// Server-sent events.
namespace seamline::wire::sse {

// Every client skips a comment, even where no event may come yet.
inline constexpr std::string_view kComment = ": waiting\n\n";

struct Event {
  std::string name;
  std::string data;  // Empty for a comment.
  std::string raw;   // As it came, up to and including its blank line.
};

// Finds the same events wherever the bytes are cut.
class Parser {
 public:
  void feed(std::string_view bytes);
  // The stream has ended as it should, so its last event needs no blank line.
  void finish() { feed("\n\n"); }
  std::optional<Event> next();

 private:
  void read_field(std::string_view line);

  std::string buffer_;
  std::size_t line_begin_ = 0;
  std::size_t searched_ = 0;  // No line ends between line_begin_ and here.
  bool after_return_ = false;
  bool at_start_ = true;
  Event event_;
};

std::string event(std::string_view data, std::string_view name = {});

}  // namespace seamline::wire::sse
