// A server's TLS, draining and records.

#include <gmock/gmock.h>

#include <future>
#include <latch>

#include "net/workers.h"
#include "unit/net/loopback.h"

namespace seamline::net {
namespace {

using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;

constexpr std::string_view kSlowGet = "GET /slow HTTP/1.1\r\nHost: h\r\n\r\n";

// Echoes the body. Under /slow it first waits for a release or a hang-up.
class Lifecycle : public ::testing::Test {
 protected:
  void start(ServerOptions options = {}) {
    server_ = serve(std::bind_front(&Lifecycle::handle, this), std::move(options));
  }

  Task<> handle(Request& request, Responder& responder) {
    if (request.target == "/slow") {
      responder.on_hangup([this] { released_.count_down(); });
      waiting_.count_down();
      const std::function<void()> wait = [this] { released_.wait(); };
      co_await workers_.run(wait);
    }
    Response response{200, {}, (request.over_tls ? "tls:" : "plain:") + request.body};
    co_await responder.send(std::move(response));
  }

  Result<Response> post_trusting(const Certificate& certificate, std::string body) const {
    const std::string url = "https://127.0.0.1:" + std::to_string(server_->port());
    return Client::create({url, certificate.file()})
        .value()
        ->fetch({"POST", "/", {}, std::move(body)});
  }

  static TlsContext identity_of(const Certificate& certificate) {
    return load_identity(certificate.file(), certificate.file()).value();
  }

  std::latch waiting_{1};
  std::latch released_{1};
  Workers workers_{1};
  std::unique_ptr<Server> server_;
};

TEST_F(Lifecycle, TlsCarriesALargeBodyAndItsCertificateCanBeReplaced) {
  const Certificate first("IP:127.0.0.1");
  const Certificate second("IP:127.0.0.1");
  start({.tls = identity_of(first)});
  const std::string body(300'000, 'x');
  EXPECT_EQ(post_trusting(first, body).value().body, "tls:" + body);
  EXPECT_FALSE(post_trusting(second, ""));

  server_->replace_tls(identity_of(second));
  EXPECT_TRUE(post_trusting(second, ""));
  EXPECT_FALSE(post_trusting(first, ""));
}

TEST_F(Lifecycle, ATlsListenerAnswersNoPlainRequestAndDropsASilentPeer) {
  const Certificate certificate("IP:127.0.0.1");
  start({.tls = identity_of(certificate), .client_timeout = 50ms});
  EXPECT_FALSE(client_of(server_->port())->fetch(get()));
  EXPECT_EQ(Peer::connect_to(server_->port()).read_to_end(), "");
}

TEST(Identity, NamesTheFileThatIsWrong) {
  const Certificate one("IP:127.0.0.1");
  const Certificate other("IP:127.0.0.1");
  EXPECT_THAT(load_identity("/missing.pem", one.file()).error().message, HasSubstr("/missing.pem"));
  EXPECT_THAT(load_identity(one.file(), other.file()).error().message,
              HasSubstr("key in " + other.file()));
  EXPECT_EQ(days_left(load_identity(one.file(), one.file()).value()), 0);
}

TEST_F(Lifecycle, DrainingClosesIdleConnectionsAndLetsARequestFinish) {
  start();
  Peer idle = Peer::connect_to(server_->port());
  Peer busy = Peer::connect_to(server_->port());
  busy.send(kSlowGet);
  waiting_.wait();
  auto left = std::async(std::launch::async, [&] { return server_->drain(20s); });
  EXPECT_EQ(idle.read_to_end(), "");
  released_.count_down();
  EXPECT_THAT(busy.read_to_end(), AllOf(HasSubstr("Connection: close"), EndsWith("plain:")));
  EXPECT_EQ(left.get(), 0U);
}

TEST_F(Lifecycle, DrainingGivesUpAtItsTimeout) {
  start();
  Peer busy = Peer::connect_to(server_->port());
  busy.send(kSlowGet);
  waiting_.wait();
  EXPECT_EQ(server_->drain(10ms), 1U);
  server_.reset();
  EXPECT_EQ(busy.read_to_end(), "");
}

TEST_F(Lifecycle, EachRequestIsRecordedWithItsStatus) {
  std::vector<std::pair<std::string, int>> records;
  start({.max_body_bytes = 4, .record = [&](const Served& served) {
           records.emplace_back(served.path, served.status);
         }});
  const auto client = client_of(server_->port());
  EXPECT_TRUE(client->fetch(get("/a?secret")));
  EXPECT_TRUE(client->fetch({"POST", "/b", {}, "too long"}));
  server_.reset();
  EXPECT_THAT(records, ElementsAre(std::pair("/a", 200), std::pair("/b", 413)));
}

}  // namespace
}  // namespace seamline::net
