#include "wire/response_store.h"

#include <gmock/gmock.h>

#include <map>

#include "wire/dialect.h"

namespace seamline::wire {
namespace {

struct FakeResponseStore final : ResponseStore {
  std::optional<std::string> find(std::string_view key) const override {
    return has(key) ? std::optional(rows.find(key)->second) : std::nullopt;
  }
  bool has(std::string_view key) const override { return rows.contains(key); }
  void put(std::string key, std::string json) override {
    bytes += json.size();
    rows[std::move(key)] = std::move(json);
  }
  bool only_observes() const override { return observes; }

  std::map<std::string, std::string, std::less<>> rows;
  std::size_t bytes = 0;
  bool observes = false;
};

Result<std::unique_ptr<Question>> read(FakeResponseStore& responses, std::string_view body,
                                       const Limits& limits = {}) {
  return openai_responses().read(body, limits,
                                 [&](std::string_view /*user*/) { return &responses; });
}

// Returns the history, which the client sends whole each time.
std::string converse(FakeResponseStore& responses, int turns) {
  const std::string text(1000, 'x');
  std::string history;
  for (int turn = 0; turn < turns; ++turn) {
    history += fmt::format(R"({}{{"role":"user","content":"{}"}})", turn > 0 ? "," : "", text);
    const std::string answer = R"({"role":"assistant","content":"ok"})";
    const auto question = read(responses, fmt::format(R"({{"input":[{}]}})", history)).value();
    question->keep_request(responses, ConversationId("c"));
    question->keep_answer(responses, {fmt::format("r{}", turn), {answer}});
    history += ',' + answer;
  }
  return history;
}

TEST(ResponseStore, KeepsEachTurnOnce) {
  FakeResponseStore responses;
  const std::string history = converse(responses, 50);
  EXPECT_EQ(find_history(responses, "r49").value().items, history);
  EXPECT_LT(responses.bytes, 2 * history.size());
}

TEST(ResponseStore, CountsWhatARequestRefersToAgainstTheLimits) {
  FakeResponseStore responses;
  converse(responses, 3);
  const std::string_view body = R"({"input":"Hi","previous_response_id":"r2"})";
  EXPECT_EQ(read(responses, body, {.turns = 6}).error().code, "too_many_turns");
  EXPECT_EQ(read(responses, body, {.bytes = 3000}).error().code, "body_too_large");
}

TEST(ResponseStore, GivesNoHistoryWithAHole) {
  FakeResponseStore responses;
  converse(responses, 3);
  responses.rows.erase(responses.rows.lower_bound("history:"));
  const std::string_view body = R"({"input":"Hi","previous_response_id":"r2"})";
  EXPECT_EQ(read(responses, body).error().code, "previous_response_not_found");
  responses.observes = true;
  EXPECT_EQ(read(responses, body).value()->take_request().messages.size(), 1);
}

}  // namespace
}  // namespace seamline::wire
