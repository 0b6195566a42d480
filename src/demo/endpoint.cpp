#include "demo/endpoint.h"

#include <fmt/core.h>

namespace seamline::demo {

std::string url_of(std::uint16_t port, std::string_view path) {
  return fmt::format("http://127.0.0.1:{}{}", port, path);
}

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

}  // namespace seamline::demo
