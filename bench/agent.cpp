#include "agent.h"

#include <fmt/core.h>

#include "base/ids.h"
#include "base/text.h"

namespace seamline::bench {
namespace {

constexpr std::size_t kMaxResponseBytes = 1'000'000;

template <typename T>
T or_throw(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace

Agent::Agent(const std::string& base_url, net::Headers headers, std::size_t number)
    : client_(or_throw(net::Client::create({.base_url = base_url}))), headers_(std::move(headers)) {
  headers_.emplace_back("Content-Type", "application/json");
  headers_.emplace_back("X-Seamline-User", fmt::format("user-{}", number));
  headers_.emplace_back("X-Seamline-Conversation", "");
}

void Agent::start_conversation(std::uint64_t seed, bool has_id, bool is_coding) {
  conversation_ = Conversation(seed, is_coding);
  headers_.back().second = has_id ? random_id("bench") : "";
}

net::Task<> Agent::talk_until(std::size_t history_bytes, bool streams, Tally& tally) {
  while (conversation_.history_bytes() < history_bytes) {
    ++tally.requests;
    tally.history_bytes += conversation_.history_bytes();
    std::string request = conversation_.request(kPromptModel, streams);
    const auto start = std::chrono::steady_clock::now();
    co_await send(std::move(request));
    if (streams && conversation_.expects_text()) {
      co_await read_first_word();
      tally.first_tokens.push_back(std::chrono::steady_clock::now() - start);
    }
    const std::string response = co_await read_rest();
    or_throw(streams ? conversation_.check_stream(response) : conversation_.check(response));
    conversation_.advance();
  }
}

net::Task<> Agent::hold_stream() {
  conversation_.expect_text();
  std::string request = conversation_.request(kStallingModel, true);
  co_await send(std::move(request));
  co_await read_first_word();
}

net::Task<> Agent::send(std::string body) {
  call_ = client_->call();
  received_.clear();
  net::Request request{"POST", "/chat/completions", headers_, std::move(body)};
  auto head = co_await call_->send(std::move(request));
  const int status = or_throw(std::move(head)).status;
  if (status == 200) co_return;
  const std::string refusal = co_await read_rest();
  throw std::runtime_error(fmt::format("status {}: {}", status, refusal));
}

net::Task<> Agent::read_first_word() {
  while (!text::contains(received_, text::trim(kFirstWord))) {
    const auto read = co_await call_->read_some();
    if (or_throw(read).empty()) throw std::runtime_error("the stream had no text: " + received_);
    received_ += *read;
  }
}

net::Task<std::string> Agent::read_rest() {
  auto rest = co_await call_->read_all(kMaxResponseBytes);
  co_return received_ + or_throw(std::move(rest));
}

}  // namespace seamline::bench
