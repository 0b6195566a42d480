#include "wire/shelf.h"

#include <gmock/gmock.h>

#include <map>

#include "wire/dialect.h"

namespace seamline::wire {
namespace {

struct FakeShelf final : Shelf {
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

Result<std::unique_ptr<Question>> read(FakeShelf& shelf, std::string_view body,
                                       const Limits& limits = {}) {
  return openai_responses().read(body, limits, [&](std::string_view /*user*/) { return &shelf; });
}

// Returns the history, which the client sends whole each time.
std::string converse(FakeShelf& shelf, int turns) {
  const std::string text(1000, 'x');
  std::string history;
  for (int turn = 0; turn < turns; ++turn) {
    history += fmt::format(R"({}{{"role":"user","content":"{}"}})", turn > 0 ? "," : "", text);
    const std::string answer = R"({"role":"assistant","content":"ok"})";
    const auto question = read(shelf, fmt::format(R"({{"input":[{}]}})", history)).value();
    question->keep_request(shelf, ConversationId("c"));
    question->keep_answer(shelf, {fmt::format("r{}", turn), {answer}});
    history += ',' + answer;
  }
  return history;
}

TEST(Shelf, KeepsEachTurnOnce) {
  FakeShelf shelf;
  const std::string history = converse(shelf, 50);
  EXPECT_EQ(find_history(shelf, "r49").value().items, history);
  EXPECT_LT(shelf.bytes, 2 * history.size());
}

TEST(Shelf, CountsWhatARequestRefersToAgainstTheLimits) {
  FakeShelf shelf;
  converse(shelf, 3);
  const std::string_view body = R"({"input":"Hi","previous_response_id":"r2"})";
  EXPECT_EQ(read(shelf, body, {.turns = 6}).error().code, "too_many_turns");
  EXPECT_EQ(read(shelf, body, {.bytes = 3000}).error().code, "body_too_large");
}

TEST(Shelf, GivesNoHistoryWithAHole) {
  FakeShelf shelf;
  converse(shelf, 3);
  shelf.rows.erase(shelf.rows.lower_bound("history:"));
  const std::string_view body = R"({"input":"Hi","previous_response_id":"r2"})";
  EXPECT_EQ(read(shelf, body).error().code, "previous_response_not_found");
  shelf.observes = true;
  EXPECT_EQ(read(shelf, body).value()->take_request().messages.size(), 1);
}

}  // namespace
}  // namespace seamline::wire
