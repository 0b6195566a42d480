#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "net/server.h"
#include "wire/dialect.h"

namespace seamline::gateway {

net::Response response_for(const wire::Dialect& dialect, const Error& error,
                           std::string_view metadata = {});

// The client's side of one exchange. The head waits as long as it can, since until then a failure
// can still have its own status.
class Outlet {
 public:
  Outlet(net::Responder& responder, const wire::Dialect& dialect)
      : responder_(responder), dialect_(dialect) {}

  // The provider's status and headers.
  void adopt_head(const net::Response& head);
  // One of ours. It is lost if the head has gone.
  void add_header(std::string name, std::string value);

  bool begun() const { return begun_; }
  std::chrono::steady_clock::duration silence() const;

  void queue(std::string_view bytes) { queued_ += bytes; }
  net::Task<> flush();

  // Each of these three ends the answer. The last two drop what is queued.
  net::Task<> finish(std::string rest);
  net::Task<> fail(const Error& error, std::string_view metadata = {});
  net::Task<> fail_as_provider(const wire::sse::Event& event);

 private:
  net::Task<> end_with(net::Response response, std::string event);

  net::Responder& responder_;
  const wire::Dialect& dialect_;
  net::Response head_;
  net::Headers ours_;
  std::string queued_;
  bool begun_ = false;
  std::chrono::steady_clock::time_point last_write_;
};

}  // namespace seamline::gateway
