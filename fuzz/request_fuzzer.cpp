// A client's request in each API, and its rewriting for the provider.

#include "base/json.h"
#include "base/text.h"
#include "dialects.h"
#include "require.h"

namespace seamline::fuzz {
namespace {

void check_request(const wire::Dialect& dialect, std::string_view input) {
  const auto question = dialect.read(input, {});
  if (!question) {
    REQUIRE(json::Document::parse(dialect.error_body(question.error(), "")));
    return;
  }
  wire::Request request = (*question)->take_request();
  history::Plan plan{.messages = std::vector<history::Rewrite>(request.messages.size())};

  // The provider must read the same turns that were checked.
  const auto again = dialect.read((*question)->rewrite(plan), {});
  REQUIRE(again);
  wire::Request passed = (*again)->take_request();
  // Reasoning that led to nothing is left out, since the provider would refuse it.
  for (wire::Request* each : {&request, &passed}) {
    std::erase_if(each->messages, std::mem_fn(&history::Message::is_blank));
  }
  REQUIRE(passed.messages.size() == request.messages.size());
  for (std::size_t i = 0; i < request.messages.size(); ++i) {
    REQUIRE(text::is_utf8(request.messages[i].text));
    REQUIRE(digest_of(passed.messages[i]) == digest_of(request.messages[i]));
  }

  // Whatever is changed, the result is JSON.
  using Action = history::Rewrite::Action;
  const std::array edits{history::Edit{.insert = "<\"wrapped\">\n"}};
  plan.preamble = "A preamble.";
  for (std::size_t i = 0; i < plan.messages.size(); ++i) {
    const std::array<history::Rewrite, 4> changes{{{.action = Action::drop},
                                                   {.action = Action::withhold},
                                                   {.edits = edits},
                                                   {.suffix = "PS"}}};
    plan.messages[i] = changes.at((i + input.size()) % changes.size());
  }
  REQUIRE(json::Document::parse((*question)->rewrite(plan), {.depth = 256}));
}

}  // namespace

void fuzz_request(std::string_view input) {
  for (const wire::Dialect* dialect : all_dialects()) check_request(*dialect, input);
}

}  // namespace seamline::fuzz
