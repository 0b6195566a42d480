#include "gateway/check.h"

#include "base/text.h"
#include "gateway/identity.h"
#include "guard/inbound.h"
#include "net/encoding.h"
#include "wire/own_answer.h"
#include "wire/sealed.h"

namespace seamline::gateway {
namespace {

void recognise_client(const net::Headers& headers, guard::Request& request) {
  const clients::FindHeader value_of = [&](std::string_view name) {
    const std::string* value = net::find_header(headers, name);
    return value == nullptr ? std::string_view() : std::string_view(*value);
  };
  request.client = clients::recognise_by_headers(value_of);
  if (request.client == nullptr) return;
  request.is_from_sub_agent = !value_of(request.client->sub_agent_header).empty();
  const std::string_view session = value_of(request.client->conversation_header);
  if (request.conversation.empty() && check_name("a session", session))
    request.conversation = session;
}

}  // namespace

bool is_compressed(const net::Headers& headers) {
  const std::string* encoding = net::find_header(headers, "Content-Encoding");
  return encoding != nullptr && !encoding->empty() &&
         !text::equal_ignoring_case(*encoding, "identity");
}

Result<> Check::admit() {
  return authenticate(context_.core.tokens(), request_).map([&](access::Principal principal) {
    principal_ = std::move(principal);
  });
}

Result<wire::Shelf*> Check::shelf_of(std::string_view named_in_body) {
  const auto user = user_of(principal_, request_, named_in_body);
  if (!user) return fail(user.error());
  return &shelf_.emplace(context_.core.store(), *user, observes());
}

Result<guard::Request> Check::read() {
  if (auto admitted = admit(); !admitted) return fail(admitted.error());
  auto conversation = conversation_of(request_);
  if (!conversation) return fail(conversation.error());
  if (auto decoded = net::decode_body(request_, context_.limits.bytes); !decoded) {
    return fail(decoded.error());
  }
  auto question = dialect_.read(request_.body, context_.limits,
                                [this](std::string_view user) { return shelf_of(user); });
  if (!question) return fail(question.error());
  question_ = std::move(*question);
  auto user = user_of(principal_, request_, question_->user());
  if (!user) return fail(user.error());
  report_.user = *user;
  if (context_.admit) {
    if (auto admitted = context_.admit(principal_, *user); !admitted) return fail(admitted.error());
  }

  guard::Request checked = question_->take_request();
  checked.principal = principal_;
  checked.user = std::move(*user);
  checked.conversation = std::move(*conversation);
  recognise_client(request_.headers, checked);
  return checked;
}

// The count is of what we would send. No model answers and nothing is recorded, so what we would
// not send is counted as it is: clients count fragments, and the counting APIs may name no user.
Result<> Check::prepare_count() {
  if (observes()) return admit();
  const auto checked = read();
  if (!checked) return checked.error().code == "missing_user" ? Result<>() : fail(checked.error());
  const auto inbound = context_.core.store().database().read(
      [&](store::Reader& reader) { return guard::receive(context_.core, reader, *checked); });
  if (inbound) request_.body = question_->rewrite(inbound->plan);
  return {};
}

void Check::copy_tools(std::vector<history::Tool>& tools) {
  const auto each_view = [&](const auto& visit) {
    for (history::Tool& tool : tools) {
      for (auto* view : {&tool.name, &tool.description, &tool.definition, &tool.schema})
        visit(*view);
    }
  };
  each_view([&](std::string_view view) { tools_ += view; });
  tools_.shrink_to_fit();
  std::size_t offset = 0;
  each_view([&](std::string_view& view) {
    view = std::string_view(tools_).substr(offset, view.size());
    offset += view.size();
  });
}

Result<> Check::open() {
  auto checked = read();
  if (!checked) return fail(checked.error());
  const bool continues = checked->messages.back().role == history::Role::assistant;
  if (continues) earlier_record_ = checked->messages.back().reasoning;
  copy_tools(checked->tools);
  auto exchange = guard::Exchange::open(context_.core, std::move(*checked));
  if (!exchange) return fail(exchange.error());
  exchange_ = std::move(*exchange);
  conversation_ = exchange_->conversation();
  report_.new_bytes = exchange_->new_bytes();

  const history::Rewrite& last = exchange_->plan().messages.back();
  if (last.reasoning) earlier_record_ = *last.reasoning;
  if (last.action != history::Rewrite::Action::keep) earlier_record_.clear();
  if (!observes()) request_.body = question_->rewrite(exchange_->plan());
  if (!exchange_->approved_calls().empty())
    own_answer_ = wire::answer_with_calls(dialect_, request_.body, exchange_->approved_calls());
  if (question_->is_kept()) {
    if (!shelf_) shelf_.emplace(context_.core.store(), report_.user, observes());
    question_->keep_request(*shelf_, conversation_);
  }
  question_->shed();
  return {};
}

wire::TextGate Check::text_gate() {
  return [this](std::size_t choice, std::string_view piece) {
    return exchange_->pass_text(choice, piece);
  };
}

wire::StreamedAnswer& Check::begin_stream() {
  auto stream = question_->read_stream(text_gate());
  wire::StreamedAnswer& begun = *stream;
  answer_ = std::move(stream);
  is_streamed_ = true;
  return begun;
}

Result<> Check::judge_whole(std::string_view body) {
  auto answer = question_->read_answer(body, text_gate());
  if (!answer) return fail(answer.error());
  answer_ = std::move(*answer);
  return answer_ ? judge() : Result<>();
}

Result<> Check::judge() {
  auto proposals = answer_->proposals();
  if (!proposals) return fail(proposals.error());
  proposals_ = std::move(*proposals);
  for (guard::Proposal& proposal : proposals_) {
    proposal.reasoning = wire::continued_record(earlier_record_, proposal.reasoning);
  }
  if (context_.core.policy().approvals.wait.count() > 0) awaited_ = exchange_->ask(proposals_);
  return awaited_.empty() ? close() : Result<>();
}

Result<> Check::look_for_decisions() {
  if (!exchange_->any_waits(awaited_)) awaited_.clear();
  return {};
}

Result<> Check::close() {
  auto outcome = exchange_->close(proposals_);
  if (!outcome) return fail(outcome.error());
  outcome_ = std::move(*outcome);
  const auto closed = std::move(exchange_);
  report_.holds = outcome_.holds;
  for (std::size_t index = 0; index < proposals_.size(); ++index) {
    const std::size_t released = outcome_.choices.at(index).calls.size();
    report_.calls_released += released;
    report_.calls_held += proposals_[index].calls.size() - released;
  }
  if (outcome_.refusal || (observes() && !question_->is_kept())) return {};
  std::string rest = answer_->release(outcome_);
  keep();
  if (!observes()) released_ = std::move(rest);
  return {};
}

Result<> Check::abandon() {
  exchange_->abandon();
  if (is_streamed_) keep();
  return {};
}

void Check::keep() {
  if (!question_->is_kept() || !shelf_) return;
  const wire::Given given = answer_->given();
  if (given.id.empty()) return;
  question_->keep_answer(*shelf_, given);
  report_.new_bytes += shelf_->commit(conversation_);
}

}  // namespace seamline::gateway
