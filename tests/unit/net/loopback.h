#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "net/client.h"
#include "net/server.h"

struct ssl_st;
struct ssl_ctx_st;

namespace seamline::net {

// A blocking socket, for saying exactly what a peer sends and when. Reads give up after 20 s.
class Peer {
 public:
  static Peer connect_to(std::uint16_t port);
  // With `tls`, takes the server's side of a handshake first.
  explicit Peer(int descriptor, ssl_ctx_st* tls = nullptr);
  ~Peer();
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;

  bool send(std::string_view bytes);
  // All that has come, once it holds `marker` or the other side has closed.
  std::string read_until(std::string_view marker);
  std::string read_to_end() { return read_until("a marker that never comes"); }
  std::string read_head() { return read_until("\r\n\r\n"); }
  std::string server_name() const;
  void close();

 private:
  int descriptor_;
  ssl_st* tls_ = nullptr;
};

// A self-signed certificate for names such as "DNS:localhost" or "IP:127.0.0.1". Its file holds the
// key too.
class Certificate {
 public:
  explicit Certificate(const std::string& alt_name);
  ~Certificate();
  Certificate(const Certificate&) = delete;
  Certificate& operator=(const Certificate&) = delete;

  const std::string& file() const { return file_; }
  ssl_ctx_st* context() const { return context_; }

 private:
  std::string file_;
  ssl_ctx_st* context_;
};

// Plays one script to each connection in turn, and closes the connection after it.
class ScriptedServer {
 public:
  using Script = std::function<void(Peer&)>;

  explicit ScriptedServer(std::vector<Script> scripts, const Certificate* certificate = nullptr);
  ~ScriptedServer();
  ScriptedServer(const ScriptedServer&) = delete;
  ScriptedServer& operator=(const ScriptedServer&) = delete;

  std::uint16_t port() const { return port_; }

 private:
  int listener_;
  std::uint16_t port_ = 0;
  std::thread thread_;
};

// A script that reads a request's head and sends `bytes`.
ScriptedServer::Script answers(std::string bytes);

std::unique_ptr<Server> serve(decltype(ServerOptions::handle) handle, ServerOptions options = {});
std::unique_ptr<Client> client_of(std::uint16_t port, ClientOptions options = {});
Request get(std::string target = "/");

// Runs a task to its end on a new event loop.
void run(const std::function<Task<>()>& task);

}  // namespace seamline::net
