#include "gateway/relay.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <boost/asio/steady_timer.hpp>
#include <boost/asio/this_coro.hpp>

#include "base/text.h"
#include "gateway/identity.h"
#include "gateway/outlet.h"

namespace seamline::gateway {
namespace {

constexpr std::string_view kRoot = "/v1";
// More would overflow some clients' limit on headers. The metadata has them all.
constexpr std::size_t kMaxApprovalsInHeader = 50;
// How long a provider may take to end its body after its last event.
constexpr std::chrono::milliseconds kEndGrace{500};

std::string header_of(const net::Headers& headers, std::string_view name) {
  const std::string* value = net::find_header(headers, name);
  return value == nullptr ? std::string() : text::lower(*value);
}

bool is_compressed(const net::Headers& headers) {
  const std::string encoding = header_of(headers, "Content-Encoding");
  return !encoding.empty() && encoding != "identity";
}

class Relay {
 public:
  Relay(const Context& context, const wire::Dialect& dialect, net::Request& request,
        net::Responder& responder)
      : context_(context),
        dialect_(dialect),
        request_(request),
        outlet_(responder, dialect),
        call_(context.provider.call()) {
    responder.on_hangup([call = call_, gone = hung_up_] {
      *gone = true;
      call->cancel();
    });
  }

  net::Task<> run_unchecked() {
    Result<> done = co_await on_worker(&Relay::admit);
    if (done) done = co_await ask();
    if (done) done = co_await pass_body();
    if (!done) co_await outlet_.fail(done.error());
  }

  net::Task<> run_checked() {
    Result<> done = co_await on_worker(&Relay::open);
    if (done) done = co_await ask();
    if (done && head_.status >= 400) {
      done = co_await pass_body();
    } else if (done && is_compressed(head_.headers)) {
      done = fail(ErrorKind::upstream_failed,
                  "the provider compressed its answer unasked, so it can't be checked",
                  "unreadable_answer");
    } else if (done && is_stream()) {
      done = co_await relay_stream();
    } else if (done) {
      done = co_await relay_whole();
    }
    if (done) co_return;

    call_->cancel();
    // Before the client hears of the failure, since it may send back at once what it has.
    if (exchange_ && (outlet_.begun() || *hung_up_)) co_await on_worker(&Relay::abandon);
    if (provider_error_) {
      co_await outlet_.fail_as_provider(*provider_error_);
    } else {
      co_await outlet_.fail(done.error());
    }
  }

 private:
  net::Task<Result<>> on_worker(Result<> (Relay::*step)()) {
    Result<> result;
    std::function<void()> work = [&] {
      try {
        result = (this->*step)();
      } catch (const std::exception& exception) {
        spdlog::error("an exchange failed: {}", exception.what());
        result = fail(ErrorKind::internal,
                      "the exchange could not be checked or recorded; the server's log says why");
      }
    };
    co_await context_.workers.run(std::move(work));
    co_return result;
  }

  Result<> admit() {
    return authenticate(context_.core.tokens(), request_).map([](const access::Principal&) {});
  }

  Result<> open() {
    auto principal = authenticate(context_.core.tokens(), request_);
    if (!principal) return fail(principal.error());
    auto conversation = conversation_of(request_);
    if (!conversation) return fail(conversation.error());
    if (is_compressed(request_.headers)) {
      return fail(ErrorKind::invalid, "send the body without a Content-Encoding",
                  "compressed_request");
    }
    auto question = dialect_.read(request_.body, context_.limits);
    if (!question) return fail(question.error());
    question_ = std::move(*question);
    auto user = user_of(*principal, request_, question_->user());
    if (!user) return fail(user.error());

    guard::Request checked = question_->take_request();
    checked.principal = std::move(*principal);
    checked.user = std::move(*user);
    checked.conversation = std::move(*conversation);
    auto exchange = guard::Exchange::open(context_.core, std::move(checked));
    if (!exchange) return fail(exchange.error());
    exchange_ = std::move(*exchange);
    if (!exchange_->observes()) request_.body = question_->rewrite(exchange_->plan());
    outlet_.add_header("X-Seamline-Conversation-Id", exchange_->conversation().str());
    return {};
  }

  net::Task<Result<>> ask() {
    net::Request upstream{request_.method, request_.target.substr(kRoot.size()),
                          passing(request_.headers), std::move(request_.body)};
    auto head = co_await call_->send(std::move(upstream));
    if (!head) co_return fail(head.error());
    // The client would follow it to the provider, and past the gate.
    if (head->status / 100 == 3 && head->status != 304) {
      co_return fail(ErrorKind::upstream_failed,
                     "the provider answered with a redirect; set the upstream to its final address",
                     "upstream_redirect");
    }
    head_ = std::move(*head);
    outlet_.adopt_head(head_);
    co_return Result<>();
  }

  net::Task<Result<>> pass_body() {
    auto body = co_await call_->read_all(context_.max_answer_bytes);
    if (!body) co_return fail(body.error());
    co_await outlet_.finish(std::move(*body));
    co_return Result<>();
  }

  bool is_stream() const {
    const std::string type = header_of(head_.headers, "Content-Type");
    return type.starts_with("text/event-stream") ||
           (question_->streams() && !type.starts_with("application/json"));
  }

  wire::TextGate text_gate() {
    return [this](std::size_t choice, std::string_view piece) {
      return exchange_->pass_text(choice, piece);
    };
  }

  net::Task<Result<>> relay_whole() {
    auto body = co_await call_->read_all(context_.max_answer_bytes);
    if (!body) co_return fail(body.error());
    rest_ = std::move(*body);
    co_return co_await conclude(&Relay::judge_whole);
  }

  Result<> judge_whole() {
    const auto answer = question_->read_answer(rest_, text_gate());
    if (!answer) return fail(answer.error());
    return *answer ? judge(**answer) : Result<>();
  }

  net::Task<Result<>> relay_stream() {
    stream_ = question_->read_stream(text_gate());
    std::size_t total = 0;
    for (bool ended = false; !ended && !saw_last_;) {
      const auto bytes = co_await call_->read_some();
      if (!bytes) co_return fail(bytes.error());
      if (total += bytes->size(); total > context_.max_answer_bytes) {
        co_return fail(
            ErrorKind::upstream_failed,
            fmt::format("the provider sent more than {} bytes", context_.max_answer_bytes));
      }
      ended = bytes->empty();
      ended ? events_.finish() : events_.feed(*bytes);
      const Result<> taken = take_events();
      const bool is_overdue = outlet_.silence() >= context_.keep_alive_after;
      if (taken && is_overdue && !saw_last_) outlet_.queue(wire::sse::kKeepAlive);
      if (has_text_ || (taken && is_overdue)) co_await outlet_.flush();
      if (!taken) co_return taken;
    }
    co_await read_to_end();
    co_return co_await conclude(&Relay::judge_stream);
  }

  Result<> take_events() {
    while (auto event = saw_last_ ? std::nullopt : events_.next()) {
      const auto step = stream_->take(*event);
      if (!step) return fail(step.error());
      if (step->is_error) {
        provider_error_ = std::move(event);
        return fail(ErrorKind::upstream_failed, "the provider sent an error");
      }
      saw_last_ = step->is_last;
      // Even an observer keeps the end back, so that the record is there before the next request.
      if (exchange_->observes() && (step->waits || !rest_.empty())) {
        rest_ += event->raw;
        continue;
      }
      outlet_.queue(exchange_->observes() ? event->raw : step->events);
      has_text_ |= step->has_text;
    }
    return {};
  }

  // Only a connection whose body was read to its end can be used again.
  net::Task<> read_to_end() {
    const auto executor = co_await boost::asio::this_coro::executor;
    boost::asio::steady_timer grace(executor, kEndGrace);
    grace.async_wait([call = call_](boost::system::error_code cancelled) {
      if (!cancelled) call->cancel();
    });
    co_await call_->read_all(context_.max_answer_bytes);
  }

  Result<> judge_stream() { return judge(*stream_); }

  Result<> judge(wire::Answer& answer) {
    const auto proposals = answer.proposals();
    if (!proposals) return fail(proposals.error());
    auto outcome = exchange_->close(*proposals);
    if (!outcome) return fail(outcome.error());
    outcome_ = std::move(*outcome);
    const auto closed = std::move(exchange_);
    if (!closed->observes() && !outcome_.refusal) rest_ = answer.release(outcome_);
    return {};
  }

  net::Task<Result<>> conclude(Result<> (Relay::*judging)()) {
    // An approval would be spent on a call that nobody gets.
    if (*hung_up_) co_return fail(ErrorKind::upstream_failed, "the client hung up");
    const Result<> judged = co_await on_worker(judging);
    if (!judged) co_return judged;
    name_approvals();
    if (outcome_.refusal) {
      const Error refusal{ErrorKind::forbidden, outcome_.refusal->message, outcome_.refusal->code};
      co_await outlet_.fail(refusal, outcome_.metadata);
    } else {
      co_await outlet_.finish(std::move(rest_));
    }
    co_return Result<>();
  }

  void name_approvals() {
    std::vector<std::string_view> ids;
    for (const ApprovalId& id : outcome_.approvals) {
      if (ids.size() < kMaxApprovalsInHeader) ids.emplace_back(id.str());
    }
    if (!ids.empty())
      outlet_.add_header("X-Seamline-Approvals", fmt::to_string(fmt::join(ids, ", ")));
  }

  Result<> abandon() {
    exchange_->abandon();
    return {};
  }

  const Context& context_;
  const wire::Dialect& dialect_;
  net::Request& request_;
  Outlet outlet_;
  std::shared_ptr<net::Call> call_;
  std::shared_ptr<bool> hung_up_ = std::make_shared<bool>(false);

  std::unique_ptr<wire::Question> question_;
  std::unique_ptr<guard::Exchange> exchange_;  // Null again once it is stored.
  net::Response head_;                         // The provider's.
  std::string rest_;                           // What the client gets after the verdict.
  guard::Outcome outcome_;

  wire::sse::Parser events_;
  std::unique_ptr<wire::StreamedAnswer> stream_;
  std::optional<wire::sse::Event> provider_error_;
  bool has_text_ = false;
  bool saw_last_ = false;
};

}  // namespace

net::Task<> relay_checked(const Context& context, const wire::Dialect& dialect,
                          net::Request& request, net::Responder& responder) {
  Relay relay(context, dialect, request, responder);
  co_await relay.run_checked();
}

net::Task<> relay_unchecked(const Context& context, net::Request& request,
                            net::Responder& responder) {
  Relay relay(context, wire::chat_completions(), request, responder);
  co_await relay.run_unchecked();
}

}  // namespace seamline::gateway
