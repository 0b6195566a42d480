#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "net/http.h"

namespace seamline::net {

inline constexpr std::size_t kMaxHeadBytes = std::size_t{32} * 1024;

// What a parser has read so far. Its owner may take the body's bytes as they come.
struct Message {
  std::string method;
  std::string target;
  int status = 0;
  bool is_http_1_0 = false;
  Headers headers;
  std::string body;
};

// Reads one HTTP/1 message from bytes that come in pieces. It does no I/O.
class Parser {
 public:
  enum class Reads : std::uint8_t { request, response, response_to_head };

  explicit Parser(Reads reads);
  ~Parser();
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;

  // Returns how many bytes it used; offer the rest again, with more. It pauses after the headers.
  Result<std::size_t> feed(std::string_view bytes);
  // Says that the peer has closed, and returns whether the message is whole.
  bool feed_end();

  bool has_head() const;
  bool done() const;
  // These two need the head.
  bool keep_alive() const;
  std::optional<std::uint64_t> content_length() const;

  Message& message() { return message_; }

 private:
  struct Engine;

  Message message_;
  std::unique_ptr<Engine> engine_;
};

}  // namespace seamline::net
