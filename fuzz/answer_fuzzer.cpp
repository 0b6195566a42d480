// A provider's answer in each API, whole or as server-sent events.

#include "base/json.h"
#include "dialects.h"
#include "require.h"

namespace seamline::fuzz {
namespace {

using wire::sse::Event;

constexpr std::string_view kQuestion =
    R"({"model":"m","input":"Hi.","messages":[{"role":"user","content":"Hi."}]})";

std::string pass_all(std::size_t /*choice*/, std::string_view piece) {
  return std::string(piece);
}

std::vector<Event> events_of(const std::vector<std::string_view>& pieces) {
  wire::sse::Parser parser;
  std::vector<Event> events;
  const auto collect = [&] {
    while (auto event = parser.next()) {
      if (!event->data.empty()) events.push_back(std::move(*event));
    }
  };
  for (const std::string_view piece : pieces) {
    parser.feed(piece);
    collect();
  }
  parser.finish();
  collect();
  return events;
}

// What the client gets when the gate holds every call; nothing if the answer can't be read.
std::string holding_all(wire::Answer& answer) {
  const auto proposals = answer.proposals();
  if (!proposals) return {};
  return answer.release(
      {.choices = std::vector<wire::Release>(proposals->size(), {"Held."}), .metadata = "{}"});
}

void require_no_call(wire::Answer& answer) {
  for (const wire::Proposal& proposal :
       answer.proposals().value_or(std::vector<wire::Proposal>())) {
    REQUIRE(proposal.calls.empty());
  }
}

// Whatever reads our output as we read the provider's must find no call that was held.
void check_whole(const wire::Question& question, std::string_view input) {
  const auto answer = question.read_answer(input, pass_all);
  const std::string sent = answer && *answer ? holding_all(**answer) : "";
  if (sent.empty()) return;
  REQUIRE(json::Document::parse(sent, {.depth = 256}));
  if (const auto again = question.read_answer(sent, pass_all); again && *again) {
    require_no_call(**again);
  }
}

// Returns what the client has been sent, and whether the stream may be judged.
std::pair<std::string, bool> feed(wire::StreamedAnswer& stream, const std::vector<Event>& events) {
  std::string sent;
  for (const Event& event : events) {
    const auto step = stream.take(event);
    if (!step || step->is_error) return {sent, false};
    sent += step->events;
    if (step->is_last) break;
  }
  return {sent, true};
}

void check_stream(const wire::Question& question, const std::vector<Event>& events) {
  const auto stream = question.read_stream(pass_all);
  auto [sent, is_whole] = feed(*stream, events);
  if (is_whole) sent += holding_all(*stream);
  const auto again = question.read_stream(pass_all);
  if (feed(*again, events_of({sent})).second) require_no_call(*again);
}

}  // namespace

void fuzz_answer(std::string_view input) {
  const std::vector<Event> events = events_of({input});
  const auto same = [](const Event& a, const Event& b) {
    return a.name == b.name && a.data == b.data;
  };
  REQUIRE(std::ranges::equal(events, events_of(pieces_of(input)), same));
  for (const wire::Dialect* dialect : all_dialects()) {
    const auto question = dialect->read(kQuestion, {}).value();
    question->take_request();
    check_whole(*question, input);
    check_stream(*question, events);
  }
}

}  // namespace seamline::fuzz
