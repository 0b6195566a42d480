#include "net/server.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <atomic>
#include <latch>
#include <set>

#include "net/workers.h"
#include "unit/net/loopback.h"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>

namespace seamline::net {
namespace {

using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

constexpr std::string_view kGet = "GET /a HTTP/1.1\r\nHost: h\r\n\r\n";
constexpr std::string_view kLastGet = "GET /z?q HTTP/1.1\r\nHost: h\r\nConnection: close\r\n\r\n";

Task<> echo(Request& request, Responder& responder) {
  Response response{200, {}, fmt::format("<{}|{}>", request.target, request.body)};
  co_await responder.send(std::move(response));
}

Task<> stream_and_stop_short(Request& request, Responder& responder) {
  co_await responder.begin(200, {});
  co_await responder.write("one");
  co_await responder.write("");
  co_await responder.write("two");
  if (request.target != "/a") co_await responder.end();
}

std::string answer_to(std::string_view bytes, decltype(ServerOptions::handle) handle = echo,
                      ServerOptions options = {}) {
  const auto server = serve(std::move(handle), std::move(options));
  Peer peer = Peer::connect_to(server->port());
  EXPECT_TRUE(peer.send(bytes));
  return peer.read_to_end();
}

// A server whose handler waits, as if for a provider, until it is told of a hang-up or released.
class WaitingServer : public ::testing::Test {
 protected:
  Task<> handle(Request& request, Responder& responder) {
    if (request.target == "/a") {
      responder.on_hangup([this] {
        ++hangups_;
        released_.count_down();
      });
      waiting_.count_down();
      const std::function<void()> wait = [this] { released_.wait(); };
      co_await workers_.run(wait);
    }
    co_await echo(request, responder);
  }

  void SetUp() override {
    peer_.send(kGet);
    waiting_.wait();
  }

  std::latch waiting_{1};
  std::latch released_{1};
  std::atomic<int> hangups_ = 0;
  Workers workers_{1};
  std::unique_ptr<Server> server_ = serve(std::bind_front(&WaitingServer::handle, this));
  Peer peer_ = Peer::connect_to(server_->port());
};

TEST_F(WaitingServer, NoticesAHangUp) {
  peer_.close();
  released_.wait();
  server_.reset();
  EXPECT_EQ(hangups_, 1);
}

TEST_F(WaitingServer, NoticesAHangUpBehindAnotherRequest) {
  peer_.send("GET /b");
  peer_.close();
  released_.wait();
  EXPECT_EQ(hangups_, 1);
}

TEST_F(WaitingServer, KeepsARequestThatArrivesMeanwhile) {
  peer_.send(kLastGet);
  std::this_thread::sleep_for(20ms);
  released_.count_down();
  EXPECT_THAT(peer_.read_to_end(), AllOf(HasSubstr("</a|>"), EndsWith("</z?q|>")));
  EXPECT_EQ(hangups_, 0);
}

TEST_F(WaitingServer, StoppingCountsAsAHangUp) {
  server_.reset();
  EXPECT_EQ(hangups_, 1);
  EXPECT_EQ(peer_.read_to_end(), "");
}

TEST(Server, AnswersPipelinedRequestsInOrder) {
  EXPECT_EQ(answer_to(fmt::format("{}{}", kGet, kLastGet)),
            "HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\n</a|>"
            "HTTP/1.1 200 OK\r\nContent-Length: 7\r\nConnection: close\r\n\r\n</z?q|>");
}

TEST(Server, ReadsAChunkedBody) {
  EXPECT_THAT(answer_to("POST / HTTP/1.1\r\nHost: h\r\nConnection: close\r\n"
                        "Transfer-Encoding: chunked\r\n\r\n1\r\na\r\n2\r\nbc\r\n0\r\n\r\n"),
              EndsWith("</|abc>"));
}

TEST(Server, SendsNoBodyForHead) {
  EXPECT_THAT(answer_to("HEAD /a HTTP/1.0\r\n\r\n"),
              AllOf(HasSubstr("Content-Length: 5"), EndsWith("\r\n\r\n")));
}

TEST(Server, InvitesABodyThatWaitsForContinue) {
  const auto server = serve(echo);
  Peer peer = Peer::connect_to(server->port());
  peer.send("POST / HTTP/1.1\r\nHost: h\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n");
  EXPECT_EQ(peer.read_head(), "HTTP/1.1 100 Continue\r\n\r\n");
  peer.send("hi");
  EXPECT_THAT(peer.read_until(">"), EndsWith("</|hi>"));
}

TEST(Server, RefusesALargeBodyBeforeItIsSent) {
  EXPECT_THAT(answer_to("POST /p?q HTTP/1.1\r\nHost: h\r\nExpect: 100-continue\r\n"
                        "Content-Length: 11\r\n\r\n",
                        echo, {.max_body_bytes = 10}),
              AllOf(StartsWith("HTTP/1.1 413"), HasSubstr("refused /p: "), HasSubstr("10 bytes")));
}

TEST(Server, AClientThatSendsItsWholeBodyFirstStillReadsTheRefusal) {
  std::string body;
  body.resize(30'000'000, 'x');
  const auto request =
      fmt::format("POST / HTTP/1.1\r\nHost: h\r\nContent-Length: {}\r\n\r\n{}", body.size(), body);
  EXPECT_THAT(answer_to(request, echo, {.max_body_bytes = 10}), StartsWith("HTTP/1.1 413"));
}

TEST(Server, TheLimitHoldsForChunkedBodies) {
  EXPECT_THAT(answer_to("POST / HTTP/1.1\r\nHost: h\r\nTransfer-Encoding: chunked\r\n\r\n"
                        "2\r\nab\r\n2\r\ncd\r\n",
                        echo, {.max_body_bytes = 3}),
              StartsWith("HTTP/1.1 413"));
}

TEST(Server, RefusesMalformedRequests) {
  for (const auto* request : {"\x16\x03\x01 hello\r\n\r\n", "GET / HTTP/1.1\r\n\r\n",
                              "GET / HTTP/1.1\r\nHost: a\r\nHost: b\r\n\r\n"}) {
    EXPECT_THAT(answer_to(request), AllOf(StartsWith("HTTP/1.1 400"), HasSubstr("refused")));
  }
}

TEST(Server, AHandlerThatThrowsOrSaysNothingGets500) {
  const auto throws = [](Request&, Responder&) -> Task<> { throw std::runtime_error("disk"); };
  const auto silent = [](Request&, Responder&) -> Task<> { co_return; };
  EXPECT_THAT(answer_to(kLastGet, throws), AllOf(HasSubstr(" 500 "), EndsWith("refused /z: disk")));
  EXPECT_THAT(answer_to(kLastGet, silent), StartsWith("HTTP/1.1 500"));
}

TEST(Server, StreamsInChunks) {
  EXPECT_THAT(answer_to(kLastGet, stream_and_stop_short),
              EndsWith("\r\n\r\n3\r\none\r\n3\r\ntwo\r\n0\r\n\r\n"));
}

TEST(Server, CutsOffAStreamThatIsLeftOpen) {
  EXPECT_THAT(answer_to(kGet, stream_and_stop_short), EndsWith("two\r\n"));
}

TEST(Server, StreamsWithoutChunksToHttp10) {
  EXPECT_THAT(answer_to("GET / HTTP/1.0\r\n\r\n", stream_and_stop_short),
              AllOf(Not(HasSubstr("chunked")), EndsWith("\r\n\r\nonetwo")));
}

TEST(Server, ClosesIdleAndStalledConnections) {
  EXPECT_THAT(answer_to(kGet, echo, {.idle_timeout = 300ms}), EndsWith("</a|>"));
  EXPECT_EQ(answer_to("GET / HT", echo, {.client_timeout = 20ms}), "");
}

TEST(Server, AHandlerMayTakeLongerThanTheTimeouts) {
  Workers workers(1);
  const std::function<void()> pause = [] { std::this_thread::sleep_for(400ms); };
  const auto slow = [&](Request& request, Responder& responder) -> Task<> {
    co_await workers.run(pause);
    co_await echo(request, responder);
  };
  EXPECT_THAT(answer_to(kLastGet, slow, {.idle_timeout = 300ms, .client_timeout = 300ms}),
              StartsWith("HTTP/1.1 200"));
}

TEST(Server, SpreadsConnectionsOverItsThreadsAndKnowsLoopback) {
  std::set<std::thread::id> threads;
  const auto note_thread = [&](Request& request, Responder& responder) {
    EXPECT_TRUE(request.from_loopback);
    threads.insert(std::this_thread::get_id());
    return echo(request, responder);
  };
  const auto server = serve(note_thread, {.threads = 3});
  for (int i = 0; i < 6; ++i) EXPECT_TRUE(client_of(server->port())->fetch(get()));
  EXPECT_EQ(threads.size(), 3);
}

TEST(Server, NamesAnAddressInUseAndTakesItAsSoonAsItIsFree) {
  auto first = serve(echo);
  const std::string address = fmt::format("127.0.0.1:{}", first->port());
  const auto second = Server::start({.listen = address});
  ASSERT_FALSE(second);
  EXPECT_THAT(second.error().message, HasSubstr(address));
  EXPECT_TRUE(client_of(first->port())->fetch(get()));
  first.reset();
  EXPECT_TRUE(Server::start({.listen = address}));
}

TEST(Workers, RunElsewhereAndResumeAtHome) {
  Workers workers(1);
  const auto home = std::this_thread::get_id();
  auto worker = home;
  const std::function<void()> work = [&] { worker = std::this_thread::get_id(); };
  run([&]() -> Task<> {
    co_await workers.run(work);
    EXPECT_EQ(std::this_thread::get_id(), home);
  });
  EXPECT_NE(worker, home);
}

TEST(Workers, LeaveSomeToOthersWhileOneCallersWorkIsStuck) {
  Workers workers(3);
  std::latch other_has_run(1);
  std::atomic<int> finished = 0;
  boost::asio::io_context loop;
  for (int count = 0; count < 5; ++count) {
    const std::function<void()> stuck = [&] {
      other_has_run.wait();
      ++finished;
    };
    boost::asio::co_spawn(loop, workers.run_for("eve", stuck), boost::asio::detached);
  }
  boost::asio::co_spawn(loop, workers.run_for("ann", [&] { other_has_run.count_down(); }),
                        boost::asio::detached);
  loop.run();
  EXPECT_EQ(finished, 5);
}

TEST(Workers, PassOnWhatTheWorkThrows) {
  Workers workers(1);
  EXPECT_THROW(run([&] { return workers.run([] { throw std::range_error(""); }); }),
               std::range_error);
}

}  // namespace
}  // namespace seamline::net
