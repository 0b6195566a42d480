#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gateway/context.h"
#include "gateway/stored_shelf.h"
#include "net/http.h"

namespace seamline::gateway {

// The work that one request needs of the core. What returns a Result blocks, and throws if the
// database fails.
class Check {
 public:
  Check(const Context& context, const wire::Dialect& dialect, net::Request& request)
      : context_(context), dialect_(dialect), request_(request) {}

  // One of these three comes first. The last two put the provider's body in the request.
  Result<> admit();
  Result<> prepare_count();
  Result<> open();

  // These need open().
  const wire::Question& question() const { return *question_; }
  const ConversationId& conversation() const { return conversation_; }
  bool observes() const { return context_.core.policy().level == policy::Level::observe; }
  bool is_tainted() const { return exchange_->is_tainted(); }
  // If set, no provider is asked, and this stands for its answer.
  std::optional<std::string>& own_answer() { return own_answer_; }
  wire::StreamedAnswer& begin_stream();

  // The first is for a stream. Each closes the exchange, unless policy has it wait for someone's
  // decision.
  Result<> judge();
  Result<> judge_whole(std::string_view body);
  // While this isn't empty, the exchange waits. Then it needs close().
  const std::vector<ApprovalId>& awaited() const { return awaited_; }
  Result<> look_for_decisions();
  Result<> close();
  // Records what the client has of an answer that broke off.
  Result<> abandon();
  bool is_open() const { return exchange_ != nullptr; }

  const guard::Outcome& outcome() const { return outcome_; }
  // What the client has still to get; nothing if the provider's bytes pass as they are.
  std::optional<std::string>& released() { return released_; }
  Report& report() { return report_; }

 private:
  Result<guard::Request> read();
  Result<wire::Shelf*> shelf_of(std::string_view named_in_body);
  wire::TextGate text_gate();
  void copy_tools(std::vector<history::Tool>& tools);
  void keep();

  const Context& context_;
  const wire::Dialect& dialect_;
  net::Request& request_;
  access::Principal principal_;
  std::optional<StoredShelf> shelf_;
  std::unique_ptr<wire::Question> question_;
  std::string tools_;           // What the exchange's views point to, once the body is freed.
  std::string earlier_record_;  // The reasoning of an assistant turn that ends the request.
  std::unique_ptr<guard::Exchange> exchange_;  // Null again once it is stored.
  ConversationId conversation_;
  std::optional<std::string> own_answer_;

  std::unique_ptr<wire::Answer> answer_;
  bool is_streamed_ = false;
  std::vector<guard::Proposal> proposals_;
  std::vector<ApprovalId> awaited_;
  guard::Outcome outcome_;
  std::optional<std::string> released_;
  Report report_;
};

bool is_compressed(const net::Headers& headers);

}  // namespace seamline::gateway
