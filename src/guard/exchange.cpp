#include "guard/exchange.h"

#include <algorithm>
#include <deque>

#include "guard/chat_decisions.h"
#include "guard/choice.h"
#include "guard/run.h"
#include "history/respelling.h"

namespace seamline::guard {
namespace {

using history::Turn;
using history::TurnPtr;

bool is_finding(const Turn* turn) {
  return turn != nullptr && history::is_finding(turn->standing);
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
    const history::Standing standing = intake.turns[index]->standing;
    const bool is_new =
        std::ranges::count(intake.drafts, intake.turns[index], &std::shared_ptr<Turn>::get) > 0;
    const bool is_unknown =
        is_new && standing != history::Standing::respelled && standing != history::Standing::pinned;
    return is_unknown && message.calls.empty() ? history::without_stop_mark(message.text) : "";
  }
  return {};
}

Result<Inbound> examine_settled(Core& core, const Request& request) {
  const auto look = [&] {
    return core.store().database().read(
        [&](store::Reader& reader) { return examine(core, reader, request); });
  };
  auto inbound = look();
  const std::string_view start = inbound ? unknown_answer(request, inbound->intake) : "";
  if (start.empty()) return inbound;
  core.open_answers().store_those_that_begin(request.user, start);
  return look();
}

}  // namespace

struct Exchange::State final : OpenAnswers::Answer {
  State(Core& shared, Request sent) : core(shared), request(std::move(sent)) {}

  bool observes() const { return core.policy().level == policy::Level::observe; }
  bool reads_prose() const {
    return !request.wants_json && !request.forces_call && !inbound.is_chore;
  }
  Occasion occasion() const {
    const Turn* tip = inbound.intake.tip;
    return {inbound.header(),          request.principal,
            inbound.turn_number(),     tip == nullptr ? history::TurnId() : tip->id,
            request.is_from_sub_agent, inbound.may_have_holds};
  }

  AnswerText& text_of(std::size_t choice) {
    while (texts.size() <= choice)
      texts.emplace_back(*gate, inbound.call_syntax, request.wants_json, observes(),
                         inbound.may_propose);
    return texts[choice];
  }

  bool rejects() const {
    return core.policy().history.on_tamper == policy::TamperResponse::reject && !observes() &&
           !inbound.intake.findings.empty();
  }

  // A name that the model made up could hold anyone's text.
  Hold hold_of(const Ruling& ruling) const {
    const std::string& name = ruling.call->name;
    const bool is_known = core.policy().tools.contains(name) ||
                          std::ranges::count(request.tools, name, &history::Tool::name) > 0;
    return {is_known && !core.secrets().find(name) ? name : "",
            name_of(ruling.verdict.findings.front().rule), observes()};
  }

  void store_early(bool for_retry);
  void store_passed();
  void store_if_it_begins(std::string_view start) override;
  bool may_go_to_prompt(const history::Call& call, const Proposal& proposal) const;
  std::vector<Ruling> rulings_on(std::size_t index, const Proposal& proposal);
  AnswerDraft draft_of(std::string text) const;
  Choice judge(std::size_t index, const Proposal& proposal);
  Outcome conclude(std::span<const Choice> choices, std::vector<TurnPtr>& turns,
                   std::vector<history::Mark>& marks) const;
  bool is_stored(const Turn& answer) const;

  Core& core;
  Request request;
  Inbound inbound;
  std::string reply;  // To the user's code.
  std::vector<history::Call> approved_calls;
  std::shared_ptr<void> listing;  // Among the open answers.

  std::mutex mutex;  // Guards the rest, which another request may have stored.
  bool is_over = false;
  std::vector<TurnPtr> unstored;
  std::optional<action::Gate> gate;
  std::optional<chat_memory::Session> memory;  // Only where the user is asking.
  std::deque<AnswerText> texts;
};

void Exchange::State::store_early(bool for_retry) {
  core.store().database().write([&](store::Transaction& transaction) {
    std::vector<history::Mark> marks;
    if (inbound.marks && for_retry) marks.push_back(inbound.marks->of_retry());
    store_turns(core, transaction, inbound.header(), unstored, marks);
  });
  unstored.clear();
}

AnswerDraft Exchange::State::draft_of(std::string text) const {
  AnswerDraft draft{std::move(text)};
  if (!inbound.scene.tainted || history::Passages::is_short(draft.text)) return draft;
  draft.passages = core.store().database().read([&](store::Reader& reader) {
    return core.ledger().find_passages(reader, request.user, draft.text, inbound.intake.passages);
  });
  return draft;
}

void Exchange::State::store_passed() {
  std::vector<TurnPtr> turns = unstored;
  std::vector<history::Mark> marks;
  for (const AnswerText& text : texts) {
    AnswerDraft draft = draft_of(text.passed());
    draft.may_be_cut = true;
    const TurnPtr answer = make_answer(core, inbound, draft, "", {});
    if (!answer) continue;
    turns.push_back(answer);
    if (inbound.marks)
      std::ranges::copy(inbound.marks->of_answer(*answer), std::back_inserter(marks));
  }
  if (turns.size() == unstored.size()) return;
  std::erase_if(turns, [&](const TurnPtr& turn) { return is_stored(*turn); });
  core.store().database().write([&](store::Transaction& transaction) {
    store_turns(core, transaction, inbound.header(), turns, marks);
  });
  unstored.clear();
}

void Exchange::State::store_if_it_begins(std::string_view start) {
  const std::lock_guard lock(mutex);
  const auto begins = [&](const AnswerText& text) { return text::contains(text.passed(), start); };
  if (!is_over && std::ranges::any_of(texts, begins)) store_passed();
}

// The hook knows a call by its id, so that must reach it as it is.
bool Exchange::State::may_go_to_prompt(const history::Call& call, const Proposal& proposal) const {
  const auto is_plain = [](char c) { return text::is_alnum(c) || c == '_' || c == '-'; };
  if (core.run() == nullptr || !core.run()->can_ask(request.conversation) || inbound.is_chore ||
      call.id.empty() || !std::ranges::all_of(call.id, is_plain) ||
      std::ranges::count(proposal.calls, call.id, &history::Call::id) > 1) {
    return false;
  }
  const std::lock_guard lock(inbound.record->mutex);
  return inbound.record->conversation.with_call(call.id).empty();
}

std::vector<Ruling> Exchange::State::rulings_on(std::size_t index, const Proposal& proposal) {
  AnswerText& text = text_of(index);
  text.finish();
  std::vector<Ruling> rulings = judge_calls(core, *gate, inbound.header(), proposal.calls);
  for (Ruling& ruling : rulings)
    ruling.may_go_to_prompt = ruling.verdict.holds() && may_go_to_prompt(*ruling.call, proposal);
  for (Ruling& ruling : judge_calls(core, *gate, inbound.header(), text.written_calls()))
    rulings.emplace_back(std::move(ruling)).is_written = true;
  return rulings;
}

Choice Exchange::State::judge(std::size_t index, const Proposal& proposal) {
  const AnswerText& text = text_of(index);
  Choice choice{.text = &text, .rulings = rulings_on(index, proposal), .reply = reply};
  choice.draft = draft_of(text.passed() + proposal.refusal);
  choice.draft.reasoning = proposal.reasoning;
  choice.draft.may_be_cut = !proposal.refusal.empty();
  for (Ruling& ruling : choice.rulings) ruling.is_released = !ruling.verdict.holds();
  if (choice.rulings.empty() && reads_prose()) choice.untold_holds = untold_holds(core, inbound);
  // Such an answer may be a compaction, to which nothing can be added.
  const bool is_opaque = text.passed().empty() && !proposal.refusal.empty();
  if (memory && !observes() && !is_opaque) choice.memory = memory->report_on(text.passed());
  return choice;
}

// Adds the answers to `turns`, and says what the client gets.
Outcome Exchange::State::conclude(std::span<const Choice> choices, std::vector<TurnPtr>& turns,
                                  std::vector<history::Mark>& marks) const {
  Outcome outcome;
  json::Array holds;
  for (const Choice& choice : choices) {
    AnswerDraft draft = choice.draft;
    const std::string rest = rest_of_text(choice);
    draft.text.insert(choice.text->passed().size(), rest);
    Release& release = outcome.choices.emplace_back(Release{choice.text->kept_back() + rest});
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
    const std::string notices = notices_of(core, inbound, choice, reads_prose());
    if (!reads_prose() && ends_on_hold(choice)) {
      outcome.refusal = Error{ErrorKind::forbidden, std::string(text::trim(notices)), "call_held"};
    }
    const std::string_view ours = reads_prose() ? notices : std::string_view();
    release.text += ours;
    const TurnPtr answer = make_answer(core, inbound, draft, ours, std::move(calls));
    if (!answer || outcome.refusal) continue;
    turns.push_back(answer);
    if (inbound.marks)
      std::ranges::copy(inbound.marks->of_answer(*answer), std::back_inserter(marks));
  }
  if (inbound.marks && !holds.empty()) marks.push_back(inbound.marks->of_retry());
  outcome.metadata =
      json::Object()
          .set("conversation", inbound.header().id)
          .set("turn", inbound.turn_number())
          .set("tainted", inbound.scene.tainted)
          .set("holds", holds)
          .set_nonempty("memory", choices.empty() ? json::Object() : to_json(choices[0].memory))
          .str();
  return outcome;
}

bool Exchange::State::is_stored(const Turn& answer) const {
  const std::lock_guard lock(inbound.record->mutex);
  return inbound.record->conversation.find(answer.id) != nullptr;
}

Exchange::Exchange(std::shared_ptr<State> state) : state_(std::move(state)) {}
Exchange::~Exchange() = default;

Result<std::unique_ptr<Exchange>> Exchange::open(Core& core, Request request) {
  auto state = std::make_shared<State>(core, std::move(request));
  if (core.run() != nullptr) core.run()->note_results(state->request.messages);
  auto inbound = examine_settled(core, state->request);
  if (!inbound) return fail(inbound.error());
  state->inbound = std::move(*inbound);
  bool has_proposed = false;
  if (Inbound& in = state->inbound; !state->rejects() && !in.is_delegated) {
    state->reply = decide_in_chat(core, in);
    const chat_memory::Chat chat{state->request.principal, in.header(), in.scene.turns,
                                 in.intake.turns, in.scene.tainted};
    has_proposed = state->memory.emplace(core.memory_services(), chat)
                       .attend(in.intake, state->request.messages);
    in.scene.tainted = in.intake.tainted;
  }
  prepare(core, state->request, state->inbound);
  state->unstored.assign(state->inbound.intake.drafts.begin(), state->inbound.intake.drafts.end());
  // Tampering, and the source of a memory, are recorded whatever becomes of the request.
  const bool shows_tampering = std::ranges::any_of(state->unstored, is_finding, &TurnPtr::get);
  if (shows_tampering || has_proposed) state->store_early(shows_tampering);
  if (state->rejects()) {
    return fail(ErrorKind::invalid,
                "the history differs from what Seamline recorded: " +
                    describe_finding(*state->inbound.intake.findings.front()) +
                    "; send it unchanged, or start a new conversation",
                "history_tampered");
  }
  state->gate.emplace(core.policy(), state->inbound.scene, core.readings());
  if (!state->inbound.is_chore) state->approved_calls = calls_to_hand_out(core, state->inbound);
  state->listing = core.open_answers().add(state->request.user, state);
  state->request.messages = std::vector<history::Message>();
  return std::unique_ptr<Exchange>(new Exchange(std::move(state)));
}

const ConversationId& Exchange::conversation() const {
  return state_->inbound.header().id;
}

bool Exchange::observes() const {
  return state_->observes();
}

bool Exchange::is_tainted() const {
  return state_->inbound.scene.tainted;
}

std::size_t Exchange::new_bytes() const {
  std::size_t bytes = 0;
  for (const auto& draft : state_->inbound.intake.drafts) bytes += draft->bytes();
  return bytes;
}

const std::vector<history::Call>& Exchange::approved_calls() const {
  return state_->approved_calls;
}

const history::Plan& Exchange::plan() const {
  return state_->inbound.plan;
}

std::string Exchange::pass_text(std::size_t choice, std::string_view piece) {
  const std::lock_guard lock(state_->mutex);
  return state_->text_of(choice).pass(piece);
}

std::vector<ApprovalId> Exchange::ask(const std::vector<Proposal>& proposals) {
  State& state = *state_;
  const std::lock_guard lock(state.mutex);
  std::vector<Ruling> held;
  for (std::size_t index = 0; index < proposals.size() && !observes(); ++index) {
    for (Ruling& ruling : state.rulings_on(index, proposals[index])) {
      const bool is_asked =
          ruling.may_go_to_prompt && ruling.verdict.approver == policy::Approver::user;
      if (ruling.verdict.holds() && !is_asked) held.push_back(std::move(ruling));
    }
  }
  if (held.empty()) return {};
  // Whoever decides needs to see the turns that the findings name.
  state.core.store().database().write([&](store::Transaction& transaction) {
    std::vector<history::Mark> marks;
    if (state.inbound.marks) marks.push_back(state.inbound.marks->of_retry());
    store_turns(state.core, transaction, state.inbound.header(), state.unstored, marks);
    for (Ruling& ruling : held) ask_for(state.core, transaction, state.occasion(), ruling);
  });
  state.unstored.clear();
  std::vector<ApprovalId> waiting;
  for (const Ruling& ruling : held) {
    if (ruling.approval && ruling.approval->status == access::ApprovalStatus::pending)
      waiting.push_back(ruling.approval->id);
  }
  return waiting;
}

bool Exchange::any_waits(const std::vector<ApprovalId>& approvals) const {
  Core& core = state_->core;
  return core.store().database().read([&](store::Reader& reader) {
    return std::ranges::any_of(approvals, [&](const ApprovalId& id) {
      const auto approval = core.approvals().find(reader, id);
      return approval && approval->status == access::ApprovalStatus::pending;
    });
  });
}

Result<Outcome> Exchange::close(const std::vector<Proposal>& proposals) {
  State& state = *state_;
  const std::lock_guard lock(state.mutex);
  state.is_over = true;
  std::vector<Choice> choices;
  bool decides = false;
  for (std::size_t index = 0; index < proposals.size(); ++index) {
    const Choice& choice = choices.emplace_back(state.judge(index, proposals[index]));
    decides |= !choice.text->disabled_links().empty() ||
               std::ranges::any_of(choice.rulings, leaves_record);
  }

  // Several choices would propose the same fact in several wordings.
  const bool proposes = state.memory && !observes() && state.reads_prose() && !choices.empty() &&
                        !choices[0].text->proposals().empty();
  decides |= proposes;

  Outcome outcome;
  std::vector<TurnPtr> turns;
  std::vector<history::Mark> marks;
  const auto conclude = [&] {
    turns = state.unstored;
    marks.clear();
    outcome = state.conclude(choices, turns, marks);
    std::erase_if(turns, [&](const TurnPtr& turn) { return state.is_stored(*turn); });
  };
  // Most answers need no decision, and keep the one writer free for others.
  if (!decides) conclude();
  const auto record = [&](store::Transaction& transaction) {
    transaction.lock(state.core.store().codec().owner_of(state.request.user));
    if (proposes)
      state.memory->propose(transaction, choices[0].text->proposals(), choices[0].memory);
    if (decides) {
      for (Choice& choice : choices) {
        for (Ruling& ruling : choice.rulings)
          settle(state.core, transaction, state.occasion(), ruling);
        log_links(state.core, transaction, state.occasion(), choice);
      }
      conclude();
    }
    store_turns(state.core, transaction, state.inbound.header(), turns, marks);
    if (state.memory) state.memory->record(transaction);
  };
  if (decides || !turns.empty()) state.core.store().database().write(record);
  if (Run* run = state.core.run()) {
    for (const Choice& choice : choices) hand_over_to_prompt(state.core, state.inbound, choice);
    if (!state.inbound.is_delegated) run->note_answer(std::ranges::any_of(choices, ends_on_hold));
  }
  return outcome;
}

void Exchange::abandon() {
  const std::lock_guard lock(state_->mutex);
  state_->store_passed();
  state_->is_over = true;
}

}  // namespace seamline::guard
