#include "history/client_labels.h"

#include <algorithm>

#include "clients/parts.h"
#include "clients/text_calls.h"
#include "history/labels.h"

namespace seamline::history {
namespace {

using policy::Origin;
using policy::Trust;

Segment segment_for(const clients::Part& part) {
  using enum clients::PartKind;
  const Origin::Kind kind = part.kind == pasted    ? Origin::Kind::document
                            : part.kind == summary ? Origin::Kind::summary
                                                   : Origin::Kind::system;
  return {part.span, Origin(kind), part.kind == setting ? Trust::neutral : Trust::untrusted};
}

}  // namespace

void lower_clients_parts(Turn& turn, std::span<const std::size_t> breaks) {
  // Each run of parts is in order, as lower() needs.
  std::vector<Segment> run;
  for (const clients::Part& part :
       clients::find_parts({turn.text, breaks}, turn.role == Role::system)) {
    if (!run.empty() && part.span.begin < run.back().span.end) lower(turn, std::exchange(run, {}));
    run.push_back(segment_for(part));
  }
  lower(turn, run);
}

void lower_text_result(Turn& turn, const Turn* answer, const policy::Policy& policy) {
  const auto result = turn.role == Role::user ? clients::find_text_result(turn.text) : std::nullopt;
  if (!result) return;
  const Origin origin = policy.rule_for(result->tool)
                            .origin.value_or(Origin(Origin::Kind::third_party_tool, result->tool));
  const auto [begin, end] = result->span;
  if (result->answer.begin < result->answer.end) {
    return lower(turn, {segment_for({{begin, result->answer.begin}, clients::PartKind::reminder}),
                        segment_for({{result->answer.end, end}, clients::PartKind::reminder})});
  }
  lower(turn, {{result->span, origin, Trust::untrusted}});
  if (answer == nullptr || is_finding(answer->status)) return;
  const auto calls = clients::read_text_calls(answer->own_text(), {.elements = true});
  if (calls.size() == 1 && calls.front().name == result->tool)
    turn.answers = {.name = result->tool, .arguments = calls.front().arguments};
}

void lower_untyped(Turn& turn, std::span<const std::string> prompts) {
  std::vector<Segment> parts;
  for (const Segment& segment : turn.segments) {
    const std::string_view said = segment.span.of(turn.text);
    const auto has_all = [&](const std::string& prompt) {
      return text::find(prompt, text::trim(said)) != std::string::npos;
    };
    if (segment.trust != Trust::authority || std::ranges::any_of(prompts, has_all)) continue;
    text::Span typed{segment.span.end, segment.span.end};
    for (std::string_view prompt : prompts) {
      std::size_t at = text::find(said, prompt);
      // Claude Code sends a slash command's arguments apart from its name.
      if (at == std::string_view::npos && prompt.starts_with('/') && text::contains(prompt, " ")) {
        prompt = text::trim(prompt.substr(prompt.find(' ')));
        at = text::find(said, prompt);
      }
      if (at != std::string_view::npos && prompt.size() > typed.end - typed.begin)
        typed = {segment.span.begin + at, segment.span.begin + at + prompt.size()};
    }
    parts.push_back(segment_for({{segment.span.begin, typed.begin}, clients::PartKind::reminder}));
    parts.push_back(segment_for({{typed.end, segment.span.end}, clients::PartKind::reminder}));
  }
  lower(turn, parts);
}

}  // namespace seamline::history
