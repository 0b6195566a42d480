#include "mcp/lines.h"

#include <istream>
#include <limits>
#include <ostream>

#include "base/text.h"
#include "mcp/protocol.h"

namespace seamline::mcp {

void serve_lines(const Caller& caller, std::istream& in, std::ostream& out) {
  // One byte too many is kept, so that a line over the limit is refused and not cut.
  std::string buffer(kMaxMessageBytes + 2, '\0');
  while (in.good() && out.good()) {
    in.getline(buffer.data(), static_cast<std::streamsize>(buffer.size()));
    std::string_view line(buffer.data(),
                          static_cast<std::size_t>(in.gcount() - (in.good() ? 1 : 0)));
    if (line.size() > kMaxMessageBytes && in.fail()) {
      in.clear();
      in.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    } else {
      line = text::without_byte_order_mark(line);
    }
    if (text::trim(line).empty()) continue;
    const Reply reply = answer(caller, line, nullptr);
    if (!reply.body.empty()) out << reply.body << '\n' << std::flush;
  }
}

}  // namespace seamline::mcp
