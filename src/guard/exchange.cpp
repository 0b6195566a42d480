#include "guard/exchange.h"

#include <algorithm>

#include "guard/chat_decisions.h"
#include "guard/codes.h"
#include "guard/request_kind.h"
#include "guard/run.h"
#include "guard/scene.h"
#include "guard/turns.h"
#include "history/describe.h"
#include "history/envelope.h"
#include "history/respelling.h"

namespace seamline::guard {
namespace {

using history::Turn;
using history::TurnPtr;

bool is_finding(const Turn* turn) {
  return turn != nullptr && history::is_finding(turn->status);
}

bool ends_on_hold(const Choice& choice) {
  return !choice.untold_holds.empty() ||
         (!choice.rulings.empty() && std::ranges::none_of(choice.rulings, &Ruling::is_released));
}

// Of the request's last answer, if that is plain text which isn't on record; else empty.
std::string_view unknown_answer(const Request& request, const history::Intake& intake) {
  for (std::size_t index = request.messages.size(); index-- > 0;) {
    const history::Message& message = request.messages[index];
    if (message.role != history::Role::assistant || intake.turns[index] == nullptr) continue;
    const history::TurnStatus status = intake.turns[index]->status;
    const bool is_new = intake.draft_at.contains(intake.turns[index]);
    const bool is_unknown =
        is_new && status != history::TurnStatus::respelled && status != history::TurnStatus::pinned;
    return is_unknown && message.calls.empty() ? history::without_stop_mark(message.text) : "";
  }
  return {};
}

bool has_notice(const Turn* turn) {
  return turn->own_text().size() < turn->text.size();
}

}  // namespace

Exchange::Exchange(Core& core, Request request)
    : call_syntax(call_syntax_of(request)),
      is_chore(asks_for_chore(request, call_syntax)),
      is_delegated(is_chore || request.is_from_sub_agent),
      core_(core),
      request_(std::move(request)) {}

Result<std::shared_ptr<Exchange>> Exchange::open(Core& core, Request request) {
  std::shared_ptr<Exchange> opened(new Exchange(core, std::move(request)));
  Exchange& self = *opened;
  const Request& sent = self.request_;
  if (core.run() != nullptr) core.run()->note_results(sent.messages);
  Result<> examined = self.examine();
  if (const auto start = examined ? unknown_answer(sent, self.intake) : ""; !start.empty()) {
    core.store().database().refresh();
    core.open_answers().store_those_that_begin(sent.user, start);
    examined = self.examine();
  }
  if (!examined) return fail(examined.error());
  const bool rejects = core.policy().history.on_tamper == policy::TamperResponse::reject &&
                       !self.observes() && !self.intake.findings.empty();
  bool has_proposed = false;
  if (!rejects && !self.is_delegated) {
    self.reply_ = decide_in_chat(core, self);
    const chat_memory::Chat chat{sent.principal, self.header(), self.scene.turns, self.intake.turns,
                                 self.scene.tainted};
    has_proposed =
        self.memory_.emplace(core.memory_services(), chat).attend(self.intake, sent.messages);
    self.scene.tainted = self.intake.tainted;
  }
  self.make_plan();
  self.unstored_.assign(self.intake.drafts.begin(), self.intake.drafts.end());
  // Tampering, and the source of a memory, are recorded whatever becomes of the request.
  const bool shows_tampering = std::ranges::any_of(self.unstored_, is_finding, &TurnPtr::get);
  if (shows_tampering || has_proposed) self.store_early(shows_tampering);
  if (rejects) {
    return fail(ErrorKind::invalid,
                "the history differs from what Seamline recorded: " +
                    history::describe_finding(*self.intake.findings.front()) +
                    "; send it unchanged, or start a new conversation",
                "history_tampered");
  }
  self.own_tools();
  self.gate_.emplace(core.policy(), self.scene, core.readings());
  if (!self.is_chore) self.approved_calls = calls_to_hand_out(core, self);
  self.listing_ = core.open_answers().add(sent.user, opened);
  return opened;
}

Result<std::shared_ptr<Exchange>> Exchange::rehearse(Core& core, Request request) {
  std::shared_ptr<Exchange> opened(new Exchange(core, std::move(request)));
  return opened->examine().map([&] {
    opened->make_plan();
    return opened;
  });
}

std::shared_ptr<ledger::Record> Exchange::find_record(store::Reader& reader,
                                                      std::vector<Digest>& digests) {
  ledger::Ledger& ledger = core_.ledger();
  const bool has_id = !request_.conversation.empty();
  ConversationId id;
  if (has_id) {
    id = ledger.id_of(request_.user, request_.conversation);
  } else if (const auto hint = history::Marks::hint(request_.messages)) {
    id = ledger.recognise(reader, request_.user, *hint);
  }
  digests = ledger.digests_of(request_.messages, id);
  if (!has_id) {
    marks_.emplace(request_.messages, digests).find([&](const history::Mark& mark) {
      id = ledger.recognise(reader, request_.user, mark);
      return !id.empty();
    });
  }
  if (id.empty()) id = ConversationId(random_id("cnv"));
  return ledger.open(reader, request_.user, id, request_.conversation, [&] {
    // A known client may open a conversation with a chore, and go on with the user.
    const bool learns =
        core_.policy().memory.extract &&
        chat_memory::has_memory(core_.policy(), request_.principal, request_.user) &&
        (request_.client != nullptr || !(request_.wants_json || is_delegated));
    return std::string(history::preamble()) +
           (learns ? chat_memory::how_to_propose(core_.store().now()) : "");
  });
}

Result<> Exchange::examine() {
  const policy::Policy& policy = core_.policy();
  if (auto allowed = check_hosted_tools(policy, request_.tools); !allowed) return allowed;
  history::Sender sender{request_.client != nullptr && request_.client->sends_late_system_turns,
                         is_delegated};
  if (core_.run() != nullptr) sender.typed = core_.run()->typed_in(request_.conversation);
  return core_.store().database().read([&](store::Reader& reader) -> Result<> {
    std::vector<Digest> digests;
    record = find_record(reader, digests);
    for (std::size_t index = 0; index < digests.size(); ++index)
      request_.messages[index].digest = digests[index];
    const std::lock_guard lock(record->mutex);
    auto taken =
        take_in(record->conversation,
                {header().id, request_.messages, digests, request_.tools, core_.store().now(),
                 std::move(sender)},
                policy, [&](std::string_view text, const history::Passages& unstored) {
                  return core_.ledger().passages().find(reader, request_.user, text, unstored);
                });
    if (!taken) return fail(taken.error());
    intake = std::move(*taken);
    scene = scene_of(record->conversation, intake, request_.tools, call_syntax);
    if (observes()) return {};

    takes_codes = policy.decides_in_chat() && request_.principal.role != access::Role::guest;
    // A hold leaves no notice if it was an error, or went to the client's prompt.
    may_have_holds = intake.drafts.empty() || core_.run() != nullptr ||
                     std::ranges::any_of(scene.turns, has_notice);
    if (takes_codes && may_have_holds)
      codes_void_before = guard::codes_void_before(core_, reader, header().id);
    note_decisions(core_, reader, *this);
    return {};
  });
}

// The new turns' notes are final now.
void Exchange::make_plan() {
  for (const auto& draft : intake.drafts) render(core_, request_.user, *draft);
  std::string_view preamble = header().preamble;
  // Its second paragraph is on proposing memories.
  if (is_delegated) preamble = preamble.substr(0, preamble.find("\n\n"));
  may_propose_ = text::contains(preamble, "\n\n");
  const std::lock_guard lock(record->mutex);
  plan = observes() ? history::Plan{std::vector<history::Rewrite>(request_.messages.size())}
                    : history::make_plan(record->conversation, request_.messages, intake.turns,
                                         core_.policy().history.on_tamper, preamble);
  const history::Message& last = request_.messages.back();
  if (last.role == history::Role::assistant &&
      plan.messages.back().action == history::Rewrite::Action::keep)
    earlier_reasoning = plan.messages.back().reasoning.value_or(last.reasoning);
}

// The body is freed while the answer is awaited, and the gate reads no tool's whole definition.
void Exchange::own_tools() {
  const auto each_view = [&](const auto& visit) {
    for (history::Tool& tool : request_.tools) {
      tool.definition = {};
      for (auto* view : {&tool.name, &tool.description, &tool.schema}) visit(*view);
    }
  };
  std::size_t bytes = 0;
  each_view([&](std::string_view view) { bytes += view.size(); });
  tools_.reserve(bytes);
  each_view([&](std::string_view& view) {
    const std::size_t offset = tools_.size();
    view = std::string_view(tools_.append(view)).substr(offset);
  });
}

std::size_t Exchange::new_bytes() const {
  std::size_t bytes = 0;
  for (const auto& draft : intake.drafts) bytes += draft->bytes();
  return bytes;
}

// A known turn lives as long as its record, and a new one may never join that.
TurnPtr Exchange::turn_of(std::size_t message) const {
  const Turn* turn = intake.turns.at(message);
  const auto draft = intake.draft_at.find(turn);
  return draft != intake.draft_at.end() ? intake.drafts[draft->second] : TurnPtr(record, turn);
}

Occasion Exchange::occasion() const {
  return {header(),
          request_.principal,
          turn_number(),
          intake.tip == nullptr ? history::TurnId() : intake.tip->id,
          request_.is_from_sub_agent,
          may_have_holds};
}

AnswerText& Exchange::text_of(std::size_t choice) {
  while (texts_.size() <= choice)
    texts_.emplace_back(*gate_, call_syntax, request_.wants_json, observes(), may_propose_);
  return texts_[choice];
}

// A name that the model made up could hold anyone's text.
Hold Exchange::hold_of(const Ruling& ruling) const {
  const std::string& name = ruling.call->name;
  const bool is_known = core_.policy().tools.contains(name) ||
                        std::ranges::count(request_.tools, name, &history::Tool::name) > 0;
  return {is_known && !core_.secrets().find(name) ? name : "",
          name_of(ruling.verdict.findings.front().rule), observes()};
}

void Exchange::store_early(bool for_retry) {
  core_.store().database().write([&](store::Transaction& transaction) {
    std::vector<history::Mark> marks;
    if (marks_ && for_retry) marks.push_back(marks_->of_retry());
    store_turns(core_, transaction, header(), unstored_, marks);
  });
  unstored_.clear();
}

AnswerDraft Exchange::draft_of(std::string text) const {
  AnswerDraft draft{std::move(text)};
  if (!scene.tainted || history::Passages::is_short(draft.text)) return draft;
  draft.passages = core_.store().database().read([&](store::Reader& reader) {
    return core_.ledger().passages().find(reader, request_.user, draft.text, intake.passages);
  });
  return draft;
}

void Exchange::store_passed() {
  std::vector<TurnPtr> turns = unstored_;
  std::vector<history::Mark> marks;
  for (const AnswerText& text : texts_) {
    AnswerDraft draft = draft_of(text.passed());
    draft.may_be_cut = true;
    const TurnPtr answer = make_answer(core_, *this, draft, "", {});
    if (!answer) continue;
    turns.push_back(answer);
    if (marks_) std::ranges::copy(marks_->of_answer(*answer), std::back_inserter(marks));
  }
  if (turns.size() == unstored_.size()) return;
  std::erase_if(turns, [&](const TurnPtr& turn) { return is_stored(*turn); });
  core_.store().database().write([&](store::Transaction& transaction) {
    store_turns(core_, transaction, header(), turns, marks);
  });
  unstored_.clear();
}

void Exchange::store_if_it_begins(std::string_view start) {
  const std::lock_guard lock(mutex_);
  const auto begins = [&](const AnswerText& text) { return text::contains(text.passed(), start); };
  if (!is_over_ && std::ranges::any_of(texts_, begins)) store_passed();
}

// The hook knows a call by its id, so that must reach it as it is.
bool Exchange::may_go_to_prompt(const history::Call& call, const wire::Proposal& proposal) const {
  const auto is_plain = [](char c) { return text::is_alnum(c) || c == '_' || c == '-'; };
  if (core_.run() == nullptr || !core_.run()->can_ask(request_.conversation) || is_chore ||
      call.id.empty() || !std::ranges::all_of(call.id, is_plain) ||
      std::ranges::count(proposal.calls, call.id, &history::Call::id) > 1) {
    return false;
  }
  const std::lock_guard lock(record->mutex);
  return record->conversation.with_call(call.id).empty();
}

std::vector<Ruling> Exchange::rulings_on(std::size_t index, const wire::Proposal& proposal) {
  AnswerText& text = text_of(index);
  text.finish();
  std::vector<Ruling> rulings = judge_calls(core_, *gate_, header(), proposal.calls);
  for (Ruling& ruling : rulings)
    ruling.may_go_to_prompt = ruling.verdict.holds() && may_go_to_prompt(*ruling.call, proposal);
  for (Ruling& ruling : judge_calls(core_, *gate_, header(), text.written_calls()))
    rulings.emplace_back(std::move(ruling)).is_written = true;
  return rulings;
}

Choice Exchange::judge(std::size_t index, const wire::Proposal& proposal) {
  const AnswerText& text = text_of(index);
  Choice choice{.text = &text, .rulings = rulings_on(index, proposal), .reply = reply_};
  choice.draft = draft_of(text.passed() + proposal.refusal);
  choice.draft.reasoning = proposal.reasoning;
  choice.draft.may_be_cut = !proposal.refusal.empty();
  for (Ruling& ruling : choice.rulings) ruling.is_released = !ruling.verdict.holds();
  if (choice.rulings.empty() && reads_prose()) choice.untold_holds = untold_holds(core_, *this);
  // Such an answer may be a compaction, to which nothing can be added.
  const bool is_opaque = text.passed().empty() && !proposal.refusal.empty();
  if (memory_ && !observes() && !is_opaque) choice.memory = memory_->report_on(text.passed());
  return choice;
}

// Adds the answers to `turns`, and says what the client gets.
Outcome Exchange::conclude(std::span<const Choice> choices, std::vector<TurnPtr>& turns,
                           std::vector<history::Mark>& marks) const {
  Outcome outcome;
  json::Array holds;
  for (const Choice& choice : choices) {
    AnswerDraft draft = choice.draft;
    const std::string rest = rest_of_text(choice);
    draft.text.insert(choice.text->passed().size(), rest);
    wire::Release& release =
        outcome.choices.emplace_back(wire::Release{choice.text->kept_back() + rest});
    std::vector<history::Call> calls;
    for (std::size_t index = 0; index < choice.rulings.size(); ++index) {
      const Ruling& ruling = choice.rulings[index];
      if (ruling.verdict.holds() && (observes() || !ruling.is_released || ruling.goes_to_prompt()))
        outcome.holds.push_back(hold_of(ruling));
      if (!ruling.is_released) {
        if (ruling.approval) outcome.approvals.push_back(ruling.approval->id);
      } else if (!ruling.is_written) {
        release.calls.push_back(index);
        calls.push_back(*ruling.call);
      }
    }
    list_holds(choice, holds);
    const std::string notices = notices_of(core_, *this, choice, reads_prose());
    if (!reads_prose() && ends_on_hold(choice)) {
      outcome.refusal = Error{ErrorKind::forbidden, std::string(text::trim(notices)), "call_held"};
    }
    const std::string_view ours = reads_prose() ? notices : std::string_view();
    release.text += ours;
    const TurnPtr answer = make_answer(core_, *this, draft, ours, std::move(calls));
    if (!answer || outcome.refusal) continue;
    turns.push_back(answer);
    if (marks_) std::ranges::copy(marks_->of_answer(*answer), std::back_inserter(marks));
  }
  if (marks_ && !holds.empty()) marks.push_back(marks_->of_retry());
  outcome.metadata =
      json::Object()
          .set("conversation", header().id)
          .set("turn", turn_number())
          .set("tainted", scene.tainted)
          .set("holds", holds)
          .set_nonempty("memory", choices.empty() ? json::Object() : to_json(choices[0].memory))
          .str();
  return outcome;
}

bool Exchange::is_stored(const Turn& answer) const {
  const std::lock_guard lock(record->mutex);
  return record->conversation.find(answer.id) != nullptr;
}

std::string Exchange::pass_text(std::size_t choice, std::string_view piece) {
  const std::lock_guard lock(mutex_);
  return text_of(choice).pass(piece);
}

std::vector<ApprovalId> Exchange::ask(const std::vector<wire::Proposal>& proposals) {
  const std::lock_guard lock(mutex_);
  std::vector<Ruling> held;
  for (std::size_t index = 0; index < proposals.size() && !observes(); ++index) {
    for (Ruling& ruling : rulings_on(index, proposals[index])) {
      const bool is_asked =
          ruling.may_go_to_prompt && ruling.verdict.approver == policy::Approver::user;
      if (ruling.verdict.holds() && !is_asked) held.push_back(std::move(ruling));
    }
  }
  if (held.empty()) return {};
  // Whoever decides needs to see the turns that the findings name.
  core_.store().database().write([&](store::Transaction& transaction) {
    std::vector<history::Mark> marks;
    if (marks_) marks.push_back(marks_->of_retry());
    store_turns(core_, transaction, header(), unstored_, marks);
    for (Ruling& ruling : held) ask_for(core_, transaction, occasion(), ruling);
  });
  unstored_.clear();
  std::vector<ApprovalId> waiting;
  for (const Ruling& ruling : held) {
    if (ruling.approval && ruling.approval->status == access::ApprovalStatus::pending)
      waiting.push_back(ruling.approval->id);
  }
  return waiting;
}

bool Exchange::any_waits(const std::vector<ApprovalId>& approvals) const {
  return core_.store().database().read([&](store::Reader& reader) {
    return std::ranges::any_of(approvals, [&](const ApprovalId& id) {
      const auto approval = core_.approvals().find(reader, id);
      return approval && approval->status == access::ApprovalStatus::pending;
    });
  });
}

Result<Outcome> Exchange::close(const std::vector<wire::Proposal>& proposals) {
  const std::lock_guard lock(mutex_);
  is_over_ = true;
  std::vector<Choice> choices;
  bool decides = false;
  for (std::size_t index = 0; index < proposals.size(); ++index) {
    const Choice& choice = choices.emplace_back(judge(index, proposals[index]));
    decides |= !choice.text->disabled_links().empty() ||
               std::ranges::any_of(choice.rulings, leaves_record);
  }

  // Several choices would propose the same fact in several wordings.
  const bool proposes = memory_ && !observes() && reads_prose() && !choices.empty() &&
                        !choices[0].text->proposals().empty();
  decides |= proposes;

  Outcome outcome;
  std::vector<TurnPtr> turns;
  std::vector<history::Mark> marks;
  const auto finish = [&] {
    turns = unstored_;
    marks.clear();
    outcome = conclude(choices, turns, marks);
    std::erase_if(turns, [&](const TurnPtr& turn) { return is_stored(*turn); });
  };
  // Most answers need no decision, and keep the one writer free for others.
  if (!decides) finish();
  const auto write = [&](store::Transaction& transaction) {
    transaction.lock(core_.store().codec().owner_of(request_.user));
    if (proposes) memory_->propose(transaction, choices[0].text->proposals(), choices[0].memory);
    if (decides) {
      for (Choice& choice : choices) {
        for (Ruling& ruling : choice.rulings) settle(core_, transaction, occasion(), ruling);
        log_links(core_, transaction, occasion(), choice);
      }
      finish();
    }
    store_turns(core_, transaction, header(), turns, marks);
    if (memory_) memory_->record(transaction);
  };
  if (decides || !turns.empty()) core_.store().database().write(write);
  if (Run* run = core_.run()) {
    for (const Choice& choice : choices) hand_over_to_prompt(core_, *this, choice);
    if (!is_delegated) run->note_answer(std::ranges::any_of(choices, ends_on_hold));
  }
  return outcome;
}

void Exchange::abandon() {
  const std::lock_guard lock(mutex_);
  store_passed();
  is_over_ = true;
}

}  // namespace seamline::guard
