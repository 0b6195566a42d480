#include "gateway/outlet.h"

#include "identity/identity.h"
#include "wire/errors.h"

namespace seamline::gateway {

net::Response response_for(const wire::Dialect& dialect, const Error& error,
                           std::string_view metadata) {
  const int status = net::status_of(error.kind);
  net::Response response = net::json_response(status, dialect.error_body(error, metadata));
  net::add_advice(response, error);
  if (status < 500 && error.code != "rate_limited") {
    response.headers.emplace_back("x-should-retry", "false");
  }
  return response;
}

void Outlet::adopt_head(const net::Response& head) {
  head_ = {head.status, identity::passing(head.headers)};
  last_write_ = std::chrono::steady_clock::now();
}

void Outlet::add_header(std::string name, std::string value) {
  ours_.emplace_back(std::move(name), std::move(value));
}

std::chrono::steady_clock::duration Outlet::silence() const {
  return std::chrono::steady_clock::now() - last_write_;
}

net::Task<> Outlet::flush() {
  if (!std::exchange(begun_, true)) {
    std::ranges::move(ours_, std::back_inserter(head_.headers));
    co_await responder_.begin(head_.status, std::move(head_.headers));
  }
  if (queued_.empty()) co_return;
  co_await responder_.write(queued_);
  queued_.clear();
  last_write_ = std::chrono::steady_clock::now();
}

net::Task<> Outlet::finish(std::string rest) {
  rest.insert(0, queued_);
  if (begun_) return end_with({}, std::move(rest));
  head_.body = std::move(rest);
  return end_with(std::move(head_), {});
}

net::Task<> Outlet::fail(const Error& error, std::string_view metadata) {
  return end_with(response_for(dialect_, error, metadata), dialect_.error_event(error, metadata));
}

net::Task<> Outlet::fail_as_provider(const wire::sse::Event& event) {
  const int status =
      wire::status_in_error(event.data).value_or(net::status_of(ErrorKind::upstream_failed));
  return end_with(net::json_response(status, event.data), wire::sse::event(event.data, event.name));
}

// Sends the response if it still can, and otherwise the event.
net::Task<> Outlet::end_with(net::Response response, std::string event) {
  if (begun_) {
    co_await responder_.write(event);
    co_await responder_.end();
  } else {
    std::ranges::move(ours_, std::back_inserter(response.headers));
    co_await responder_.send(std::move(response));
  }
}

}  // namespace seamline::gateway
