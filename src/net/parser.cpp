#include "net/parser.h"

#include <fmt/core.h>

#include <boost/beast/http/basic_parser.hpp>
#include <variant>

#include "base/text.h"

namespace seamline::net {
namespace {

namespace http = boost::beast::http;
using boost::beast::error_code;
using Text = boost::beast::string_view;

// Beast's parser, writing straight into a Message.
template <bool kIsRequest>
class Collector final : public http::basic_parser<kIsRequest> {
 public:
  explicit Collector(Message& message) : message_(message) {
    this->header_limit(kMaxHeadBytes);
    this->body_limit(boost::none);
  }

  // Beast 1.81 fails an assertion if it is twice offered less than the shortest chunked body.
  bool is_too_short(std::size_t size) const {
    constexpr std::string_view kShortest = "0\r\n\r\n";
    return in_body_ && this->chunked() && !has_chunk_ && size < kShortest.size();
  }

 private:
  void on_request_impl(http::verb /*verb*/, Text method, Text target, int version,
                       error_code& /*error*/) override {
    message_.method = method;
    message_.target = target;
    message_.is_http_1_0 = version == 10;
  }

  void on_response_impl(int status, Text /*reason*/, int /*version*/,
                        error_code& /*error*/) override {
    message_.status = status;
  }

  void on_field_impl(http::field field, Text name, Text value, error_code& error) override {
    if (in_body_) return;  // A trailer must not pass for a header.
    // Beast would read another coding as "no body", and the body as the next request.
    if (field == http::field::transfer_encoding && !text::equal_ignoring_case(value, "chunked")) {
      error = http::error::bad_transfer_encoding;
    }
    message_.headers.emplace_back(name, value);
  }

  void on_header_impl(error_code& /*error*/) override { in_body_ = true; }

  std::size_t on_body_impl(Text bytes, error_code& /*error*/) override {
    message_.body.append(bytes.data(), bytes.size());
    return bytes.size();
  }

  void on_chunk_header_impl(std::uint64_t /*size*/, Text /*extensions*/,
                            error_code& /*error*/) override {
    has_chunk_ = true;
  }

  std::size_t on_chunk_body_impl(std::uint64_t /*remaining*/, Text bytes,
                                 error_code& error) override {
    return on_body_impl(bytes, error);
  }

  void on_body_init_impl(const boost::optional<std::uint64_t>& /*length*/,
                         error_code& /*error*/) override {}
  void on_finish_impl(error_code& /*error*/) override {}

  Message& message_;
  bool in_body_ = false;
  bool has_chunk_ = false;
};

Error describe(const error_code& error) {
  if (error == http::error::header_limit) {
    return {ErrorKind::too_large,
            fmt::format("The HTTP headers are over the limit of {} bytes.", kMaxHeadBytes),
            "headers_too_large"};
  }
  return {ErrorKind::invalid, fmt::format("The message isn't valid HTTP/1.1: {}.", error.message()),
          "malformed_http"};
}

}  // namespace

struct Parser::Engine {
  template <typename Chosen>
  Engine(std::in_place_type_t<Chosen> type, Message& message) : collector(type, message) {}

  auto visit(auto function) { return std::visit(function, collector); }

  std::variant<Collector<true>, Collector<false>> collector;
};

Parser::Parser(Reads reads)
    : engine_(reads == Reads::request
                  ? std::make_unique<Engine>(std::in_place_type<Collector<true>>, message_)
                  : std::make_unique<Engine>(std::in_place_type<Collector<false>>, message_)) {
  engine_->visit([&](auto& parser) { parser.skip(reads == Reads::response_to_head); });
}

Parser::~Parser() = default;

Result<std::size_t> Parser::feed(std::string_view bytes) {
  const bool had_head = has_head();
  std::size_t used = 0;
  while (used < bytes.size() && !done() && has_head() == had_head) {
    error_code error;
    const boost::asio::const_buffer rest(bytes.data() + used, bytes.size() - used);
    if (engine_->visit([&](const auto& parser) { return parser.is_too_short(rest.size()); })) break;
    used += engine_->visit([&](auto& parser) { return parser.put(rest, error); });
    if (error == http::error::need_more) break;
    if (error) return fail(describe(error));
  }
  // Otherwise a chunk's extensions or the trailers could go on for ever.
  if (has_head() == had_head && !done() && bytes.size() - used > kMaxHeadBytes) {
    return fail(describe(http::error::header_limit));
  }
  return used;
}

bool Parser::feed_end() {
  if (!has_head()) return false;
  error_code error;
  engine_->visit([&](auto& parser) { parser.put_eof(error); });
  return !error;
}

bool Parser::has_head() const {
  return engine_->visit([](const auto& parser) { return parser.is_header_done(); });
}

bool Parser::done() const {
  return engine_->visit([](const auto& parser) { return parser.is_done(); });
}

bool Parser::keep_alive() const {
  return engine_->visit([](const auto& parser) { return parser.keep_alive(); });
}

std::optional<std::uint64_t> Parser::content_length() const {
  const auto length = engine_->visit([](const auto& parser) { return parser.content_length(); });
  return length ? std::optional(*length) : std::nullopt;
}

}  // namespace seamline::net
