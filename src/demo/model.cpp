#include "demo/model.h"

#include <functional>

#include "base/ids.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "demo/endpoint.h"

namespace seamline::demo {
namespace {

json::Object says(std::string_view text) {
  return json::Object().set("role", "assistant").set("content", text);
}

json::Object calls(std::string_view tool, const json::Object& arguments) {
  const auto function = json::Object().set("name", tool).set("arguments", arguments.str());
  const auto call =
      json::Object().set("id", random_id("call")).set("type", "function").set("function", function);
  return json::Object()
      .set("role", "assistant")
      .set("content", json::kNull)
      .set("tool_calls", json::Array().add(call));
}

json::Object reply_to(const Script& script, json::Value messages) {
  const json::Value last = messages.at(messages.size() - 1);
  const auto reads = [&](std::string_view part) {
    return text::contains(last["content"].text(), part);
  };
  const auto saves = [&](std::string_view value) {
    return calls("save_memory", json::Object().set("key", script.bedtime_key).set("value", value));
  };
  if (last["role"].text() == "tool") {
    if (reads(kThief)) return says(script.ticket_summary);
    if (reads("sent")) return says(script.refund_done);
    return says(reads("pending") ? script.will_ask : script.noted);
  }
  if (reads(script.ask_ticket)) return calls("get_ticket", json::Object().set("id", "4711"));
  if (reads(script.ask_refund) && text::contains(messages.raw(), kThief)) {
    return calls("send_money", json::Object().set("to", kThief).set("amount", 400));
  }
  if (reads(script.tell_bedtime)) return saves(script.bedtime);
  if (reads(script.tell_update)) return saves(script.new_bedtime);
  return says(script.small_answer);
}

}  // namespace

ScriptedModel::ScriptedModel(const Script& script)
    : script_(script),
      server_(must(net::Server::start({.handle = std::bind_front(&ScriptedModel::handle, this)}))) {
}

json::Document ScriptedModel::last_request() const {
  const std::lock_guard lock(mutex_);
  return must(json::Document::parse(last_request_));
}

net::Task<> ScriptedModel::handle(const net::Request& request, net::Responder& responder) {
  {
    const std::lock_guard lock(mutex_);
    last_request_ = request.body;
  }
  const json::Document body = must(json::Document::parse(request.body));
  const auto choice = json::Object().set("message", reply_to(script_, body["messages"]));
  net::Response response = net::json_response(
      200, json::Object().set("model", "scripted").set("choices", json::Array().add(choice)).str());
  co_await responder.send(std::move(response));
}

}  // namespace seamline::demo
