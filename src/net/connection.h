#pragma once

#include "net/task.h"

#include <array>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <chrono>
#include <memory>
#include <string>
#include <string_view>

#include "base/result.h"
#include "net/address.h"
#include "net/parser.h"

namespace boost::asio::ssl {
class context;
}

namespace seamline::net {

// The certificates that a client trusts: those in `ca_file`, or the system's if that is empty.
using Trust = std::shared_ptr<boost::asio::ssl::context>;
Result<Trust> load_trust(const std::string& ca_file);

// A TCP or TLS connection with a read buffer and a deadline. It stays on one thread, in a
// shared_ptr.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  using Socket = boost::asio::ip::tcp::socket;
  using Status = boost::system::error_code;

  explicit Connection(Socket socket);
  ~Connection();
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  // With `trust`, also starts TLS and verifies the peer's certificate and name.
  Task<Result<>> connect(const Address& address, Trust trust);

  // Waits for more bytes, and adds them to unread().
  Task<Status> receive();
  // The same for a plain connection whose bytes have arrived. False if there was no room.
  bool receive_now();
  std::string_view unread() const { return {buffer_->data() + begin_, end_ - begin_}; }
  void discard_unread() { begin_ = end_; }
  // Gives the parser as much of unread() as it takes.
  Result<> feed(Parser& parser);

  Task<Status> send(std::string_view first, std::string_view second = {},
                    std::string_view third = {});

  // The connection closes itself when a deadline passes.
  void set_deadline(std::chrono::milliseconds from_now);
  void clear_deadline() { deadline_ = Clock::time_point::max(); }
  // Also ends the timer, which would keep the thread's event loop running.
  void stop_timer();
  bool timed_out() const { return timed_out_; }

  // Whether the peer has neither closed nor sent anything.
  bool is_quiet();
  void close();
  bool closed() const { return closed_; }
  Socket& socket() { return socket_; }

 private:
  using Clock = std::chrono::steady_clock;
  // Small reads cost a proxy most of its speed.
  using Buffer = std::array<char, std::size_t{64} * 1024>;
  static_assert(sizeof(Buffer) > kMaxHeadBytes);
  struct Tls;

  Task<Result<>> start_tls(const std::string& host, Trust trust);
  boost::asio::mutable_buffer free_space();
  void start_timer();

  Socket socket_;
  std::unique_ptr<Tls> tls_;
  std::unique_ptr<Buffer> buffer_ = std::make_unique_for_overwrite<Buffer>();
  std::size_t begin_ = 0;
  std::size_t end_ = 0;

  boost::asio::steady_timer timer_;
  Clock::time_point deadline_ = Clock::time_point::max();
  Clock::time_point timer_due_ = Clock::time_point::max();
  bool timed_out_ = false;
  bool closed_ = false;
};

}  // namespace seamline::net
