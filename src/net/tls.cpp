#include "net/tls.h"

#include <fmt/core.h>

#include <boost/asio/ssl/context.hpp>

#include "base/text.h"

namespace seamline::net {
namespace {

namespace ssl = boost::asio::ssl;

TlsContext make_context(ssl::context::method side) {
  auto context = std::make_shared<ssl::context>(side);
  SSL_CTX_set_min_proto_version(context->native_handle(), TLS1_2_VERSION);
  return context;
}

Error unreadable_certificates(std::string_view file) {
  return {ErrorKind::invalid,
          fmt::format("Can't load certificates from {}. Name a readable PEM file.",
                      text::printable(file))};
}

}  // namespace

Result<TlsContext> load_trust(const std::string& ca_file) {
  TlsContext context = make_context(ssl::context::tls_client);
  context->set_verify_mode(ssl::verify_peer);
  context->set_default_verify_paths();
  if (ca_file.empty()) return context;
  if (boost::system::error_code status; context->load_verify_file(ca_file, status)) {
    return fail(unreadable_certificates(ca_file));
  }
  return context;
}

Result<TlsContext> load_identity(const std::string& certificate_file, const std::string& key_file) {
  TlsContext context = make_context(ssl::context::tls_server);
  // Otherwise OpenSSL would ask the terminal for a key's passphrase.
  context->set_password_callback([](auto /*size*/, auto /*purpose*/) { return std::string(); });
  boost::system::error_code status;
  if (context->use_certificate_chain_file(certificate_file, status)) {
    return fail(unreadable_certificates(certificate_file));
  }
  if (context->use_private_key_file(key_file, ssl::context::pem, status) ||
      SSL_CTX_check_private_key(context->native_handle()) != 1) {
    return fail(ErrorKind::invalid,
                fmt::format("Can't use the key in {}. Name a readable PEM file without a "
                            "passphrase that belongs to the certificate in {}.",
                            text::printable(key_file), text::printable(certificate_file)));
  }
  return context;
}

int days_left(const TlsContext& identity) {
  const X509* certificate = SSL_CTX_get0_certificate(identity->native_handle());
  int days = 0;
  int seconds = 0;
  ASN1_TIME_diff(&days, &seconds, nullptr, X509_get0_notAfter(certificate));
  return seconds < 0 ? days - 1 : days;
}

}  // namespace seamline::net
