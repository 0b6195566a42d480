#include "outbound/webhook.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "base/base64.h"
#include "base/json.h"
#include "base/text.h"

namespace seamline::outbound {
namespace {

constexpr std::string_view kSecretPrefix = "whsec_";
constexpr std::string_view kBadSecret = "bad_secret";
constexpr std::string_view kGone = "gone";
constexpr std::size_t kShortestSecret = 24;
constexpr std::chrono::seconds kReceiverTimeout{10};
constexpr std::chrono::seconds kLongestPause = std::chrono::hours(24);

// Where the path or the query begins.
std::size_t end_of_origin(std::string_view url) {
  const std::size_t host = std::min(url.find("://"), url.size()) + 3;
  return std::min(url.find_first_of("/?", host), url.size());
}

// Only a server knows its address, and a command may have posted the message.
void add_link(audit::Message& message, std::string_view panel_url) {
  const auto parsed = json::Document::parse(message.json);
  if (!parsed) return;
  const json::Value old_data = (*parsed)["data"];
  const std::string page = message.type.starts_with("approval.")
                               ? fmt::format("approvals/{}", old_data["id"].text())
                               : "overview";
  json::Object data;
  for (const json::Value member : old_data) data.set(member.key(), json::Raw{member.raw()});
  data.set_or_null("link", panel_url.empty() ? "" : fmt::format("{}/#/{}", panel_url, page));
  message.json = json::Object()
                     .set("type", message.type)
                     .set("timestamp", (*parsed)["timestamp"].text())
                     .set("data", data)
                     .str();
}

}  // namespace

Result<std::unique_ptr<Webhook>> Webhook::create(std::string_view url, std::string_view secret,
                                                 std::string ca_file) {
  if (!std::ranges::all_of(url, [](char c) { return c > ' ' && c <= '~' && c != '#'; })) {
    return fail(ErrorKind::invalid,
                "the webhook's URL has a space, a # or a character that isn't ASCII");
  }
  secret = text::trim(secret);
  if (secret.starts_with(kSecretPrefix)) secret.remove_prefix(kSecretPrefix.size());
  const auto key = from_base64(secret);
  if (!key || key->size() < kShortestSecret) {
    return fail(ErrorKind::invalid,
                fmt::format("the webhook needs a secret of {} bytes or more in base64; make one "
                            "with `echo whsec_$(openssl rand -base64 32)`",
                            kShortestSecret),
                std::string(kBadSecret));
  }
  const std::string_view target = url.substr(end_of_origin(url));
  auto client = net::Client::create({.base_url = std::string(url.substr(0, end_of_origin(url))),
                                     .ca_file = std::move(ca_file),
                                     .connect_timeout = kReceiverTimeout,
                                     .silence_timeout = kReceiverTimeout});
  if (!client) return fail(client.error());
  return std::unique_ptr<Webhook>(
      new Webhook(std::move(*client),
                  fmt::format("{}{}", target.starts_with('/') ? "" : "/", target), MacKey(*key)));
}

Result<std::unique_ptr<Webhook>> Webhook::from_environment(std::string_view url,
                                                           const std::string& variable,
                                                           std::string ca_file) {
  const char* secret = std::getenv(variable.c_str());  // NOLINT(concurrency-mt-unsafe)
  return create(url, secret == nullptr ? "" : secret, std::move(ca_file))
      .map_error([&](Error error) {
        if (error.code == kBadSecret) error.message += fmt::format(", and put it in ${}", variable);
        return error;
      });
}

Result<> Webhook::send(const audit::Message& message, Time now, const std::stop_token& stop) const {
  const std::string timestamp = std::to_string(to_millis(now) / 1000);
  const Digest mac = key_.sign(fmt::format("{}.{}.{}", message.id, timestamp, message.json));
  const auto response =
      client_->fetch({.method = "POST",
                      .target = target_,
                      .headers = {{"Content-Type", "application/json"},
                                  {"User-Agent", "Seamline"},
                                  {"webhook-id", message.id},
                                  {"webhook-timestamp", timestamp},
                                  {"webhook-signature", "v1," + to_base64(mac.view())}},
                      .body = message.json},
                     stop);
  if (!response) return fail(response.error());
  if (response->status / 100 == 2) return {};
  if (response->status == 410) {
    return fail(ErrorKind::upstream_failed,
                "the receiver answered 410, so it gets nothing more until a reload or a restart",
                std::string(kGone));
  }
  const auto pause = std::min(net::retry_after(response->headers, now), kLongestPause);
  return fail({.kind = ErrorKind::upstream_failed,
               .message = fmt::format("the receiver answered {}", response->status),
               .retry_after_seconds = pause.count()});
}

Result<> Webhook::deliver(store::Store& store, audit::Log& log, const std::stop_token& stop,
                          std::string_view panel_url) {
  const audit::Outbox outbox(store);
  if (is_gone_) {
    outbox.discard_due();
    return {};
  }
  while (!stop.stop_requested() && store.now() >= paused_until_.load()) {
    auto message = outbox.take();
    if (!message) break;
    add_link(*message, panel_url);
    Result<> sent = send(*message, store.now(), stop);
    if (!sent && stop.stop_requested()) break;
    if (!sent && sent.error().retry_after_seconds > 0) {
      paused_until_ = store.now() + std::chrono::seconds(sent.error().retry_after_seconds);
      outbox.postpone(paused_until_);
    }
    if (!sent && sent.error().code == kGone) is_gone_ = true;
    if (!sent && !is_gone_ && !message->is_last_attempt) return sent;
    store.database().write([&](store::Transaction& transaction) {
      outbox.remove(transaction, *message);
      if (sent) return;
      log.append(transaction, {.action = "webhook.give_up",
                               .subject = message->id,
                               .outcome = "failed",
                               .changed_by = "system",
                               .reason = sent.error().message,
                               .details = json::Object().set("type", message->type)});
    });
    if (!sent) return sent;
  }
  return {};
}

}  // namespace seamline::outbound
