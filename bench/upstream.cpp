// A Chat Completions provider that answers at once with the message in the request's `stop`, a
// field that every proxy passes on. It prints its URL, and serves until its standard input ends.

#include <fmt/core.h>

#include <cstdio>

#include "base/json.h"
#include "base/json_writer.h"
#include "conversation.h"
#include "net/server.h"

#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/this_coro.hpp>
#include <boost/asio/use_awaitable.hpp>

namespace seamline::bench {
namespace {

std::string_view finish_reason_of(json::Value reply) {
  return reply["tool_calls"].exists() ? "tool_calls" : "stop";
}

json::Object envelope(std::string_view id, std::string_view kind, json::Object choice) {
  return json::Object()
      .set("id", id)
      .set("object", kind)
      .set("created", 1)
      .set("model", "scripted")
      .set("choices", json::Array().add(choice.set("index", 0)));
}

std::string completion_of(json::Value reply) {
  const auto choice = json::Object()
                          .set("message", json::Raw{reply.raw()})
                          .set("finish_reason", finish_reason_of(reply));
  const json::Raw usage{R"({"prompt_tokens":1,"completion_tokens":1,"total_tokens":2})"};
  return envelope(random_id("chatcmpl"), "chat.completion", choice).set("usage", usage).str();
}

// The first event has a text's first word, or a whole call.
std::vector<std::string> events_of(json::Value reply) {
  const std::string id = random_id("chatcmpl");
  std::vector<std::string> events;
  const auto add = [&](const json::Object& delta, std::string_view finish_reason = {}) {
    const auto choice =
        json::Object().set("delta", delta).set_or_null("finish_reason", finish_reason);
    events.push_back(
        fmt::format("data: {}\n\n", envelope(id, "chat.completion.chunk", choice).str()));
  };
  auto first = json::Object().set("role", "assistant");
  if (const json::Value call = reply["tool_calls"].at(0); call.exists()) {
    const std::string numbered = fmt::format(R"([{{"index":0,{}])", call.raw().substr(1));
    add(first.set("tool_calls", json::Raw{numbered}));
  } else {
    add(first.set("content", kFirstWord));
    add(json::Object().set("content", reply["content"].text().substr(kFirstWord.size())));
  }
  add({}, finish_reason_of(reply));
  events.emplace_back("data: [DONE]\n\n");
  return events;
}

net::Task<> wait_for_hangup(net::Responder& responder) {
  namespace asio = boost::asio;
  const auto executor = co_await asio::this_coro::executor;
  const auto timer = std::make_shared<asio::steady_timer>(executor, std::chrono::minutes(10));
  responder.on_hangup([timer] { timer->expires_after({}); });
  boost::system::error_code cancelled;
  auto token = asio::redirect_error(asio::use_awaitable, cancelled);
  co_await timer->async_wait(token);
}

net::Task<> answer(net::Request& request, net::Responder& responder) {
  const json::Document body = json::Document::parse(request.body).value();
  const json::Document reply = json::Document::parse(body["stop"].at(0).text()).value();
  if (!body["stream"].is_true()) {
    net::Response response = net::json_response(200, completion_of(reply.root()));
    co_await responder.send(std::move(response));
    co_return;
  }
  net::Headers headers{{"Content-Type", "text/event-stream"}};
  co_await responder.begin(200, std::move(headers));
  const std::vector<std::string> events = events_of(reply.root());
  for (const std::string& event : events) {
    co_await responder.write(event);
    if (body["model"].text() == kStallingModel) co_return co_await wait_for_hangup(responder);
  }
  co_await responder.end();
}

}  // namespace
}  // namespace seamline::bench

int main() {
  const auto server = seamline::net::Server::start({.handle = seamline::bench::answer});
  if (!server) {
    fmt::print(stderr, "{}\n", server.error().message);
    return 1;
  }
  fmt::print("http://127.0.0.1:{}\n", (*server)->port());
  std::fflush(stdout);
  while (std::getchar() != EOF) {
  }
}
