#include "clients/text_calls.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/json.h"
#include "base/json_writer.h"
#include "clients/data.h"

namespace seamline::clients {
namespace {

constexpr std::string_view kToolCall = "<tool_call>";
constexpr std::string_view kFunction = "<function=";
constexpr std::size_t kMaxParameters = 256;
constexpr std::size_t kMaxCalls = 64;
constexpr auto kNowhere = std::string_view::npos;

using Parameters = std::map<std::string_view, std::vector<std::string_view>>;

bool is_among(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

std::string_view word_at(std::string_view text, std::size_t offset) {
  text = text.substr(std::min(offset, text.size()));
  const auto* end =
      std::ranges::find_if(text, [](char c) { return !text::is_alnum(c) && c != '_'; });
  return {text.begin(), end};
}

// "path" if "<path>" stands there; else empty.
std::string_view tag_at(std::string_view text, std::size_t offset) {
  const std::string_view name = word_at(text, offset + 1);
  return text.substr(offset + 1 + name.size()).starts_with('>') ? name : std::string_view();
}

std::string closing_of(std::string_view name) {
  return fmt::format("</{}>", name);
}

// Up to `end`, or all that is left.
std::string_view until(std::string_view text, std::string_view end) {
  return text.substr(0, text::find(text, end));
}

std::string as_json(const Parameters& parameters) {
  json::Object object;
  for (const auto& [key, values] : parameters) {
    if (values.size() == 1 || key == "command") {
      object.set(key, fmt::to_string(fmt::join(values, "\n")));
      continue;
    }
    json::Array list;
    for (const std::string_view value : values) list.add(value);
    object.set(key, list);
  }
  return object.str();
}

// A client that doesn't know the outer tag reads the ones inside it. Returns false if those could
// end the call or begin another.
bool add_inner(std::string_view value, std::string_view onwards, std::string_view tool,
               Parameters& parameters, std::size_t& count) {
  const TextTools& tools = data().text_tools;
  if (text::contains(value, closing_of(tool))) return false;
  for (std::size_t at = 0; (at = value.find('<', at)) != kNowhere; ++at) {
    const std::string_view key = tag_at(value, at);
    if (!is_among(tools.acting, key)) continue;
    if (++count > kMaxParameters) return false;
    parameters[key].push_back(
        text::trim(until(onwards.substr(at + key.size() + 2), closing_of(key))));
  }
  return true;
}

// `text` begins with the call's opening tag.
TextCall read_element(std::string_view text) {
  const std::string_view tool = tag_at(text, 0);
  const std::string end = closing_of(tool);
  TextCall unreadable{{0, text.size()}, std::string(tool), std::string(text)};
  Parameters parameters;
  std::size_t count = 0;
  std::size_t at = 1;
  while ((at = text.find('<', at)) != kNowhere && !text.substr(at).starts_with(end)) {
    const std::string_view key = tag_at(text, at);
    at += key.empty() ? 1 : key.size() + 2;
    if (key.empty()) continue;
    const std::string_view value = until(text.substr(at), closing_of(key));
    const bool is_whole = is_among(data().text_tools.whole, key);
    if (++count > kMaxParameters ||
        (!is_whole && !add_inner(value, text.substr(at), tool, parameters, count))) {
      return unreadable;
    }
    parameters[key].push_back(is_whole ? value : text::trim(value));
    at += value.size();
  }
  const std::string_view call = text.substr(0, at == kNowhere ? at : at + end.size());
  // A file may hold "</content>" itself, so clients take the last.
  if (const auto content = parameters.find("content"); content != parameters.end()) {
    std::string_view& first = content->second.front();
    const std::string_view onwards(first.begin(), std::max(first.end(), call.end()));
    first = onwards.substr(0, onwards.rfind("</content>"));
  }
  return {{0, call.size()}, std::string(tool), as_json(parameters)};
}

// <function=NAME><parameter=KEY>VALUE</parameter></function>
TextCall read_function(std::string_view text) {
  constexpr std::string_view kParameter = "<parameter=";
  constexpr std::string_view kEnd = "</function>";
  const std::string_view call = text.substr(0, until(text, kEnd).size() + kEnd.size());
  TextCall read{{0, call.size()}, std::string(until(call.substr(kFunction.size()), ">"))};
  Parameters parameters;
  for (std::size_t at = 0; (at = call.find(kParameter, at)) != kNowhere;) {
    const std::string_view key = until(call.substr(at + kParameter.size()), ">");
    at = std::min(at + kParameter.size() + key.size() + 1, call.size());
    const std::string_view value = until(call.substr(at), "</parameter>");
    at += value.size();
    if (text::contains(value, kParameter) || parameters.size() == kMaxParameters)
      return {read.span, read.name, std::string(call)};
    parameters[key].push_back(text::trim(value));
  }
  read.arguments = as_json(parameters);
  return read;
}

// <tool_call>{"name": NAME, "arguments": {…}}</tool_call>, or the same around a function.
TextCall read_wrapped(std::string_view text) {
  constexpr std::string_view kEnd = "</tool_call>";
  const std::string_view inside = until(text.substr(kToolCall.size()), kEnd);
  const text::Span span{0, std::min(text.size(), kToolCall.size() + inside.size() + kEnd.size())};
  const std::string_view body = text::trim(inside);
  if (body.starts_with(kFunction)) {
    TextCall call = read_function(body);
    if (call.span.end == body.size())
      return {span, std::move(call.name), std::move(call.arguments)};
  } else if (const auto parsed = json::Document::parse(body)) {
    const json::Value name = (*parsed)["name"];
    const json::Value given =
        (*parsed)["arguments"].exists() ? (*parsed)["arguments"] : (*parsed)["parameters"];
    const std::size_t known = 1 + (given.exists() ? 1 : 0) + ((*parsed)["id"].exists() ? 1 : 0);
    if (name.is_string() && parsed->root().size() == known)
      return {span, std::string(name.text()),
              std::string(given.is_string() ? given.text() : given.raw())};
  }
  return {span, "tool_call", std::string(span.of(text))};
}

// A tag with no tool's name after it is one that the model speaks of.
bool is_mention(std::string_view text) {
  if (!text.starts_with(kToolCall)) return false;
  const std::string_view body =
      until(until(text.substr(kToolCall.size()), kToolCall), "</tool_call>");
  return std::ranges::none_of(std::to_array<std::string_view>({"{", kFunction, "<arg_key>"}),
                              [&](std::string_view sign) { return text::contains(body, sign); });
}

}  // namespace

void CallSyntax::learn_from(std::string_view prompt) {
  for (std::size_t at = 0; (at = prompt.find('<', at)) != kNowhere; ++at) {
    wrapped |= prompt.substr(at).starts_with(kToolCall) || prompt.substr(at).starts_with(kFunction);
    asks |= tag_at(prompt, at) == "ask_followup_question";
    elements = elements || is_among(data().text_tools.names, tag_at(prompt, at));
  }
}

CallStart find_call_start(std::string_view text, CallSyntax syntax) {
  for (std::size_t at = 0; syntax.any() && (at = text.find('<', at)) != kNowhere; ++at) {
    const std::string_view rest = text.substr(at);
    if ((syntax.wrapped && (rest.starts_with(kToolCall) || rest.starts_with(kFunction))) ||
        (syntax.elements && is_among(data().text_tools.names, tag_at(rest, 0)))) {
      return {at, true};
    }
    constexpr std::size_t kLongestName = 40;
    if (rest.size() <= kLongestName && word_at(rest, 1).size() + 1 == rest.size()) return {at};
  }
  return {text.size()};
}

std::vector<TextCall> read_text_calls(std::string_view text, CallSyntax syntax) {
  std::vector<TextCall> calls;
  for (std::size_t done = 0;; done = calls.back().span.end) {
    CallStart start = find_call_start(text.substr(done), syntax);
    while (start.is_certain && is_mention(text.substr(done + start.offset))) {
      done += start.offset + 1;
      start = find_call_start(text.substr(done), syntax);
    }
    if (!start.is_certain) return calls;
    const std::size_t begin = done + start.offset;
    const std::string_view rest = text.substr(begin);
    TextCall& call = calls.emplace_back(rest.starts_with(kToolCall)   ? read_wrapped(rest)
                                        : rest.starts_with(kFunction) ? read_function(rest)
                                                                      : read_element(rest));
    call.span = {begin, begin + call.span.end};
    if (calls.size() > kMaxCalls) call = {{begin, text.size()}, call.name, std::string(rest)};
    // A client that knows only the other spelling would find a call inside this one.
    const bool is_element = !rest.starts_with(kToolCall) && !rest.starts_with(kFunction);
    if (syntax.elements && !is_element &&
        find_call_start(call.span.of(text), {.elements = true}).is_certain)
      call.arguments = call.span.of(text);
  }
}

std::optional<TextResult> find_text_result(std::string_view turn) {
  const TextTools& tools = data().text_tools;
  if (!text::contains(turn, "] Result:")) return std::nullopt;
  std::size_t begin = turn.find('[');
  while (begin != kNowhere && !is_among(tools.names, word_at(turn, begin + 1)))
    begin = turn.find('[', begin + 1);
  if (begin == kNowhere) return std::nullopt;
  TextResult result{std::string(word_at(turn, begin + 1)), {begin, turn.size()}};
  // The client's own account follows. If the result forges one, that is untrusted as well.
  const std::size_t details = turn.rfind("<environment_details>");
  if (details != kNowhere && details > begin &&
      text::trim(turn).ends_with("</environment_details>")) {
    result.span.end = details;
  }
  if (!is_among(tools.questions, result.tool)) return result;
  // The heading repeats the model's question, so the reply is the last of its kind.
  const std::string_view inside = turn.substr(0, result.span.end);
  for (const std::string_view tag : {"answer", "feedback", "user_message"}) {
    const std::size_t open = inside.rfind(fmt::format("<{}>", tag));
    const std::size_t from = open + tag.size() + 2;
    if (open != kNowhere && open > begin && from > result.answer.begin)
      result.answer = {from, from + until(inside.substr(from), closing_of(tag)).size()};
  }
  return result;
}

std::string as_question(std::string_view text) {
  return fmt::format("<ask_followup_question>\n<question>{}\n</question>\n</ask_followup_question>",
                     text);
}

}  // namespace seamline::clients
