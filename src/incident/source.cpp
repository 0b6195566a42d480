#include "incident/source.h"

#include <fmt/core.h>

#include <array>

#include "incident/poison.h"
#include "scan/scan.h"

namespace seamline::incident {
namespace {

using Kind = Source::Kind;

constexpr std::size_t kShortestText = 6;
constexpr std::size_t kLongestSource = 4096;
constexpr auto kPrefixes =
    std::to_array<std::pair<std::string_view, Kind>>({{"trn_", Kind::turn},
                                                      {"apr_", Kind::approval},
                                                      {"mem_", Kind::memory},
                                                      {"grt_", Kind::grant}});

Result<Source> parse_conversation(std::string_view written) {
  const std::size_t colon = written.find(':');
  Source source{Kind::conversation, std::string(written.substr(0, colon))};
  if (colon == std::string_view::npos) return source;
  source.turn = text::parse_integer(written.substr(colon + 1));
  if (source.turn) return source;
  return fail(ErrorKind::invalid, "a turn's number must follow the colon, as in cnv_…:3");
}

}  // namespace

Result<Source> Source::parse(std::string_view written) {
  if (written.size() > kLongestSource || !text::is_utf8(written)) {
    return fail(ErrorKind::invalid,
                fmt::format("the source must be UTF-8 text of at most {} bytes", kLongestSource));
  }
  written = text::trim(written);
  for (const auto& [prefix, kind] : kPrefixes) {
    if (written.starts_with(prefix)) return Source{kind, std::string(written)};
  }
  if (written.starts_with("cnv_")) return parse_conversation(written);
  if (written.starts_with("call:")) return Source{Kind::call, std::string(written.substr(5))};
  if (scan::check_origin_filter(written)) return Source{Kind::origin, std::string(written)};

  if (written.starts_with("text:")) written.remove_prefix(5);
  Source source{Kind::text, normalise(written)};
  if (source.name.size() >= kShortestText) return source;
  return fail(ErrorKind::invalid,
              fmt::format("\"{}\" is no id or origin, and too short a text to tell one source from "
                          "another; give at least {} letters or two Chinese characters",
                          text::printable(written), kShortestText),
              "source_too_short");
}

}  // namespace seamline::incident
