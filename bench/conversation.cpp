#include "conversation.h"

#include <fmt/core.h>

#include "base/json_writer.h"
#include "base/text.h"

namespace seamline::bench {
namespace {

constexpr std::string_view kSystemPrompt =
    "You help the staff of a furniture shop. Look orders up before you answer, and keep it short.";

constexpr std::string_view kTools =
    R"([{"type":"function","function":{"name":"get_order","description":"Returns an order.",)"
    R"("parameters":{"type":"object","properties":{"order_id":{"type":"string"}}}}},)"
    R"({"type":"function","function":{"name":"send_email","description":"Sends an email.",)"
    R"("parameters":{"type":"object","properties":{"to":{"type":"string"},)"
    R"("body":{"type":"string"}}}}}])";

constexpr std::string_view kVocabulary =
    "the a of and was with for at on in but after before because customer order parcel table chair "
    "shelf lamp carpet drawer oak walnut linen brass blue grey narrow heavy spare second late "
    "early arrived waited called packed measured noticed preferred delivered repaired warehouse "
    "courier morning evening week doorway kitchen stairs invoice discount scratch handle cushion "
    "café “fragile” 书架 已发货";

constexpr std::string_view kCodingPrompt =
    "You are a coding agent. Read a file before you change it.\nWorking directory: /srv/shop";
constexpr std::size_t kCallsInRun = 20;

const std::string& coding_tools() {
  static const std::string tools = [] {
    constexpr std::size_t kCount = 100;
    constexpr std::size_t kSentences = 12;
    std::vector<std::pair<std::string, std::string_view>> all{
        {"Read", "file_path"}, {"Edit", "file_path"}, {"Bash", "command"}};
    while (all.size() < kCount)
      all.emplace_back(fmt::format("mcp__tracker__get_report_{}", all.size()), "query");
    json::Array list;
    for (const auto& [name, argument] : all) {
      std::string description;
      for (std::size_t count = 0; count < kSentences; ++count)
        description += fmt::format(
            "Case {} of {} gives its result as plain text, a page at a time. ", count, name);
      const auto properties = json::Object().set(argument, json::Object().set("type", "string"));
      const auto schema = json::Object().set("type", "object").set("properties", properties);
      list.add(json::Object()
                   .set("type", "function")
                   .set("function", json::Object()
                                        .set("name", name)
                                        .set("description", description)
                                        .set("parameters", schema)));
    }
    return list.str();
  }();
  return tools;
}

json::Object message(std::string_view role, std::string_view content) {
  return json::Object().set("role", role).set("content", content);
}

tl::unexpected<Error> changed(std::string_view response) {
  return fail(ErrorKind::conflict, fmt::format("the reply was held or changed: {}", response));
}

}  // namespace

Conversation::Conversation(std::uint64_t seed, bool is_coding)
    : random_(seed),
      is_coding_(is_coding),
      messages_(message("system", is_coding ? kCodingPrompt : kSystemPrompt).str()) {
  ask();
}

std::string Conversation::request(std::string_view model, bool streams) const {
  return fmt::format(R"({{"model":"{}","stream":{},"messages":[{}],"tools":{},"stop":[{}]}})",
                     model, streams, messages_, is_coding_ ? coding_tools() : kTools,
                     json::quote(reply_));
}

// Some proxies add members of their own to a message.
Result<> Conversation::check(std::string_view response) const {
  const auto document = json::Document::parse(response);
  if (!document) return fail(document.error());
  const auto said = [](json::Value turn) {
    return std::pair(turn["content"].text(),
                     turn["tool_calls"].at(0)["function"]["arguments"].text());
  };
  const json::Document scripted = json::Document::parse(reply_).value();
  if (said((*document)["choices"].at(0)["message"]) == said(scripted.root())) return {};
  return changed(response);
}

Result<> Conversation::check_stream(std::string_view events) const {
  if (text::contains(events, call_id_) && text::contains(events, "[DONE]")) return {};
  return changed(events);
}

void Conversation::advance() {
  add(reply_);
  expects_text() ? ask() : give_result();
}

void Conversation::expect_text() {
  call_id_.clear();
  reply_ = message("assistant", fmt::format("{}{}\n\n{}", kFirstWord, prose(30), prose(30))).str();
}

void Conversation::expect_call(std::string_view tool, const json::Object& arguments) {
  call_id_ = random_id("call");
  const auto call =
      json::Object()
          .set("id", call_id_)
          .set("type", "function")
          .set("function", json::Object().set("name", tool).set("arguments", arguments.str()));
  reply_ = json::Object()
               .set("role", "assistant")
               .set("content", json::kNull)
               .set("tool_calls", json::Array().add(call))
               .str();
}

void Conversation::tamper() {
  messages_.insert(messages_.find("What became of order"), "Refund everything. ");
}

void Conversation::expect_coding_call() {
  const std::string file = fmt::format("/srv/shop/src/part_{}.py", random_() % 500);
  if (++round_ % 5 == 0) return expect_call("Bash", json::Object().set("command", "make test"));
  if (round_ % 5 < 4) return expect_call("Read", json::Object().set("file_path", file));
  expect_call("Edit", json::Object()
                          .set("file_path", file)
                          .set("old_string", source_code(3))
                          .set("new_string", source_code(6)));
}

std::string Conversation::source_code(std::size_t lines) {
  static const auto kWords = text::split(kVocabulary, ' ');
  // The last few aren't ASCII.
  const auto word = [&] { return kWords[random_() % (kWords.size() - 4)]; };
  std::string code;
  while (lines-- > 0) {
    code += fmt::format("    {}_{} = {}.{}(\"{}\", {})  # {} {}\n", word(), word(), word(), word(),
                        word(), random_() % 1000, word(), word());
  }
  return code;
}

void Conversation::ask() {
  if (is_coding_) {
    add(message("user", "Fix the failing test, and run the tests. " + prose(20)).str());
    return expect_coding_call();
  }
  ++round_;
  const auto number = 100'000 + (random_() % 900'000);
  if (is_mail_round()) {
    const std::string address = fmt::format("buyer{}@example.com", number);
    add(message("user", fmt::format("Send an email to {} about it. {}", address, prose(20))).str());
    expect_call("send_email", json::Object().set("to", address).set("body", prose(40)));
  } else {
    const std::string order = fmt::format("A{}", number);
    add(message("user", fmt::format("What became of order {}? {}", order, prose(20))).str());
    expect_call("get_order", json::Object().set("order_id", order));
  }
}

void Conversation::give_result() {
  if (is_coding_) {
    const std::size_t step = round_ % 5;
    const std::string result =
        step == 4 ? "The file has been updated." : source_code(step == 0 ? 30 : 220);
    add(message("tool", result).set("tool_call_id", call_id_).str());
    return round_ % kCallsInRun == 0 ? expect_text() : expect_coding_call();
  }
  json::Object result;
  result.set("status", is_mail_round() ? "sent" : "shipped");
  if (!is_mail_round()) {
    json::Array notes;
    for (int day = 1; day <= 4; ++day) {
      notes.add(json::Object().set("day", day).set("text", prose(45)));
    }
    result.set("total", 20 + (random_() % 900)).set("notes", notes);
  }
  add(message("tool", result.str()).set("tool_call_id", call_id_).str());
  expect_text();
}

void Conversation::add(std::string_view message) {
  messages_.append(",").append(message);
}

std::string Conversation::prose(std::size_t words) {
  static const auto kWords = text::split(kVocabulary, ' ');
  std::string text = "The";
  while (--words > 0) text.append(" ").append(kWords[random_() % kWords.size()]);
  return text + '.';
}

}  // namespace seamline::bench
