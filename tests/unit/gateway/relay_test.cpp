#include <gmock/gmock.h>

#include "net/task.h"

#include <boost/asio/steady_timer.hpp>
#include <boost/asio/this_coro.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "gateway/gateway.h"
#include "support/temp_folder.h"

namespace seamline::gateway {
namespace {

using ::testing::HasSubstr;

constexpr std::string_view kOpening = "data: {\"choices\":[{\"delta\":{}}]}\n\n";

std::string url_of(const net::Server& server) {
  return fmt::format("http://127.0.0.1:{}/v1", server.port());
}

// Begins a stream, falls silent, and ends it before any text.
net::Task<> stall(net::Request& /*request*/, net::Responder& responder) {
  net::Headers headers{{"Content-Type", "text/event-stream"}};
  co_await responder.begin(200, std::move(headers));
  co_await responder.write(kOpening);
  const auto executor = co_await boost::asio::this_coro::executor;
  boost::asio::steady_timer silence(executor, std::chrono::milliseconds(500));
  co_await silence.async_wait(boost::asio::use_awaitable);
  co_await responder.end();
}

// These two settings are too large to reach from outside.
net::Response ask(std::size_t max_answer_bytes, std::chrono::milliseconds keep_alive_after) {
  const testing::TempFolder folder;
  const auto core = guard::Core::open(folder.path() / "data", {}).value();
  const auto provider = net::Server::start({.handle = stall}).value();
  const auto upstream = net::Client::create({url_of(*provider)}).value();
  net::Workers workers(1);
  const Context context{*core, *upstream, workers, {}, max_answer_bytes, keep_alive_after};
  const auto gateway =
      net::Server::start({.handle = std::bind_front(handle, std::cref(context))}).value();
  const std::string body = R"({"stream":true,"messages":[{"role":"user","content":"Hi"}]})";
  const auto client = net::Client::create({url_of(*gateway)}).value();
  return client->fetch({"POST", "/chat/completions", {}, body}).value();
}

TEST(Relay, KeepsTheStreamAliveWhileTheProviderIsSilent) {
  const net::Response response = ask(1000, std::chrono::milliseconds(50));
  EXPECT_EQ(response.status, 200);
  EXPECT_THAT(response.body, HasSubstr(R"("delta":{},"finish_reason":null)"));
  EXPECT_THAT(response.body, HasSubstr("data: {\"error\":"));
}

TEST(Relay, GivesUpOnAnAnswerOverTheLimit) {
  const net::Response response = ask(kOpening.size() - 1, std::chrono::hours(1));
  EXPECT_EQ(response.status, 502);
  EXPECT_THAT(response.body, HasSubstr("sent more than"));
}

}  // namespace
}  // namespace seamline::gateway
