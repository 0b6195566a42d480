#include "net/http.h"

#include <gmock/gmock.h>

#include "base/url.h"
#include "net/head.h"
#include "net/parser.h"

namespace seamline::net {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

TEST(Headers, AreFoundWhateverTheirCase) {
  const Headers headers{{"X-One", "1"}, {"x-one", "2"}};
  EXPECT_EQ(*find_header(headers, "X-ONE"), "1");
  EXPECT_EQ(find_header(headers, "X-On"), nullptr);
}

TEST(Headers, ThoseOfOneConnectionAreNotPassedOn) {
  const Headers headers{{"Connection", "close, X-Hop"}, {"x-hop", "1"}, {"HOST", "a"},
                        {"Accept-Encoding", "gzip"},    {"TE", "x"},    {"Authorization", "k"}};
  EXPECT_THAT(end_to_end(headers), ElementsAre(Pair("Authorization", "k")));
}

TEST(Target, IsDecodedAfterItIsSplit) {
  const Target target = parse_target("/users/a%2Fb+c/?q=%E5%A5%bd+x%26y&flag&").value();
  EXPECT_THAT(target.segments, ElementsAre("users", "a/b+c"));
  EXPECT_THAT(target.query, ElementsAre(Pair("q", "好 x&y"), Pair("flag", "")));
}

TEST(Target, RefusesBrokenEscapesAndOtherEncodings) {
  for (const auto* target : {"/%", "/%4", "/%zz", "/?a=%", "/?%ff=1", "/%c3"}) {
    EXPECT_FALSE(parse_target(target)) << target;
  }
}

TEST(BaseUrl, HasDefaultPortsAndNoFinalSlash) {
  const BaseUrl url = parse_base_url("HTTPS://api.example/v1/").value();
  EXPECT_TRUE(url.tls);
  EXPECT_EQ(url.address.port, "443");
  EXPECT_EQ(url.path, "/v1");
  EXPECT_EQ(parse_base_url("http://[::1]").value().address.host, "::1");
  EXPECT_EQ(parse_base_url("http://[::1]:81/").value().authority, "[::1]:81");
}

TEST(BaseUrl, RefusesWhatItWouldMisread) {
  for (const auto* url : {"", "http", "api.example/v1", "ftp://a", "http://", "http://a:x",
                          "http://a:65536", "http://u:p@a", "http://a/v1?k=1", "http://a/ b"}) {
    EXPECT_FALSE(parse_base_url(url)) << url;
  }
}

TEST(ListenAddress, NeedsAHostAndAPort) {
  EXPECT_EQ(parse_listen_address("[::1]:0").value().host, "::1");
  for (const auto* address : {"8080", ":8080", "localhost", "::1", "[::1]", "a:-1"}) {
    EXPECT_FALSE(parse_listen_address(address)) << address;
  }
}

TEST(Head, NoTextStartsALineOfItsOwn) {
  EXPECT_FALSE(response_head(200, {{"X-User", "ann\r\nSet-Cookie: a"}}, ""));
  EXPECT_FALSE(response_head(200, {{"X-User: a\n", "b"}}, ""));
  EXPECT_FALSE(request_head("GET", "/ HTTP/1.1", {}, ""));
}

TEST(Head, OnlyTheSenderFramesTheBody) {
  EXPECT_EQ(response_head(404, {{"content-length", "9"}, {"A", "b"}}, "Content-Length: 1\r\n"),
            "HTTP/1.1 404 Not Found\r\nContent-Length: 1\r\nA: b\r\n\r\n");
}

// Offers the pieces as a connection would, and returns what is left over.
Result<std::string> feed_all(Parser& parser, std::initializer_list<std::string_view> pieces) {
  std::string unread;
  for (const std::string_view piece : pieces) {
    unread += piece;
    for (int pass = 0; pass < 2; ++pass) {
      const auto used = parser.feed(unread);
      if (!used) return fail(used.error());
      unread.erase(0, *used);
    }
  }
  return unread;
}

TEST(Parser, ReadsAChunkedMessageCutAtAnyOffset) {
  const std::string_view bytes =
      "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"
      "3\r\n好\r\na;x=y\r\n0123456789\r\n0\r\nX-Trailer: 1\r\n\r\nnext";
  for (std::size_t cut = 0; cut <= bytes.size(); ++cut) {
    Parser parser(Parser::Reads::response);
    EXPECT_EQ(feed_all(parser, {bytes.substr(0, cut), bytes.substr(cut)}), "next") << cut;
    EXPECT_TRUE(parser.done()) << cut;
    EXPECT_EQ(parser.message().body, "好0123456789") << cut;
    EXPECT_EQ(find_header(parser.message().headers, "X-Trailer"), nullptr);
  }
}

TEST(Parser, RefusesAmbiguousFraming) {
  for (const auto* framing : {"Content-Length: 1\r\nContent-Length: 2", "Content-Length: -1",
                              "Content-Length: 1\r\nTransfer-Encoding: chunked",
                              "Transfer-Encoding: gzip", "Transfer-Encoding : chunked"}) {
    Parser parser(Parser::Reads::request);
    EXPECT_FALSE(feed_all(parser, {"POST / HTTP/1.1\r\n", framing, "\r\n\r\n"})) << framing;
  }
}

TEST(Parser, RefusesEndlessHeadersAndChunkExtensions) {
  const std::string filler(kMaxHeadBytes + 1, 'a');
  for (const auto* start : {"GET /", "GET / HTTP/1.1\r\nA: ",
                            "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1;"}) {
    Parser parser(Parser::Reads::request);
    const auto fed = feed_all(parser, {start, filler});
    ASSERT_FALSE(fed) << start;
    EXPECT_EQ(fed.error().kind, ErrorKind::too_large);
  }
}

TEST(RetryAfter, IsSecondsOrADate) {
  const auto seconds = [](std::string value) {
    return retry_after({{"retry-after", std::move(value)}}, from_millis(60'000)).count();
  };
  EXPECT_EQ(seconds("120"), 120);
  EXPECT_EQ(seconds("Thu, 01 Jan 1970 00:03:00 GMT"), 120);
  EXPECT_EQ(seconds("Thu, 01 Jan 1970 00:00:00 GMT"), 0);
  EXPECT_EQ(seconds("-5"), 0);
  EXPECT_EQ(seconds("soon"), 0);
}

}  // namespace
}  // namespace seamline::net
