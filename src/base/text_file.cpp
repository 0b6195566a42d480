#include "base/text_file.h"

#include <fmt/core.h>
#include <unicode/unistr.h>

#include "base/text.h"

namespace seamline::text {

Result<std::string> decode_file(std::string_view bytes, std::string_view name) {
  // What Windows PowerShell's ">" writes.
  std::string converted;
  if ((bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) &&
      bytes.size() <= INT32_MAX) {
    bytes = icu::UnicodeString(bytes.data(), static_cast<std::int32_t>(bytes.size()), "UTF-16")
                .toUTF8String(converted);
  }
  bytes = without_byte_order_mark(bytes);

  std::string decoded;
  std::size_t number = 0;
  for (std::string_view line : split(bytes, '\n')) {
    if (++number > 1) decoded += '\n';
    const bool has_zero = line.find('\0') != std::string_view::npos;
    if (has_zero || !is_utf8(line)) {
      return fail(ErrorKind::invalid, fmt::format("{}:{}: {}; save the file as UTF-8", name, number,
                                                  has_zero ? "this looks like UTF-16 or binary data"
                                                           : "this line is in another encoding"));
    }
    if (line.ends_with('\r')) line.remove_suffix(1);
    decoded += line;
  }
  return decoded;
}

}  // namespace seamline::text
