#pragma once

#include <memory>
#include <optional>
#include <string>

#include "gateway/context.h"
#include "gateway/saved_responses.h"
#include "guard/exchange.h"
#include "net/http.h"

// Turns a client's request into the provider's. These block, and throw if the database fails.
namespace seamline::gateway {

struct Opened {
  std::unique_ptr<wire::Question> question;
  std::shared_ptr<guard::Exchange> exchange;
  std::unique_ptr<SavedResponses> responses;  // Set if the question is kept.
  // If set, no provider is asked, and this stands for its answer.
  std::optional<std::string> own_answer;
};

// Both take an unpacked body, and put the provider's in its place.
Result<Opened> open_exchange(const Context& context, const wire::Dialect& dialect,
                             net::Request& request, Report& report);
Result<> prepare_count(const Context& context, const wire::Dialect& dialect, net::Request& request);

}  // namespace seamline::gateway
