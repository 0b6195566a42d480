#include "gateway/relay.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/this_coro.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "base/text.h"
#include "gateway/opening.h"
#include "gateway/outlet.h"
#include "gateway/own_call.h"
#include "gateway/paths.h"
#include "identity/identity.h"
#include "net/encoding.h"
#include "wire/sealed.h"

namespace seamline::gateway {
namespace {

using SteadyClock = std::chrono::steady_clock;

// More would overflow some clients' limit on headers. The metadata has them all.
constexpr std::size_t kMaxApprovalsInHeader = 50;
// How long a provider may take to end its body after its last event.
constexpr std::chrono::milliseconds kEndGrace{500};
// A larger body could keep a worker for seconds.
constexpr std::size_t kLargestLightBody = std::size_t{16} * 1024 * 1024;
// A decision may be made in another process, so it is looked for in the database.
constexpr std::chrono::milliseconds kDecisionInterval{250};

net::Client& provider_of(const Context& context, const wire::Dialect& dialect) {
  net::Client* const own = dialect.name() == "responses"  ? context.responses_provider
                           : dialect.name() == "messages" ? context.messages_provider
                                                          : nullptr;
  return own != nullptr ? *own : context.provider;
}

bool is_compressed(const net::Headers& headers) {
  const std::string* encoding = net::find_header(headers, "Content-Encoding");
  return encoding != nullptr && !encoding->empty() &&
         !text::equal_ignoring_case(*encoding, "identity");
}

// A read from the provider that goes on while its task does something else.
struct PendingRead {
  boost::asio::steady_timer alarm;  // Cancelled when the bytes have come.
  std::optional<Result<std::string_view>> bytes;
  std::exception_ptr thrown;
};

// Moves one exchange's bytes between the client, the workers and the provider.
class Relay {
 public:
  Relay(const Context& context, const wire::Dialect& dialect, net::Request& request,
        net::Responder& responder)
      : context_(context), dialect_(dialect), request_(request), outlet_(responder, dialect) {
    net::Client& provider = provider_of(context, dialect);
    const UpstreamPath path = upstream_path(provider.path(), request.target);
    call_ = provider.call_under(path.base);
    target_ = path.target;
    report_.api = dialect.name();
    responder.on_hangup([call = call_, gone = hung_up_] {
      *gone = true;
      call->cancel();
    });
  }

  net::Task<> pass(Treatment treatment) {
    Step prepare = [&] {
      if (treatment == Treatment::counted) return prepare_count(context_, dialect_, request_);
      return identity::authenticate(context_.core.tokens(), request_)
          .map([](const access::Principal&) {});
    };
    Result<> done;
    if (treatment == Treatment::counted) done = co_await weigh_body();
    if (done) done = co_await on_worker(std::move(prepare));
    if (done) done = co_await ask();
    if (done) done = co_await pass_body();
    if (!done) co_await outlet_.fail(done.error());
  }

  net::Task<> run_checked() {
    Step open = [this] {
      return still_wanted()
          .and_then([&] { return open_exchange(context_, dialect_, request_, report_); })
          .map([&](Opened opened) { opened_ = std::move(opened); });
    };
    Result<> done = co_await weigh_body();
    if (done) done = co_await on_worker(std::move(open));
    if (done) {
      conversation_ = exchange().header().id;
      outlet_.add_header("X-Seamline-Conversation-Id", conversation_.str());
      if (auto& own = opened_.own_answer)
        call_ = std::make_shared<OwnCall>(std::move(*own), opened_.question->streams());
      done = co_await ask();
    }
    if (done) done = co_await relay_answer();
    if (!done) co_await break_off(done.error());
    if (context_.report) context_.report(report_);
  }

 private:
  using Step = std::function<Result<>()>;

  guard::Exchange& exchange() const { return *opened_.exchange; }
  bool observes() const { return context_.core.policy().level == policy::Level::observe; }
  wire::TextGate text_gate() {
    return [this](std::size_t choice, std::string_view piece) {
      return exchange().pass_text(choice, piece);
    };
  }

  net::Task<Result<>> on_worker(Step step) {
    Result<> result;
    std::function<void()> work = [&] {
      try {
        result = step();
      } catch (const std::exception& exception) {
        spdlog::error("an exchange failed: {}", exception.what());
        result = fail(ErrorKind::internal,
                      "the exchange could not be checked or recorded; the server's log says why");
      }
    };
    const auto start = SteadyClock::now();
    std::string caller = is_heavy_ ? identity::caller_of(request_) : report_.user.str();
    if (is_heavy_) {
      co_await context_.workers.run_heavy(std::move(caller), std::move(work));
    } else {
      co_await context_.workers.run_for(std::move(caller), std::move(work));
    }
    report_.checking += SteadyClock::now() - start;
    co_return result;
  }

  // Only an unpacked body shows how much work it is.
  net::Task<Result<>> weigh_body() {
    Result<> done;
    if (net::find_header(request_.headers, "Content-Encoding") != nullptr) {
      Step unpack = [this] {
        return identity::authenticate(context_.core.tokens(), request_)
            .and_then([&](const access::Principal&) {
              return net::decode_body(request_, context_.limits.bytes);
            });
      };
      done = co_await on_worker(std::move(unpack));
    }
    is_heavy_ = request_.body.size() > kLargestLightBody;
    co_return done;
  }

  net::Task<Result<>> ask() {
    net::Request upstream{request_.method, target_, identity::passing(request_.headers),
                          std::move(request_.body)};
    auto head = co_await call_->send(std::move(upstream));
    if (!head) co_return fail(head.error());
    report_.provider_status = head->status;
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
                 (opened_.question->streams() && !type.starts_with("application/json"));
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
    auto stream = opened_.question->read_stream(text_gate());
    stream_ = stream.get();
    answer_ = std::move(stream);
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
      Step take = [this] { return take_events(); };
      Result<> taken;
      if (exchange().scene.tainted) {
        taken = co_await on_worker(std::move(take));
      } else {
        taken = take();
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
      if (observes() && (step->waits || !rest_.empty())) {
        rest_ += event->raw;
        continue;
      }
      outlet_.queue(observes() ? event->raw : step->events);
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

  // Closes the exchange too, unless policy has it wait for someone's decision.
  Result<> judge() {
    if (!is_stream_) {
      auto answer = opened_.question->read_answer(rest_, text_gate());
      if (!answer) return fail(answer.error());
      answer_ = std::move(*answer);
      if (!answer_) return {};
    }
    auto proposals = answer_->proposals();
    if (!proposals) return fail(proposals.error());
    proposals_ = std::move(*proposals);
    for (wire::Proposal& proposal : proposals_)
      proposal.reasoning = wire::continued_record(exchange().earlier_reasoning, proposal.reasoning);
    if (context_.core.policy().approvals.wait.count() > 0) awaited_ = exchange().ask(proposals_);
    return awaited_.empty() ? close() : Result<>();
  }

  Result<> close() {
    auto outcome = exchange().close(proposals_);
    if (!outcome) return fail(outcome.error());
    outcome_ = std::move(*outcome);
    const auto closed = std::move(opened_.exchange);
    report_.count(proposals_, outcome_);
    if (outcome_.refusal || (observes() && !opened_.question->is_kept())) return {};
    std::string rest = answer_->release(outcome_);
    keep_answer();
    if (!observes()) rest_ = std::move(rest);
    return {};
  }

  void keep_answer() {
    const wire::Given given = opened_.question->is_kept() ? answer_->given() : wire::Given();
    if (given.id.empty()) return;
    opened_.question->keep_answer(*opened_.responses, given);
    report_.new_bytes += opened_.responses->commit(conversation_);
  }

  net::Task<Result<>> conclude() {
    Result<> done = still_wanted();
    if (done) done = co_await on_worker(std::bind_front(&Relay::judge, this));
    if (done && !awaited_.empty()) done = co_await await_decisions();
    if (!done) co_return done;

    name_approvals(outcome_.approvals);
    if (outcome_.refusal) {
      const Error refusal{ErrorKind::forbidden, outcome_.refusal->message, outcome_.refusal->code};
      co_await outlet_.fail(refusal, outcome_.metadata);
    } else {
      co_await outlet_.finish(std::move(rest_));
    }
    co_return Result<>();
  }

  net::Task<Result<>> await_decisions() {
    const auto deadline = SteadyClock::now() + context_.core.policy().approvals.wait;
    const auto executor = co_await boost::asio::this_coro::executor;
    boost::asio::steady_timer pause(executor);
    if (is_stream_) name_approvals(awaited_);
    const Step look = [this] {
      if (!exchange().any_waits(awaited_)) awaited_.clear();
      return Result<>();
    };
    Result<> done;
    while (done && !awaited_.empty() && SteadyClock::now() < deadline) {
      if (is_stream_ && (!outlet_.begun() || is_overdue())) co_await keep_alive();
      pause.expires_after(kDecisionInterval);
      co_await pause.async_wait(boost::asio::use_awaitable);
      done = co_await on_worker(look);
      if (done) done = still_wanted();
    }
    if (done) done = co_await on_worker(std::bind_front(&Relay::close, this));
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
    report_.failure = error.kind;
    const Step abandon = [this] {
      exchange().abandon();
      if (stream_ != nullptr) keep_answer();
      return Result<>();
    };
    // Before the client hears of the failure, since it may send back at once what it has.
    if (opened_.exchange && (outlet_.begun() || *hung_up_)) co_await on_worker(abandon);
    if (!error_events_.empty()) {
      co_await outlet_.finish(std::move(error_events_));
    } else if (provider_error_) {
      co_await outlet_.fail_as_provider(*provider_error_);
    } else {
      co_await outlet_.fail(error);
    }
  }

  const Context& context_;
  const wire::Dialect& dialect_;
  net::Request& request_;
  Outlet outlet_;
  bool is_heavy_ = false;
  Report report_;
  Opened opened_;  // Its exchange is null again once it is stored.
  ConversationId conversation_;
  std::shared_ptr<net::Call> call_;
  std::string target_;  // The provider's.
  std::shared_ptr<std::atomic<bool>> hung_up_ = std::make_shared<std::atomic<bool>>(false);
  net::Response head_;  // The provider's.
  std::string rest_;    // The provider's bytes that wait for the verdict.

  std::unique_ptr<wire::Answer> answer_;
  std::vector<wire::Proposal> proposals_;
  std::vector<ApprovalId> awaited_;
  guard::Outcome outcome_;

  wire::StreamedAnswer* stream_ = nullptr;  // The answer, if it is streamed.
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
    co_await relay.pass(treatment);
  }
}

}  // namespace seamline::gateway
