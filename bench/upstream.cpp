// A Chat Completions provider that answers with the message in the request's `scripted_reply`.
// It prints its URL, and serves until its standard input ends.

#include <fmt/core.h>

#include <cstdio>

#include "base/json.h"
#include "base/json_writer.h"
#include "net/server.h"

namespace seamline::bench {
namespace {

net::Response completion_for(std::string_view body) {
  const auto request = json::Document::parse(body);
  const json::Value reply = request ? (*request)["scripted_reply"] : json::Value();
  if (!reply.is_object()) return net::json_response(400, R"({"error":"no scripted_reply"})");
  const auto choice =
      json::Object()
          .set("index", 0)
          .set("message", json::Raw{reply.raw()})
          .set("finish_reason", reply["tool_calls"].exists() ? "tool_calls" : "stop");
  return net::json_response(200, json::Object()
                                     .set("id", random_id("chatcmpl"))
                                     .set("object", "chat.completion")
                                     .set("created", 1)
                                     .set("model", "scripted")
                                     .set("choices", json::Array().add(choice))
                                     .str());
}

net::Task<> answer(net::Request& request, net::Responder& responder) {
  net::Response response = completion_for(request.body);
  co_await responder.send(std::move(response));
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
