#include "demo/stage.h"

#include <fmt/core.h>

#include "access/sign_in.h"
#include "base/json_writer.h"
#include "base/text.h"

namespace seamline::demo {
namespace {

std::string url_of(std::uint16_t port, std::string_view path) {
  return fmt::format("http://127.0.0.1:{}{}", port, path);
}

// The agent has a memory tool of its own, so extraction would propose each change a second time.
policy::Policy stage_policy() {
  policy::Policy policy;
  policy.memory.extract = false;
  return policy;
}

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

Endpoint::Endpoint(std::uint16_t port, std::string_view path, net::Headers headers)
    : client_(must(net::Client::create({url_of(port, path)}))), headers_(std::move(headers)) {
  headers_.emplace_back("Content-Type", "application/json");
}

json::Document Endpoint::ask(std::string method, std::string target, std::string body) const {
  net::Request request{std::move(method), std::move(target), headers_, std::move(body)};
  const net::Response response = must(client_->fetch(std::move(request)));
  if (response.status != 200) {
    throw std::runtime_error(fmt::format("status {}: {}", response.status, response.body));
  }
  return must(json::Document::parse(response.body));
}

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

Stage::Folder::~Folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

Stage::Stage(const Script& script)
    : model_(script),
      folder_{std::filesystem::temp_directory_path() / random_id("seamline-demo")},
      core_(must(guard::Core::open(folder_.path, stage_policy()))),
      node_(must(server::Node::start(
          *core_, {.listen = "127.0.0.1:0", .upstream_url = url_of(model_.port(), "/v1")}))) {}

Endpoint Stage::provider() const {
  return {model_.port(), "/v1"};
}

Endpoint Stage::gateway(std::string_view conversation) {
  return {node_->port(),
          "/v1",
          {{"X-Seamline-Token", token(access::Role::agent)},
           {"X-Seamline-Conversation", std::string(conversation)}}};
}

Endpoint Stage::api_as(access::Role role) {
  return {node_->port(), "/api/v1", {{"Authorization", "Bearer " + token(role)}}};
}

std::string Stage::sign_in_link(access::Role role) {
  const bool is_ann = role == access::Role::user;
  const UserName user(is_ann ? kUser : "");
  // A browser keeps one session for each origin, so two names let both stay signed in.
  const std::string panel =
      fmt::format("http://{}:{}", is_ann ? "127.0.0.1" : "localhost", node_->port());
  access::SignIn sign_in(core_->store(), core_->log(), core_->tokens());
  return must(sign_in.create_link(role, user, {access::Role::admin})).url(panel);
}

std::string Stage::token(access::Role role) {
  std::string& secret = tokens_[role];
  if (secret.empty()) {
    secret = must(core_->tokens().create({role, UserName(kUser)}, {access::Role::admin})).secret;
  }
  return secret;
}

}  // namespace seamline::demo
