#include "outbound/endpoint.h"

#include <fmt/core.h>

#include <cstdlib>

#include "base/text.h"
#include "net/client.h"

namespace seamline::outbound {

Result<Endpoint> Endpoint::open(std::string_view purpose, const policy::ModelEndpoint& settings) {
  Endpoint endpoint;
  endpoint.purpose_ = purpose;
  endpoint.model_ = settings.model;
  if (!settings.api_key_env.empty()) {
    const char* key = std::getenv(settings.api_key_env.c_str());  // NOLINT(concurrency-mt-unsafe)
    endpoint.key_ = text::trim(key == nullptr ? "" : key);
    if (endpoint.key_.empty() || text::printable(endpoint.key_) != endpoint.key_) {
      return fail(ErrorKind::invalid,
                  fmt::format("{}.api_key_env names the variable {}, which holds no key; set it",
                              purpose, text::printable(settings.api_key_env)));
    }
  }
  auto client = net::Client::create({.base_url = settings.url,
                                     .ca_file = settings.ca_file,
                                     .connect_timeout = settings.timeout,
                                     .silence_timeout = settings.timeout});
  if (!client) return fail(client.error());
  endpoint.client_ = std::move(*client);
  return endpoint;
}

tl::unexpected<Error> Endpoint::failure(ErrorKind kind, std::string_view what) const {
  return fail(kind, fmt::format("the {} endpoint {}", purpose_, what));
}

Result<json::Document> Endpoint::post(std::string_view path, json::Object body,
                                      const std::stop_token& stop) const {
  net::Request request{.method = "POST",
                       .target = std::string(path),
                       .headers = {{"Content-Type", "application/json"}},
                       .body = body.set("model", model_).str()};
  if (!key_.empty()) request.headers.emplace_back("Authorization", "Bearer " + key_);
  const auto response = client_->fetch(std::move(request), stop);
  if (!response) {
    const ErrorKind kind = response.error().kind;
    return failure(kind, kind == ErrorKind::upstream_timeout ? "timed out" : "can't be reached");
  }
  if (const int status = response->status; status != 200) {
    const bool is_refusal = status == 400 || status == 413 || status == 422;
    return failure(is_refusal ? ErrorKind::invalid : ErrorKind::upstream_failed,
                   fmt::format("answered with status {}", status));
  }
  auto answer = json::Document::parse(response->body);
  if (!answer) return failure(ErrorKind::upstream_failed, "sent an answer that isn't JSON");
  return answer;
}

}  // namespace seamline::outbound
