#include "unit/net/loopback.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <csignal>
#include <filesystem>

#include "base/ids.h"
#include "base/text.h"

namespace seamline::net {
namespace {

sockaddr_in loopback(std::uint16_t port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

void require(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

}  // namespace

Peer Peer::connect_to(std::uint16_t port) {
  const int descriptor = ::socket(AF_INET, SOCK_STREAM, 0);
  const sockaddr_in address = loopback(port);
  require(::connect(descriptor, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0);
  return Peer(descriptor);
}

Peer::Peer(int descriptor, SSL_CTX* tls) : descriptor_(descriptor) {
  std::signal(SIGPIPE, SIG_IGN);
  const timeval patience{.tv_sec = 20};
  ::setsockopt(descriptor_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  if (tls == nullptr) return;
  tls_ = SSL_new(tls);
  SSL_set_fd(tls_, descriptor_);
  SSL_accept(tls_);
}

Peer::~Peer() {
  SSL_free(tls_);
  close();
}

bool Peer::send(std::string_view bytes) {
  const auto size = static_cast<int>(bytes.size());
  return size == (tls_ != nullptr ? SSL_write(tls_, bytes.data(), size)
                                  : ::write(descriptor_, bytes.data(), bytes.size()));
}

std::string Peer::read_until(std::string_view marker) {
  std::string received;
  std::array<char, 16384> buffer{};
  while (!text::contains(received, marker)) {
    const ssize_t count = tls_ != nullptr ? SSL_read(tls_, buffer.data(), buffer.size())
                                          : ::read(descriptor_, buffer.data(), buffer.size());
    require(count >= 0 || tls_ != nullptr || errno != EAGAIN);
    if (count <= 0) break;
    received.append(buffer.data(), static_cast<std::size_t>(count));
  }
  return received;
}

std::string Peer::server_name() const {
  const char* name = SSL_get_servername(tls_, TLSEXT_NAMETYPE_host_name);
  return name != nullptr ? name : "";
}

void Peer::close() {
  if (descriptor_ >= 0) ::close(std::exchange(descriptor_, -1));
}

Certificate::Certificate(const std::string& alt_name)
    : file_(std::filesystem::temp_directory_path() / random_id("seamline_certificate")),
      context_(SSL_CTX_new(TLS_server_method())) {
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(
      EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519"), EVP_PKEY_free);
  const std::unique_ptr<X509, decltype(&X509_free)> certificate(X509_new(), X509_free);
  X509* const x509 = certificate.get();
  X509_set_version(x509, X509_VERSION_3);
  X509_gmtime_adj(X509_getm_notBefore(x509), -3600);
  X509_gmtime_adj(X509_getm_notAfter(x509), 3600);
  X509_NAME_add_entry_by_txt(X509_get_subject_name(x509), "O", MBSTRING_ASC,
                             reinterpret_cast<const unsigned char*>("Test"), -1, -1, 0);
  X509_set_issuer_name(x509, X509_get_subject_name(x509));
  X509_set_pubkey(x509, key.get());
  X509_EXTENSION* names =
      X509V3_EXT_conf_nid(nullptr, nullptr, NID_subject_alt_name, alt_name.c_str());
  X509_add_ext(x509, names, -1);
  X509_EXTENSION_free(names);
  require(X509_sign(x509, key.get(), nullptr) > 0);

  const std::unique_ptr<BIO, decltype(&BIO_free)> pem(BIO_new_file(file_.c_str(), "w"), BIO_free);
  require(PEM_write_bio_X509(pem.get(), x509) == 1);
  require(PEM_write_bio_PrivateKey(pem.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr) ==
          1);
  require(SSL_CTX_use_cert_and_key(context_, x509, key.get(), nullptr, 1) == 1);
}

Certificate::~Certificate() {
  SSL_CTX_free(context_);
  ::unlink(file_.c_str());
}

ScriptedServer::ScriptedServer(std::vector<Script> scripts, const Certificate* certificate)
    : listener_(::socket(AF_INET, SOCK_STREAM, 0)) {
  sockaddr_in address = loopback(0);
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  require(::bind(listener_, generic, size) == 0 && ::listen(listener_, 8) == 0 &&
          ::getsockname(listener_, generic, &size) == 0);
  port_ = ntohs(address.sin_port);
  thread_ = std::thread([this, certificate, remaining = std::move(scripts)] {
    for (const Script& script : remaining) {
      const int descriptor = ::accept(listener_, nullptr, nullptr);
      if (descriptor < 0) return;
      Peer peer(descriptor, certificate != nullptr ? certificate->context() : nullptr);
      script(peer);
    }
  });
}

ScriptedServer::~ScriptedServer() {
  ::shutdown(listener_, SHUT_RDWR);
  thread_.join();
  ::close(listener_);
}

ScriptedServer::Script answers(std::string bytes) {
  return [answer = std::move(bytes)](Peer& peer) {
    peer.read_head();
    peer.send(answer);
  };
}

std::unique_ptr<Server> serve(decltype(ServerOptions::handle) handle, ServerOptions options) {
  options.handle = std::move(handle);
  options.refuse = [](std::string_view path, const Error& error) {
    return Response{status_of(error.kind), {}, fmt::format("refused {}: {}", path, error.message)};
  };
  return Server::start(std::move(options)).value();
}

std::unique_ptr<Client> client_of(std::uint16_t port, ClientOptions options) {
  if (options.base_url.empty()) options.base_url = "http://127.0.0.1:{}";
  options.base_url = fmt::format(fmt::runtime(options.base_url), port);
  return Client::create(options).value();
}

Request get(std::string target) {
  return {"GET", std::move(target)};
}

void run(const std::function<Task<>()>& task) {
  boost::asio::io_context loop;
  std::exception_ptr thrown;
  boost::asio::co_spawn(loop, task(), [&](const std::exception_ptr& error) { thrown = error; });
  loop.run();
  if (thrown) std::rethrow_exception(thrown);
}

}  // namespace seamline::net
