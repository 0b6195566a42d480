#include "gateway/opening.h"

#include "base/fields.h"
#include "identity/identity.h"
#include "wire/own_answer.h"

namespace seamline::gateway {
namespace {

// A shorter body is parsed too quickly to be worth remembering.
constexpr std::size_t kShortestPrefix = std::size_t{16} * 1024;

std::string_view header_of(const net::Request& request, std::string_view name) {
  const std::string* value = net::find_header(request.headers, name);
  return value == nullptr ? std::string_view() : std::string_view(*value);
}

// Who sends a request, as far as its head says.
struct Sender {
  access::Principal principal;
  std::string conversation;
  const clients::Profile* client = nullptr;
  std::string_view sub_agent;
};

Result<Sender> read_head(const Context& context, const net::Request& request) {
  auto principal = identity::authenticate(context.core.tokens(), request);
  if (!principal) return fail(principal.error());
  auto conversation = identity::conversation_of(request);
  if (!conversation) return fail(conversation.error());
  Sender sender{std::move(*principal), std::move(*conversation),
                clients::recognise_by_headers(std::bind_front(header_of, std::cref(request)))};
  if (sender.client == nullptr) return sender;
  sender.sub_agent = header_of(request, sender.client->sub_agent_header);
  const std::string_view session = header_of(request, sender.client->conversation_header);
  if (sender.conversation.empty() && check_name("a session", session))
    sender.conversation = session;
  return sender;
}

// Only a guess at the conversation, since a prefix is used only where its bytes are the same.
// Empty if the body is too short.
std::string prefix_key(const wire::Dialect& dialect, const net::Request& request,
                       const Sender& sender) {
  if (request.body.size() < kShortestPrefix) return {};
  const std::size_t start =
      std::hash<std::string_view>()(std::string_view(request.body).substr(0, kShortestPrefix));
  return pack(dialect.name(), request.path(), sender.principal.token,
              header_of(request, "X-Seamline-User"), sender.conversation, sender.sub_agent, start);
}

struct Body {
  std::unique_ptr<wire::Question> question;
  guard::Request request;
};

// Reads the body, and says whose it is. The request is left without one.
Result<Body> read_body(const Context& context, net::Request& request, const Sender& sender,
                       wire::Prefix& prefix, std::unique_ptr<SavedResponses>& responses) {
  const auto responses_of = [&](std::string_view named) {
    return identity::user_of(sender.principal, request, named)
        .map([&](const UserName& user) -> wire::ResponseStore* {
          responses = std::make_unique<SavedResponses>(
              context.core.store(), user, context.core.policy().level == policy::Level::observe);
          return responses.get();
        });
  };
  auto parsed = prefix.read(std::move(request.body), context.limits, responses_of);
  if (!parsed) return fail(parsed.error());
  auto user = identity::user_of(sender.principal, request, parsed->question->user());
  if (!user) return fail(user.error());
  if (parsed->question->is_kept() && !responses) responses_of(parsed->question->user());
  return Body{std::move(parsed->question),
              {std::move(parsed->request), sender.principal, std::move(*user), sender.conversation,
               sender.client, !sender.sub_agent.empty()}};
}

Result<> admit(const Context& context, const guard::Request& request) {
  return context.admit ? context.admit(request.principal, request.user) : Result<>();
}

}  // namespace

Result<Opened> open_exchange(const Context& context, const wire::Dialect& dialect,
                             net::Request& request, Report& report) {
  store::Database& database = context.core.store().database();
  const store::Database::SharedView view(database);
  const auto sender = read_head(context, request);
  if (!sender) return fail(sender.error());
  const std::string key = prefix_key(dialect, request, *sender);
  std::shared_ptr<wire::Prefix> prefix = context.prefixes->take(key);
  if (!prefix) prefix = std::make_shared<wire::Prefix>(dialect);
  Opened opened;
  auto parsed = read_body(context, request, *sender, *prefix, opened.responses);
  if (!parsed) return fail(parsed.error());
  report.user = parsed->request.user;
  if (auto admitted = admit(context, parsed->request); !admitted) return fail(admitted.error());
  auto made = guard::Exchange::open(context.core, std::move(parsed->request));
  if (!made) return fail(made.error());
  opened.question = std::move(parsed->question);
  opened.exchange = std::move(*made);
  guard::Exchange& exchange = *opened.exchange;
  // The provider would bill an answer that the client can't be given.
  if (auto writable = database.check_writable(exchange.new_bytes()); !writable)
    return fail(writable.error());
  report.new_bytes = exchange.new_bytes();

  request.body =
      exchange.observes() ? prefix->pass() : prefix->rewrite(*opened.question, exchange.plan);
  report.reused_bytes = prefix->reused_bytes();
  if (!exchange.approved_calls.empty())
    opened.own_answer = wire::answer_with_calls(dialect, request.body, exchange.approved_calls);
  if (opened.question->is_kept())
    opened.question->keep_request(*opened.responses, exchange.header().id);
  std::vector<history::Message> messages = exchange.take_messages();
  if (!key.empty() && prefix->keep(std::move(messages), exchange.plan,
                                   std::bind_front(&guard::Exchange::turn_of, &exchange)))
    context.prefixes->put(key, prefix, prefix->bytes());
  exchange.plan = {};
  opened.question->shed();
  return opened;
}

// The count is of what we would send. No model answers and nothing is recorded, so what we would
// not send is counted as it is: clients count fragments, and the counting APIs may name no user.
Result<> prepare_count(const Context& context, const wire::Dialect& dialect,
                       net::Request& request) {
  if (context.core.policy().level == policy::Level::observe)
    return identity::authenticate(context.core.tokens(), request).map([](const access::Principal&) {
    });
  const auto sender = read_head(context, request);
  if (!sender) return fail(sender.error());
  wire::Prefix prefix(dialect);
  std::unique_ptr<SavedResponses> responses;
  auto parsed = read_body(context, request, *sender, prefix, responses);
  request.body = prefix.pass();
  if (!parsed) return parsed.error().code == "missing_user" ? Result<>() : fail(parsed.error());
  if (auto admitted = admit(context, parsed->request); !admitted) return admitted;
  const auto exchange = guard::Exchange::rehearse(context.core, std::move(parsed->request));
  if (exchange) request.body = parsed->question->rewrite((*exchange)->plan);
  return {};
}

}  // namespace seamline::gateway
