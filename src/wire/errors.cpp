#include "wire/errors.h"

#include <fmt/core.h>

#include "base/text.h"
#include "wire/extras.h"
#include "wire/members.h"

namespace seamline::wire {
namespace {

// By an error's code or type, in the words of OpenAI, Anthropic and Google.
constexpr auto kErrorStatuses = std::to_array<std::pair<std::string_view, int>>({
    {"invalid_request_error", 400},
    {"context_length_exceeded", 400},
    {"content_filter", 400},
    {"INVALID_ARGUMENT", 400},
    {"authentication_error", 401},
    {"invalid_api_key", 401},
    {"permission_error", 403},
    {"not_found_error", 404},
    {"model_not_found", 404},
    {"request_too_large", 413},
    {"rate_limit_error", 429},
    {"rate_limit_exceeded", 429},
    {"insufficient_quota", 429},
});

std::string_view openai_type(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::unauthenticated:
      return "authentication_error";
    case ErrorKind::forbidden:
      return "permission_error";
    case ErrorKind::over_quota:
      return "rate_limit_error";
    case ErrorKind::upstream_failed:
    case ErrorKind::upstream_timeout:
    case ErrorKind::unavailable:
    case ErrorKind::internal:
      return "server_error";
    default:
      return "invalid_request_error";
  }
}

std::string_view anthropic_type(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::not_found:
      return "not_found_error";
    case ErrorKind::too_large:
      return "request_too_large";
    case ErrorKind::upstream_timeout:
      return "timeout_error";
    case ErrorKind::upstream_failed:
    case ErrorKind::unavailable:
    case ErrorKind::internal:
      return "api_error";
    default:
      return openai_type(kind);
  }
}

}  // namespace

tl::unexpected<Error> too_many_turns(std::size_t turns, std::size_t limit) {
  return fail(ErrorKind::too_large,
              fmt::format("the request has {} messages, and the limit is {}; trim the history, or "
                          "raise the server's limit",
                          turns, limit),
              "too_many_turns");
}

Result<json::Document> parse_expanded(std::string_view body, const Limits& limits) {
  if (body.size() <= limits.bytes) return json::Document::parse(body, {.depth = limits.depth});
  return fail(ErrorKind::too_large,
              fmt::format("with the history that it refers to, the request has more than {} bytes; "
                          "compact the history, or raise the server's limit",
                          limits.bytes),
              "body_too_large");
}

tl::unexpected<Error> unreadable_answer(std::string_view why) {
  return fail(ErrorKind::upstream_failed,
              fmt::format("the provider's answer can't be checked: {}", why), "unreadable_answer");
}

tl::unexpected<Error> unfinished_answer() {
  return fail(ErrorKind::upstream_failed,
              "the provider's answer broke off before its end, so no tool call was released",
              "unfinished_answer");
}

bool reports_error(json::Value body) {
  const json::Value error = body["error"];
  return ((error.is_object() || error.is_string()) && !is_empty(error)) ||
         body["object"].text() == "error";
}

std::optional<int> status_in_error(std::string_view body) {
  const auto parsed = json::Document::parse(body);
  if (!parsed) return std::nullopt;
  const json::Value error = (*parsed)["error"].is_object() ? (*parsed)["error"] : parsed->root();
  for (const std::string_view key : {"status_code", "status", "code", "type"}) {
    const json::Value member = error[key];
    const auto number = member.is_string() ? text::parse_integer(member.text()) : member.integer();
    if (number && *number >= 400 && *number <= 599) return static_cast<int>(*number);
    for (const auto& [name, status] : kErrorStatuses) {
      if (name == member.text()) return status;
    }
  }
  return std::nullopt;
}

Result<std::unique_ptr<Answer>> read_whole(
    std::string_view body, std::string_view content_key,
    const std::function<std::unique_ptr<Answer>(json::Document)>& make) {
  auto document = json::Document::parse(body);
  if (!document) return unreadable_answer(document.error().message);
  const json::Value root = document->root();
  if (reports_error(root) && is_empty(root[content_key]) && !carries_call(root)) return nullptr;
  try {
    return make(std::move(*document));
  } catch (const Malformed& malformed) {
    return unreadable_answer(malformed.what());
  }
}

std::string message_of(const Error& error) {
  return error.message.starts_with("Seamline") ? error.message : "Seamline: " + error.message;
}

json::Object openai_error(const Error& error, std::string_view metadata) {
  json::Object body;
  body.set("error", json::Object()
                        .set("message", message_of(error))
                        .set("type", openai_type(error.kind))
                        .set("param", json::kNull)
                        .set_or_null("code", error.code));
  if (!metadata.empty()) body.set("seamline", json::Raw{metadata});
  return body;
}

json::Object anthropic_error(const Error& error, std::string_view metadata) {
  json::Object inner;
  inner.set("type", anthropic_type(error.kind)).set("message", message_of(error));
  if (!error.code.empty()) inner.set("details", json::Object().set("error_code", error.code));
  json::Object body;
  body.set("type", "error").set("error", inner);
  if (!metadata.empty()) body.set("seamline", json::Raw{metadata});
  return body;
}

}  // namespace seamline::wire
