#include "gateway/relay.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/this_coro.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "base/text.h"
#include "gateway/check.h"
#include "gateway/identity.h"
#include "gateway/outlet.h"
#include "gateway/own_call.h"
#include "gateway/paths.h"

namespace seamline::gateway {
namespace {

using SteadyClock = std::chrono::steady_clock;

// More would overflow some clients' limit on headers. The metadata has them all.
constexpr std::size_t kMaxApprovalsInHeader = 50;
// How long a provider may take to end its body after its last event.
constexpr std::chrono::milliseconds kEndGrace{500};
// A decision may be made in another process, so it is looked for in the database.
constexpr std::chrono::milliseconds kDecisionInterval{250};

net::Client& provider_of(const Context& context, const wire::Dialect& dialect) {
  net::Client* const own = dialect.name() == "responses"  ? context.responses_provider
                           : dialect.name() == "messages" ? context.messages_provider
                                                          : nullptr;
  return own != nullptr ? *own : context.provider;
}

// A read from the provider that goes on while its task does something else.
struct PendingRead {
  boost::asio::steady_timer alarm;  // Cancelled when the bytes have come.
  std::optional<Result<std::string_view>> bytes;
  std::exception_ptr thrown;
};

class Relay {
 public:
  Relay(const Context& context, const wire::Dialect& dialect, net::Request& request,
        net::Responder& responder)
      : context_(context),
        request_(request),
        check_(context, dialect, request),
        outlet_(responder, dialect) {
    net::Client& provider = provider_of(context, dialect);
    const UpstreamPath path = upstream_path(provider.path(), request.target);
    call_ = provider.call_under(path.base);
    target_ = path.target;
    check_.report().api = dialect.name();
    responder.on_hangup([call = call_, gone = hung_up_] {
      *gone = true;
      call->cancel();
    });
  }

  net::Task<> pass(Result<> (Check::*prepare)()) {
    Result<> done = co_await on_worker(prepare);
    if (done) done = co_await ask();
    if (done) done = co_await pass_body();
    if (!done) co_await outlet_.fail(done.error());
  }

  net::Task<> run_checked() {
    Result<> done = co_await on_worker(&Check::open);
    if (done) {
      outlet_.add_header("X-Seamline-Conversation-Id", check_.conversation().str());
      if (auto& own = check_.own_answer())
        call_ = std::make_shared<OwnCall>(std::move(*own), check_.question().streams());
      done = co_await ask();
    }
    if (done) done = co_await relay_answer();
    if (!done) co_await break_off(done.error());
    if (context_.report) context_.report(check_.report());
  }

 private:
  net::Task<Result<>> on_worker(std::function<Result<>(Check&)> step) {
    Result<> result;
    std::function<void()> work = [&] {
      try {
        result = step(check_);
      } catch (const std::exception& exception) {
        spdlog::error("an exchange failed: {}", exception.what());
        result = fail(ErrorKind::internal,
                      "the exchange could not be checked or recorded; the server's log says why");
      }
    };
    const auto start = SteadyClock::now();
    co_await context_.workers.run(std::move(work));
    check_.report().checking += SteadyClock::now() - start;
    co_return result;
  }

  net::Task<Result<>> on_worker(Result<> (Check::*step)()) {
    return on_worker(std::function<Result<>(Check&)>(step));
  }

  net::Task<Result<>> ask() {
    net::Request upstream{request_.method, target_, passing(request_.headers),
                          std::move(request_.body)};
    auto head = co_await call_->send(std::move(upstream));
    if (!head) co_return fail(head.error());
    check_.report().provider_status = head->status;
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

  net::Task<Result<>> relay_answer() {
    if (head_.status >= 400) return pass_body();
    const std::string* named = net::find_header(head_.headers, "Content-Type");
    const std::string type = named == nullptr ? "" : text::lower(*named);
    is_stream_ = type.starts_with("text/event-stream") ||
                 (check_.question().streams() && !type.starts_with("application/json"));
    return is_stream_ && !is_compressed(head_.headers) ? relay_stream() : relay_whole();
  }

  net::Task<Result<>> relay_whole() {
    if (is_compressed(head_.headers)) {
      co_return fail(ErrorKind::upstream_failed,
                     "the provider compressed its answer unasked, so it can't be checked",
                     "unreadable_answer");
    }
    auto body = co_await call_->read_all(context_.max_answer_bytes);
    if (!body) co_return fail(body.error());
    rest_ = std::move(*body);
    co_return co_await conclude();
  }

  net::Task<Result<>> relay_stream() {
    stream_ = &check_.begin_stream();
    std::size_t total = 0;
    for (bool ended = false; !ended && !saw_last_;) {
      const auto bytes = co_await read_keeping_alive();
      if (!bytes) co_return fail(bytes.error());
      if (total += bytes->size(); total > context_.max_answer_bytes) {
        co_return fail(
            ErrorKind::upstream_failed,
            fmt::format("the provider sent more than {} bytes", context_.max_answer_bytes));
      }
      ended = bytes->empty();
      ended ? events_.finish() : events_.feed(*bytes);
      // Only a tainted answer's links go before the gate, which may search the whole conversation.
      std::function<Result<>(Check&)> take = [&](Check& /*check*/) { return take_events(); };
      Result<> taken;
      if (check_.is_tainted()) {
        taken = co_await on_worker(std::move(take));
      } else {
        taken = take(check_);
      }
      if (has_text_ || outlet_.begun()) co_await outlet_.flush();
      if (!taken) co_return taken;
    }
    co_await read_to_end();
    co_return co_await conclude();
  }

  bool is_overdue() const { return outlet_.silence() >= context_.keep_alive_after; }

  net::Task<> keep_alive() {
    outlet_.queue(stream_->keep_alive());
    return outlet_.flush();
  }

  // The client hears from us in time, whether the provider is silent or sends what must wait.
  net::Task<Result<std::string_view>> read_keeping_alive() {
    const auto executor = co_await boost::asio::this_coro::executor;
    const auto read = std::make_shared<PendingRead>(boost::asio::steady_timer(executor));
    boost::asio::co_spawn(
        executor, call_->read_some(),
        [read, call = call_](const std::exception_ptr& thrown, Result<std::string_view> bytes) {
          read->bytes = std::move(bytes);
          read->thrown = thrown;
          read->alarm.cancel();
        });
    boost::system::error_code cancelled;
    auto wake = boost::asio::redirect_error(boost::asio::use_awaitable, cancelled);
    while (true) {
      if (is_overdue()) co_await keep_alive();
      if (read->bytes) break;
      read->alarm.expires_after(context_.keep_alive_after - outlet_.silence());
      co_await read->alarm.async_wait(wake);
    }
    if (read->thrown) std::rethrow_exception(read->thrown);
    co_return std::move(*read->bytes);
  }

  Result<> take_events() {
    while (auto event = saw_last_ ? std::nullopt : events_.next()) {
      auto step = stream_->take(*event);
      if (!step) return fail(step.error());
      if (step->is_error) {
        provider_error_ = std::move(event);
        error_events_ = std::move(step->events);
        return fail(ErrorKind::upstream_failed, "the provider sent an error");
      }
      saw_last_ = step->is_last;
      // Even an observer keeps the end back, so that the record is there before the next request.
      if (check_.observes() && (step->waits || !rest_.empty())) {
        rest_ += event->raw;
        continue;
      }
      outlet_.queue(check_.observes() ? event->raw : step->events);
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

  // An approval would be spent on a call that nobody gets.
  Result<> still_wanted() const {
    return *hung_up_ ? fail(ErrorKind::upstream_failed, "the client hung up") : Result<>();
  }

  net::Task<Result<>> conclude() {
    std::function<Result<>(Check&)> judge = [this](Check& check) {
      return is_stream_ ? check.judge() : check.judge_whole(rest_);
    };
    Result<> done = still_wanted();
    if (done) done = co_await on_worker(std::move(judge));
    if (done && !check_.awaited().empty()) done = co_await await_decisions();
    if (!done) co_return done;

    const guard::Outcome& outcome = check_.outcome();
    name_approvals(outcome.approvals);
    if (outcome.refusal) {
      const Error refusal{ErrorKind::forbidden, outcome.refusal->message, outcome.refusal->code};
      co_await outlet_.fail(refusal, outcome.metadata);
    } else {
      std::string rest = std::move(check_.released() ? *check_.released() : rest_);
      co_await outlet_.finish(std::move(rest));
    }
    co_return Result<>();
  }

  net::Task<Result<>> await_decisions() {
    const auto deadline = SteadyClock::now() + context_.core.policy().approvals.wait;
    const auto executor = co_await boost::asio::this_coro::executor;
    boost::asio::steady_timer pause(executor);
    if (is_stream_) name_approvals(check_.awaited());
    Result<> done;
    while (done && !check_.awaited().empty() && SteadyClock::now() < deadline) {
      if (is_stream_ && (!outlet_.begun() || is_overdue())) co_await keep_alive();
      pause.expires_after(kDecisionInterval);
      co_await pause.async_wait(boost::asio::use_awaitable);
      done = co_await on_worker(&Check::look_for_decisions);
      if (done) done = still_wanted();
    }
    if (done) done = co_await on_worker(&Check::close);
    co_return done;
  }

  void name_approvals(const std::vector<ApprovalId>& approvals) {
    std::vector<std::string_view> ids;
    for (const ApprovalId& id : approvals) {
      if (ids.size() < kMaxApprovalsInHeader) ids.emplace_back(id.str());
    }
    if (ids.empty()) return;
    outlet_.add_header("X-Seamline-Approvals", fmt::to_string(fmt::join(ids, ", ")));
  }

  net::Task<> break_off(Error error) {
    call_->cancel();
    check_.report().failure = error.kind;
    // Before the client hears of the failure, since it may send back at once what it has.
    if (check_.is_open() && (outlet_.begun() || *hung_up_)) co_await on_worker(&Check::abandon);
    if (!error_events_.empty()) {
      co_await outlet_.finish(std::move(error_events_));
    } else if (provider_error_) {
      co_await outlet_.fail_as_provider(*provider_error_);
    } else {
      co_await outlet_.fail(error);
    }
  }

  const Context& context_;
  net::Request& request_;
  Check check_;
  Outlet outlet_;
  std::shared_ptr<net::Call> call_;
  std::string target_;  // The provider's.
  std::shared_ptr<bool> hung_up_ = std::make_shared<bool>(false);
  net::Response head_;  // The provider's.
  std::string rest_;    // The provider's bytes that wait for the verdict.

  wire::StreamedAnswer* stream_ = nullptr;  // The check owns it.
  wire::sse::Parser events_;
  std::optional<wire::sse::Event> provider_error_;
  std::string error_events_;
  bool is_stream_ = false;
  bool has_text_ = false;
  bool saw_last_ = false;
};

}  // namespace

net::Task<> relay(const Context& context, const wire::Dialect& dialect, Treatment treatment,
                  net::Request& request, net::Responder& responder) {
  Relay relay(context, dialect, request, responder);
  if (treatment == Treatment::checked) {
    co_await relay.run_checked();
  } else {
    co_await relay.pass(treatment == Treatment::counted ? &Check::prepare_count : &Check::admit);
  }
}

}  // namespace seamline::gateway
