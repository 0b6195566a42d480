#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "net/connection.h"
#include "net/server.h"

namespace seamline::net {

// The server's Responder. It lives in a shared_ptr.
class Reply final : public Responder, public std::enable_shared_from_this<Reply> {
 public:
  // What the request allows of its answer.
  struct Terms {
    bool keep_alive = false;
    bool may_chunk = true;
    bool head_only = false;
    const bool* draining = nullptr;  // Once true, it overrides `keep_alive`.
  };

  Reply(Connection& connection, Terms terms, std::chrono::milliseconds write_timeout);

  Task<bool> send(Response response) override;
  Task<bool> begin(int status, Headers headers) override;
  Task<bool> write(std::string_view bytes) override;
  Task<bool> end() override;
  void on_hangup(std::function<void()> callback) override;

  // Call when the handler has returned. No hang-up is reported after it.
  void stop_watching();

  int status() const { return status_; }  // 0 until the answer starts.
  bool started() const { return stage_ != Stage::unanswered; }
  bool complete() const { return stage_ == Stage::answered && !gone_; }
  bool keeps_alive() const { return terms_.keep_alive; }
  bool client_gone() const { return gone_; }

 private:
  enum class Stage : std::uint8_t { unanswered, streaming, answered };

  void expect(Stage stage) const;
  std::string head(int status, const Headers& headers, std::string framing);
  Task<bool> transmit(std::string_view first, std::string_view second = {},
                      std::string_view third = {});
  void watch();
  void look_for_hangup();
  void hang_up();

  Connection& connection_;
  Terms terms_;
  std::chrono::milliseconds write_timeout_;
  Stage stage_ = Stage::unanswered;
  int status_ = 0;
  bool gone_ = false;
  bool watching_ = false;
  char peeked_ = 0;
  boost::asio::steady_timer next_look_;
  std::vector<std::function<void()>> hangup_callbacks_;
};

}  // namespace seamline::net
