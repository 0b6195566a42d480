#include "base/json_writer.h"

#include <fmt/core.h>

namespace seamline::json {

void append_escaped(std::string& out, std::string_view text) {
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto c = static_cast<unsigned char>(text[at]);
    if (c >= 0x20 && c != '"' && c != '\\') continue;
    out += text.substr(copied, at - copied);
    copied = at + 1;
    if (c == '\n') {
      out += "\\n";
    } else if (c < 0x20) {
      out += fmt::format("\\u{:04x}", c);
    } else {
      out += '\\';
      out += text[at];
    }
  }
  out += text.substr(copied);
}

std::string quote(std::string_view text) {
  std::string quoted;
  append(quoted, text);
  return quoted;
}

void append(std::string& out, std::string_view text) {
  out += '"';
  append_escaped(out, text);
  out += '"';
}

void append(std::string& out, Raw raw) {
  out += raw.json;
}

void append(std::string& out, Time time) {
  append(out, format_time(time));
}

void append(std::string& out, const Object& object) {
  out += object.str();
}

void append(std::string& out, const Array& array) {
  out += array.str();
}

}  // namespace seamline::json
