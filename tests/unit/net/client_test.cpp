#include "net/client.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <boost/asio/steady_timer.hpp>
#include <boost/asio/this_coro.hpp>
#include <latch>

#include "unit/net/loopback.h"

namespace seamline::net {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;

constexpr const char* kOk = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok";
constexpr const char* kOpenStream =
    "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n3\r\none\r\n";

// The body, or else the error's message.
std::string outcome(const Result<Response>& response) {
  return response ? response->body : response.error().message;
}

std::string outcome_of(std::string answer) {
  const ScriptedServer server({answers(std::move(answer))});
  return outcome(client_of(server.port())->fetch(get()));
}

void answer_twice(Peer& peer) {
  answers(kOk)(peer);
  answers(kOk)(peer);
}

void stream_until_closed(Peer& peer) {
  answers(kOpenStream)(peer);
  peer.read_to_end();
}

TEST(Client, SendsTheRequestUnderTheBasePath) {
  std::string seen;
  const ScriptedServer server({[&](Peer& peer) {
    seen = peer.read_until("body");
    peer.send(kOk);
  }});
  const auto client = client_of(server.port(), {.base_url = "http://127.0.0.1:{}/v1/"});
  EXPECT_EQ(outcome(client->fetch({"POST", "/chat?a", {{"Host", "x"}, {"K", "v"}}, "body"})), "ok");
  EXPECT_EQ(seen, fmt::format("POST /v1/chat?a HTTP/1.1\r\nHost: 127.0.0.1:{}\r\nContent-Length: "
                              "4\r\nAccept-Encoding: identity\r\nK: v\r\n\r\nbody",
                              server.port()));
}

TEST(Client, CarriesALargeBodyBothWays) {
  const auto server = serve([](Request& request, Responder& responder) -> Task<> {
    Response response{200, {}, std::move(request.body)};
    co_await responder.send(std::move(response));
  });
  std::string body;
  for (int i = 0; i < 500'000; ++i) body += std::to_string(i);
  EXPECT_TRUE(outcome(client_of(server->port())->fetch({"POST", "/", {}, body})) == body);
}

TEST(Client, ReusesAConnection) {
  const ScriptedServer server({answer_twice});
  const auto client = client_of(server.port(), {.silence_timeout = 10s});
  EXPECT_EQ(outcome(client->fetch(get())), "ok");
  EXPECT_EQ(outcome(client->fetch(get())), "ok");
}

TEST(Client, ReplacesAConnectionThatClosedWhileIdle) {
  std::latch closed(1);
  const auto answer_and_close = [&](Peer& peer) {
    answers(kOk)(peer);
    peer.close();
    closed.count_down();
  };
  const ScriptedServer server({answer_and_close, answers(kOk)});
  const auto client = client_of(server.port());
  EXPECT_EQ(outcome(client->fetch(get())), "ok");
  closed.wait();
  EXPECT_EQ(outcome(client->fetch(get())), "ok");
}

TEST(Client, NeverSendsARequestTwice) {
  const auto drop_the_second = [](Peer& peer) {
    answers(kOk)(peer);
    peer.read_head();
  };
  const ScriptedServer server({drop_the_second, answers(kOk)});
  const auto client = client_of(server.port());
  EXPECT_EQ(outcome(client->fetch(get())), "ok");
  EXPECT_THAT(outcome(client->fetch(get())), HasSubstr("closed the connection unanswered"));
}

TEST(Client, SkipsInterimResponses) {
  EXPECT_EQ(outcome_of(fmt::format("HTTP/1.1 103 Early Hints\r\n\r\n{}", kOk)), "ok");
}

TEST(Client, ReadsABodyThatEndsWithItsConnection) {
  EXPECT_EQ(outcome_of("HTTP/1.0 200 OK\r\n\r\nall of it"), "all of it");
}

TEST(Client, ACutOffBodyIsAFailure) {
  EXPECT_THAT(outcome_of("HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nok"), HasSubstr("cut"));
  EXPECT_THAT(outcome_of(kOpenStream), HasSubstr("cut"));
}

TEST(Client, AnAnswerThatIsNotHttpIsAFailure) {
  EXPECT_THAT(outcome_of("SSH-2.0-OpenSSH\r\n\r\n"), HasSubstr("isn't valid HTTP"));
}

TEST(Client, ReadsARefusalThatComesBeforeItsBodyWasSent) {
  const ScriptedServer server({answers("HTTP/1.1 413 Big\r\nContent-Length: 3\r\n\r\nbig")});
  const Request request{"POST", "/", {}, std::string(std::size_t{32} << 20U, 'x')};
  EXPECT_EQ(outcome(client_of(server.port())->fetch(request)), "big");
}

TEST(Client, NamesAServerThatIsDown) {
  const std::uint16_t port = ScriptedServer({}).port();
  EXPECT_THAT(outcome(client_of(port)->fetch(get())),
              HasSubstr(fmt::format("127.0.0.1:{} can't be reached", port)));
}

TEST(Client, SilenceIsATimeout) {
  const ScriptedServer server({stream_until_closed});
  const auto response = client_of(server.port(), {.silence_timeout = 30ms})->fetch(get());
  ASSERT_FALSE(response);
  EXPECT_EQ(response.error().kind, ErrorKind::upstream_timeout);
}

TEST(Client, AStopFailsAFetchThatWaits) {
  std::stop_source stop;
  const ScriptedServer server({[&](Peer& peer) {
    peer.read_head();
    stop.request_stop();
    peer.read_to_end();
  }});
  const auto response = client_of(server.port())->fetch(get(), stop.get_token());
  EXPECT_THAT(response.error().message, HasSubstr("was left"));
}

TEST(Client, AHandshakeThatStallsIsATimeout) {
  const ScriptedServer server({&Peer::read_to_end});
  const auto client =
      client_of(server.port(), {.base_url = "https://127.0.0.1:{}", .connect_timeout = 30ms});
  EXPECT_THAT(outcome(client->fetch(get())), HasSubstr("took no connection for 0.03 s"));
}

// Starts a call to a server that plays `script`, and hands it over once its head has come.
void with_call(const ScriptedServer::Script& script, const std::function<Task<>(Call&)>& use) {
  const ScriptedServer server({script});
  const auto client = client_of(server.port());
  const Request request = get();
  run([&]() -> Task<> {
    const auto call = client->call();
    const auto response = co_await call->send(request);
    EXPECT_EQ(response.value().status, 200);
    co_await use(*call);
  });
}

Task<std::string> next_piece(Call& call) {
  const auto piece = co_await call.read_some();
  co_return piece ? std::string(*piece) : "failed";
}

TEST(Call, HandsOutEachPieceAsItArrives) {
  std::latch has_first(1);
  const auto script = [&](Peer& peer) {
    answers(kOpenStream)(peer);
    has_first.wait();
    peer.send("3\r\ntwo\r\n0\r\n\r\n");
  };
  std::vector<std::string> pieces;
  with_call(script, [&](Call& call) -> Task<> {
    pieces.push_back(co_await next_piece(call));
    has_first.count_down();
    for (int i = 0; i < 2; ++i) pieces.push_back(co_await next_piece(call));
  });
  EXPECT_THAT(pieces, ::testing::ElementsAre("one", "two", ""));
}

TEST(Call, CancellingFailsAWaitingReadAndLaterOnes) {
  std::vector<std::string> pieces;
  with_call(stream_until_closed, [&](Call& call) -> Task<> {
    pieces.push_back(co_await next_piece(call));
    const auto executor = co_await boost::asio::this_coro::executor;
    boost::asio::steady_timer timer(executor, 10ms);
    timer.async_wait([&](auto /*status*/) { call.cancel(); });
    for (int i = 0; i < 2; ++i) pieces.push_back(co_await next_piece(call));
  });
  EXPECT_THAT(pieces, ::testing::ElementsAre("one", "failed", "failed"));
}

TEST(Call, StopsReadingPastTheLimit) {
  Result<std::string> body;
  with_call(stream_until_closed, [&](Call& call) -> Task<> { body = co_await call.read_all(2); });
  ASSERT_FALSE(body);
  EXPECT_THAT(body.error().message, HasSubstr("more than 2 bytes"));
}

std::string outcome_over_tls(const std::string& alt_name, const std::string& host, bool trusted) {
  const Certificate certificate(alt_name);
  const auto say_name = [](Peer& peer) {
    const std::string name = "SNI " + peer.server_name();
    answers(fmt::format("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{}", name.size(), name))(
        peer);
  };
  const ScriptedServer server({say_name}, &certificate);
  const ClientOptions options{"https://" + host + ":{}", trusted ? certificate.file() : ""};
  return outcome(client_of(server.port(), options)->fetch(get()));
}

TEST(Tls, NamesTheHostButNotAnAddress) {
  EXPECT_EQ(outcome_over_tls("DNS:localhost", "localhost", true), "SNI localhost");
  EXPECT_EQ(outcome_over_tls("IP:127.0.0.1", "127.0.0.1", true), "SNI ");
}

TEST(Tls, RefusesAnUnknownIssuer) {
  EXPECT_THAT(outcome_over_tls("DNS:localhost", "localhost", false), HasSubstr("self-signed"));
}

TEST(Tls, RefusesACertificateForAnotherHost) {
  EXPECT_THAT(outcome_over_tls("DNS:other.example", "localhost", true), HasSubstr("mismatch"));
  EXPECT_THAT(outcome_over_tls("DNS:localhost", "127.0.0.1", true), HasSubstr("mismatch"));
}

TEST(Tls, ReusesAConnection) {
  const Certificate certificate("IP:127.0.0.1");
  const ScriptedServer server({answer_twice}, &certificate);
  const auto client = client_of(server.port(), {"https://127.0.0.1:{}", certificate.file()});
  EXPECT_EQ(outcome(client->fetch(get())), "ok");
  EXPECT_EQ(outcome(client->fetch(get())), "ok");
}

TEST(Tls, AMissingCaFileIsNamed) {
  const auto client = Client::create({"https://127.0.0.1", "no-such-file.pem"});
  ASSERT_FALSE(client);
  EXPECT_THAT(client.error().message, HasSubstr("no-such-file.pem"));
}

}  // namespace
}  // namespace seamline::net
