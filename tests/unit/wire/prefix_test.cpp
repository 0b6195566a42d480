#include "wire/prefix.h"

#include <gmock/gmock.h>

#include <map>
#include <random>

namespace seamline::wire {
namespace {

using history::Rewrite;

// How one API spells a history. In each item, "#" stands for a number.
struct Spelling {
  const Dialect& (*dialect)();
  std::string_view head;
  std::vector<std::string_view> items;
  std::vector<std::string_view> rare_items;
  std::vector<std::string_view> ends;
};

const Spelling kChat{
    chat_completions,
    R"({"model":"m","messages":[{"role":"system","content":"Be brief."})",
    {R"({"role":"user","content":"Hi \u4f60\n#"})",
     R"({"role":"user","content":[{"type":"text","text":"a#"@},{"type":"text","text":"b"}]})",
     R"( {"role":"assistant","content":"Hello #"} )",
     (R"({"role":"assistant","content":null,"tool_calls":[{"id":"c#","type":"function",)"
      R"("function":{"name":"f","arguments":"{}"}}]})"),
     R"({"role":"tool","tool_call_id":"c#","content":"Result #"})"},
    {R"({"role":"robot"})", R"({"role":"user","role":"tool"})", R"({"role":"assistant"})"},
    {"]}", R"(],"stream":true})", R"(],"tools":[{"function":{"name":"f"}}]})"}};

const Spelling kMessages{
    anthropic_messages,
    R"({"model":"m","messages":[{"role":"user","content":"Start."})",
    {R"({"role":"user","content":[{"type":"text","text":"Hi \"#\""@}]})",
     R"({"role":"assistant","content":[{"type":"thinking","thinking":"t#","signature":"s"},)"
     R"({"type":"tool_use","id":"c#","name":"f","input":{}}]})",
     R"({"role":"assistant","content":"Hello #"})",
     R"({"role":"user","content":[{"type":"tool_result","tool_use_id":"c#","content":"R#"@},)"
     R"({"type":"text","text":"And #"}]})"},
    {R"({"role":"assistant","content":[]})", R"({"role":"user"})",
     R"({"role":"system","content":[{"type":"tool_addition","tool":{"definition":{"name":"g#"}}}]})"},
    {"]}", R"(],"system":"Be brief."})", R"(],"system":[{"type":"text","text":"Be kind."}]})"}};

const Spelling kResponses{
    openai_responses,
    R"({"store":false,"instructions":"Be brief.","input":[{"role":"user","content":"Start."})",
    {R"({"role":"user","content":[{"type":"input_text","text":"Hi #"@}]})",
     R"({"type":"reasoning","id":"rs_#","summary":[]})",
     R"({"role":"assistant","id":"msg_seamline#","content":[{"type":"output_text","text":"A#"}]})",
     R"({"type":"function_call","call_id":"c#","name":"f","arguments":"{}"})",
     R"({"type":"function_call_output","call_id":"c#","output":"Result #"})"},
    {R"({"type":"additional_tools","tools":[{"type":"function","name":"g#"}]})",
     R"({"type":"configuration_update"})", R"({"type":"item_reference","id":"x"})",
     R"({"role":"user","content":"x","created_by":"y"})"},
    {"]}", R"(],"stream":true})", R"(],"multi_agent":{"enabled":true}})"}};

// A client that mostly adds to its history, and a ledger that mostly plans the same for it.
class Session {
 public:
  Session(const Spelling& spelling, unsigned seed) : spelling_(spelling), random_(seed) {}

  std::string next_body() {
    if (one_in(12) && !items_.empty()) items_.resize(random_() % items_.size());
    if (one_in(12) && !items_.empty()) items_[random_() % items_.size()] = new_item();
    for (std::size_t count = random_() % 4; count > 0; --count) items_.push_back(new_item());
    if (one_in(8)) end_ = random_() % spelling_.ends.size();
    std::string body(spelling_.head);
    for (std::size_t index = 0; index < items_.size(); ++index) {
      std::string item = items_[index];
      if (const std::size_t marker = item.find('@'); marker != std::string::npos) {
        const bool is_marked = index + 2 >= items_.size();
        item.replace(marker, 1, is_marked ? R"(,"cache_control":{"type":"ephemeral"})" : "");
      }
      body += ',' + item;
    }
    return body.append(spelling_.ends[end_]);
  }

  void forget_last_item() {
    if (!items_.empty()) items_.pop_back();
  }

  history::Plan plan_for(const std::vector<history::Message>& messages) {
    if (one_in(10)) ledger_.clear();
    history::Plan plan;
    turns.clear();
    for (const history::Message& message : messages) {
      history::TurnPtr& turn = ledger_[std::string(digest_of(message).view())];
      if (!turn) turn = new_turn(message);
      turns.push_back(turn);
      Rewrite& rewrite = plan.messages.emplace_back(Rewrite{.edits = turn->edits});
      if (turn->cut_short && !message.reasoning.empty()) rewrite.reasoning = "";
    }
    if (one_in(15)) {
      plan.messages[random_() % messages.size()] = {
          .action = one_in(2) ? Rewrite::Action::drop : Rewrite::Action::withhold};
    }
    const bool has_prompt = messages[0].role == history::Role::system &&
                            plan.messages[0].action == Rewrite::Action::keep;
    (has_prompt ? plan.messages[0].suffix : plan.preamble) = "A preamble.";
    return plan;
  }

  std::vector<history::TurnPtr> turns;

 private:
  bool one_in(unsigned chances) { return random_() % chances == 0; }

  std::string new_item() {
    const auto& items = one_in(25) ? spelling_.rare_items : spelling_.items;
    std::string item(items[random_() % items.size()]);
    for (std::size_t at = 0; (at = item.find('#')) != std::string::npos;)
      item.replace(at, 1, std::to_string(random_() % 1000));
    return item;
  }

  history::TurnPtr new_turn(const history::Message& message) {
    history::Turn turn{.text = std::string(message.text), .cut_short = one_in(2)};
    if (one_in(2)) turn.answers.id = message.call_id;
    if (!message.text.empty() && one_in(2))
      turn.edits = {{0, 0, fmt::format("<{}>", random_())}, {message.text.size(), 0, "\n</>"}};
    return std::make_shared<const history::Turn>(std::move(turn));
  }

  const Spelling& spelling_;
  std::mt19937 random_;
  std::vector<std::string> items_;
  std::size_t end_ = 0;
  std::map<std::string, history::TurnPtr> ledger_;
};

std::vector<std::string> outline_of(const Request& request) {
  std::vector<std::string> lines{to_hex(digest_of(request.tools).view())};
  for (const history::Message& message : request.messages)
    lines.push_back(fmt::format("{} {} {} {}", to_hex(digest_of(message).view()), message.text,
                                message.reasoning, message.breaks.size()));
  return lines;
}

struct Tally {
  std::size_t requests = 0;
  std::size_t shortened = 0;
};

void play(const Spelling& spelling, unsigned seed, Tally& tally) {
  const Limits limits{.turns = 25, .values = 150};
  Session session(spelling, seed);
  std::optional<Prefix> prefix;
  for (int count = 0; count < 40; ++count) {
    const std::string body = session.next_body();
    SCOPED_TRACE(body);
    if (!prefix) prefix.emplace(spelling.dialect());
    const auto whole = spelling.dialect().read(body, limits);
    auto parsed = prefix->read(body, limits);
    ASSERT_EQ(parsed ? "" : parsed.error().message, whole ? "" : whole.error().message);
    if (!whole) {
      prefix.reset();
      session.forget_last_item();
      continue;
    }
    const Request request = (*whole)->take_request();
    ASSERT_EQ(outline_of(parsed->request), outline_of(request));
    ASSERT_EQ(parsed->question->streams(), (*whole)->streams());
    const history::Plan plan = session.plan_for(request.messages);
    ASSERT_EQ(prefix->rewrite(*parsed->question, plan), (*whole)->rewrite(plan));
    ++tally.requests;
    tally.shortened += prefix->reused_bytes() > 0 ? 1 : 0;
    const auto turn_of = [&](std::size_t index) { return session.turns[index]; };
    if (!prefix->keep(std::move(parsed->request.messages), plan, turn_of)) prefix.reset();
  }
}

struct PrefixTest : ::testing::TestWithParam<const Spelling*> {};

TEST_P(PrefixTest, GivesWhatReadingAndRewritingTheWholeBodyGives) {
  Tally tally;
  for (unsigned seed = 0; seed < 25 && !HasFatalFailure(); ++seed) play(*GetParam(), seed, tally);
  EXPECT_GT(4 * tally.shortened, tally.requests);
}

INSTANTIATE_TEST_SUITE_P(EachApi, PrefixTest, ::testing::Values(&kChat, &kMessages, &kResponses));

}  // namespace
}  // namespace seamline::wire
