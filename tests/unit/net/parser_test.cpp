#include "net/parser.h"

#include <gtest/gtest.h>

namespace seamline::net {
namespace {

TEST(Parsing, AChunkedBodyMayComeByteByByte) {
  const std::string head = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";
  for (const auto& [chunks, body] : {std::pair("0\r\n\r\n", ""), {"1\r\na\r\n0\r\n\r\n", "a"}}) {
    Parser parser(Parser::Reads::response);
    std::string unread;
    for (const char byte : head + chunks) {
      unread += byte;
      unread.erase(0, parser.feed(unread).value());
    }
    EXPECT_TRUE(parser.done());
    EXPECT_EQ(parser.message().body, body);
  }
}

}  // namespace
}  // namespace seamline::net
