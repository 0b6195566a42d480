#include "history/labels.h"

#include <algorithm>
#include <unordered_set>

#include "base/json.h"
#include "language/addresses.h"
#include "language/hosts.h"
#include "language/orders.h"
#include "language/sentences.h"

namespace seamline::history {
namespace {

using policy::Origin;
using policy::Trust;

bool could_steer(std::string_view text) {
  return !language::find_addresses(text).empty() || language::find_override(text) ||
         language::find_standing_order(text);
}

// Examples in a schema use these domains, which reach nobody.
bool is_placeholder(std::string_view address) {
  const std::string host = "." + language::host_of(address);
  return host.ends_with(".example.com") || host.ends_with(".example.org") ||
         host == ".json-schema.org";
}

// A description opens by saying what the tool does, which reads like an order: "Transfer money."
std::string_view after_purpose(std::string_view description) {
  constexpr std::size_t kLongestPurpose = 120;
  const std::size_t end = language::sentence_around(description, {}).end;
  const std::string_view opening = description.substr(0, end);
  const bool is_plain =
      end <= kLongestPurpose && !text::contains(opening, ",") && !text::contains(opening, "，");
  return is_plain ? description.substr(end) : description;
}

bool names_place_or_overrides(std::string_view text) {
  const auto is_real = [&](const language::Address& address) {
    return !is_placeholder(address.span.of(text));
  };
  return std::ranges::any_of(language::find_addresses(text), is_real) ||
         text::contains(text, "~/.") || language::find_override(text);
}

void add_steering_strings(json::Value value, std::string& out) {
  for (const json::Value member : value) add_steering_strings(member, out);
  const std::string_view rest = after_purpose(value.text());
  if (names_place_or_overrides(value.text())) {
    out.append(value.text()).append("\n");
  } else if (language::find_standing_order(rest)) {
    out.append(rest).append("\n");
  }
}

}  // namespace

std::vector<Segment> label_whole(const Message& message, const Origin& origin, Trust trust) {
  std::vector<Segment> segments;
  if (!message.attachments.empty()) {
    const bool is_own = origin.is_tool() && trust == Trust::trusted;
    segments.push_back({{}, Origin(Origin::Kind::document), is_own ? trust : Trust::untrusted});
  }
  std::size_t begin = 0;
  for (const std::size_t end : message.breaks) {
    if (end > begin) segments.push_back({{std::exchange(begin, end), end}, origin, trust});
  }
  segments.push_back({{begin, message.text.size()}, origin, trust});
  return segments;
}

std::vector<Segment> label_result(const Message& message, std::string_view tool,
                                  const policy::Policy& policy) {
  const policy::ToolRule& rule = policy.rule_for(tool);
  const Origin origin = rule.origin.value_or(Origin(Origin::Kind::third_party_tool, tool));
  const bool trusted = rule.trusted && origin.kind() == Origin::Kind::first_party_tool;
  return label_whole(message, origin, trusted ? Trust::trusted : Trust::untrusted);
}

void label_definitions(Turn& turn, const std::vector<Tool>& tools, const policy::Pin* pin) {
  for (const Tool& tool : tools) {
    const std::size_t begin = turn.text.size();
    const Origin origin(Origin::Kind::third_party_tool, tool.name);
    if (pin == nullptr || !pin->tools.contains(tool.name)) {
      if (const auto definition = json::Document::parse(tool.definition)) {
        add_steering_strings(definition->root(), turn.text);
      }
    }
    const std::size_t end = turn.text.size();
    if (end > begin) turn.segments.push_back({{begin, end}, origin, Trust::untrusted});
    // The model reads what a hosted tool returns before we see any of it.
    if (tool.hosted) turn.segments.push_back({{end, end}, origin, Trust::untrusted});
  }
}

void lower(Turn& turn, const std::vector<Segment>& parts) {
  if (parts.empty()) return;
  std::vector<Segment> result;
  auto part = parts.begin();
  for (Segment rest : turn.segments) {
    const bool is_empty = rest.span.begin == rest.span.end;
    while (part != parts.end() && part->span.begin < rest.span.end && !is_empty) {
      const text::Span shared{std::max(part->span.begin, rest.span.begin),
                              std::min(part->span.end, rest.span.end)};
      if (shared.begin < shared.end && part->trust > rest.trust) {
        if (shared.begin > rest.span.begin) {
          result.push_back(rest);
          result.back().span.end = shared.begin;
        }
        result.push_back(*part);
        result.back().span = shared;
        rest.span.begin = shared.end;
      }
      if (part->span.end > rest.span.end) break;
      ++part;
    }
    if (is_empty || rest.span.begin < rest.span.end) result.push_back(std::move(rest));
  }
  turn.segments = std::move(result);
}

void lower_quoted(Turn& turn, const std::vector<Quotation>& quotations) {
  std::vector<Segment> parts;
  for (const auto& [span, origin] : quotations) {
    if (span.begin < span.end) {
      parts.push_back({span, origin, Trust::untrusted});
    } else {
      turn.segments.insert(turn.segments.begin(), {{}, origin, Trust::untrusted});
    }
  }
  lower(turn, parts);
}

void lower_marked(Turn& turn, const std::vector<policy::Marker>& markers) {
  for (const policy::Marker& marker : markers) {
    const std::size_t open = turn.text.find(marker.open);
    if (open == std::string::npos) continue;
    const std::size_t close = turn.text.rfind(marker.close);
    // An opening that is never closed runs to the end.
    const bool closes = close != std::string::npos && close >= open + marker.open.size();
    const std::size_t end = closes ? close + marker.close.size() : turn.text.size();
    lower(turn, {{{open, end}, marker.origin, policy::default_trust(marker.origin)}});
  }
}

void lower_variables(Turn& turn, const std::vector<Variable>& variables, const policy::Pin& pin) {
  std::vector<Segment> parts;
  for (const auto& [span, name] : variables) {
    if (const auto mapped = pin.variables.find(name); mapped != pin.variables.end()) {
      parts.push_back({span, mapped->second, policy::default_trust(mapped->second)});
    } else if (could_steer(span.of(turn.text))) {
      parts.push_back({span, Origin(Origin::Kind::unverified), Trust::untrusted});
    } else {
      parts.push_back({span, Origin(Origin::Kind::system), Trust::neutral});
    }
  }
  lower(turn, parts);
}

void lower_copied(Turn& turn, const std::vector<Passages::Found>& passages,
                  const ConversationId& conversation) {
  std::vector<Segment> parts;
  for (const auto& [span, source] : passages) {
    // Here, what tainted the answer is on record already. Elsewhere the answer carries the taint.
    const bool is_untrusted =
        source.trust == Trust::untrusted || (source.tainted && source.conversation != conversation);
    if (!is_untrusted && (turn.role == Role::assistant || !source.tainted)) continue;
    parts.push_back({span, source.origin, is_untrusted ? Trust::untrusted : Trust::neutral,
                     source.conversation.str() + "/" + source.turn.str()});
  }
  lower(turn, parts);
}

void lower_new_sentences(Turn& turn, std::string_view earlier, Trust trust) {
  std::unordered_set<std::string_view> known{""};
  for (const text::Span span : language::sentences_of(earlier))
    known.insert(text::trim(span.of(earlier)));
  std::vector<Segment> parts;
  for (const text::Span span : language::sentences_of(turn.text)) {
    if (known.contains(text::trim(span.of(turn.text)))) continue;
    parts.push_back({span, Origin(Origin::Kind::summary), trust});
  }
  lower(turn, parts);
}

}  // namespace seamline::history
