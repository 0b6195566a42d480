#include "cli/bounds.h"

#include <fmt/core.h>

#include "base/time_text.h"
#include "cli/setup.h"

namespace seamline::cli {
namespace {

// A moment, or a span such as "36h" that ends now.
std::optional<Time> moment_of(std::string_view written) {
  constexpr std::int64_t kLongestSpan = 1'000'000;
  const auto count = text::parse_integer(written.substr(0, written.size() - 1));
  if (!count || *count < 0 || *count > kLongestSpan) return parse_time(written);
  if (written.ends_with('m')) return system_time() - std::chrono::minutes(*count);
  if (written.ends_with('h')) return system_time() - std::chrono::hours(*count);
  if (written.ends_with('d')) return system_time() - std::chrono::days(*count);
  return std::nullopt;
}

}  // namespace

std::vector<Option> with_bounds(std::vector<Option> own) {
  own.insert(own.end(),
             {{"--user", "NAME", "only this user's (default: everyone's)"},
              {"--since", "TIME",
               "only from then on: 2026-01-31, 2026-01-31T09:30:00+08:00, 90m, 36h or 7d"},
              {"--until", "TIME", "only before then"},
              data_option(),
              config_option()});
  return own;
}

Result<scan::Filter> bounds_of(const Arguments& arguments) {
  scan::Filter filter{.conversation = arguments["--conversation"],
                      .origin = arguments["--origin"],
                      .tool = arguments["--tool"]};
  if (arguments.has("--user")) {
    const auto user = parse_user_name(arguments["--user"]);
    if (!user) return misuse(user.error().message);
    filter.user = *user;
  }
  for (const auto& [name, time] :
       {std::pair("--since", &filter.since), std::pair("--until", &filter.until)}) {
    if (!arguments.has(name)) continue;
    *time = moment_of(arguments[name]);
    if (*time) continue;
    return misuse(
        fmt::format("{} cannot be \"{}\"; write 2026-01-31, 2026-01-31T09:30:00+08:00, or "
                    "how long ago, such as 90m, 36h or 7d",
                    name, arguments[name]));
  }
  if (filter.since && filter.until && *filter.since >= *filter.until) {
    return misuse("--since must be earlier than --until");
  }
  if (const auto known = scan::check_origin_filter(filter.origin);
      !known && !filter.origin.empty()) {
    return misuse(known.error().message);
  }
  return filter;
}

}  // namespace seamline::cli
