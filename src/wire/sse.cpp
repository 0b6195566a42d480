#include "wire/sse.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace seamline::wire::sse {

void Parser::feed(std::string_view bytes) {
  buffer_.erase(0, line_begin_);
  searched_ -= std::exchange(line_begin_, 0);
  buffer_ += bytes;
}

std::optional<Event> Parser::next() {
  while (searched_ < buffer_.size()) {
    // The second half of a CRLF that was cut in two.
    if (std::exchange(after_return_, false) && buffer_[searched_] == '\n') {
      event_.raw += '\n';
      line_begin_ = ++searched_;
      continue;
    }
    const std::string_view rest = std::string_view(buffer_).substr(searched_);
    searched_ += static_cast<std::size_t>(
        std::ranges::find_if(rest, [](char c) { return c == '\n' || c == '\r'; }) - rest.begin());
    if (searched_ == buffer_.size()) break;

    const std::string_view line(&buffer_[line_begin_], searched_ - line_begin_);
    searched_ += buffer_.compare(searched_, 2, "\r\n") == 0 ? 2 : 1;
    after_return_ = buffer_[searched_ - 1] == '\r';
    event_.raw.append(buffer_, line_begin_, searched_ - line_begin_);
    line_begin_ = searched_;
    if (line.empty()) {
      if (!event_.data.empty()) event_.data.pop_back();
      return std::exchange(event_, {});
    }
    read_field(line);
  }
  return std::nullopt;
}

void Parser::read_field(std::string_view line) {
  if (std::exchange(at_start_, false)) line = text::without_byte_order_mark(line);
  const std::string_view field = line.substr(0, line.find(':'));
  std::string_view value = line.substr(std::min(field.size() + 1, line.size()));
  if (value.starts_with(' ')) value.remove_prefix(1);
  if (field == "data") event_.data.append(value).push_back('\n');
  if (field == "event") event_.name = value;
}

std::string event(std::string_view data, std::string_view name) {
  std::string bytes;
  if (!name.empty()) bytes.append("event: ").append(name).push_back('\n');
  for (const std::string_view line : text::split(data, '\n')) {
    bytes.append("data: ").append(line).push_back('\n');
  }
  return bytes += '\n';
}

}  // namespace seamline::wire::sse
