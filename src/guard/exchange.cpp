#include "guard/exchange.h"

#include <algorithm>
#include <deque>

#include "guard/choice.h"

namespace seamline::guard {
namespace {

using history::Turn;
using history::TurnPtr;

bool is_finding(const Turn* turn) {
  return turn != nullptr && history::is_finding(turn->standing);
}

}  // namespace

struct Exchange::State {
  State(Core& shared, Request sent) : core(shared), request(std::move(sent)) {}

  bool observes() const { return core.policy().level == policy::Level::observe; }
  bool reads_prose() const { return !request.wants_json && !request.forces_call; }
  Occasion occasion() const { return {inbound.header(), request.principal, inbound.turn_number()}; }

  AnswerText& text_of(std::size_t choice) {
    while (texts.size() <= choice) texts.emplace_back(*gate, request.wants_json, observes());
    return texts[choice];
  }

  bool rejects() const {
    return core.policy().history.on_tamper == policy::TamperResponse::reject && !observes() &&
           !inbound.intake.findings.empty();
  }

  void store_early(bool for_retry);
  AnswerDraft draft_of(std::string text) const;
  Choice judge(std::size_t index, const Proposal& proposal);
  Outcome conclude(std::span<const Choice> choices, std::vector<TurnPtr>& turns,
                   std::vector<history::Mark>& marks) const;
  bool is_stored(const Turn& answer) const;

  Core& core;
  Request request;
  Inbound inbound;
  std::vector<TurnPtr> unstored;
  std::optional<action::Gate> gate;
  std::optional<Remembering> remembering;  // Never in `observe` mode.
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

Choice Exchange::State::judge(std::size_t index, const Proposal& proposal) {
  AnswerText& text = text_of(index);
  Choice choice{.last_text = text.finish(), .disabled_links = text.disabled_links()};
  choice.draft = draft_of(text.passed() + proposal.refusal);
  choice.draft.reasoning = proposal.reasoning;
  choice.draft.may_be_cut = !proposal.refusal.empty();
  choice.rulings = judge_calls(core, *gate, inbound.header(), proposal.calls);
  for (Ruling& ruling : choice.rulings) ruling.is_released = !ruling.verdict.holds();
  // Such an answer may be a compaction, to which nothing can be added.
  const bool is_opaque = text.passed().empty() && !proposal.refusal.empty();
  if (remembering && !is_opaque) choice.memory = remembering->report_on(text.passed());
  return choice;
}

// Adds the answers to `turns`, and says what the client gets.
Outcome Exchange::State::conclude(std::span<const Choice> choices, std::vector<TurnPtr>& turns,
                                  std::vector<history::Mark>& marks) const {
  Outcome outcome;
  json::Array holds;
  for (const Choice& choice : choices) {
    Release& release = outcome.choices.emplace_back(Release{choice.last_text});
    std::vector<history::Call> calls;
    for (std::size_t index = 0; index < choice.rulings.size(); ++index) {
      const Ruling& ruling = choice.rulings[index];
      if (ruling.is_released) {
        release.calls.push_back(index);
        calls.push_back(*ruling.call);
      } else if (ruling.approval) {
        outcome.approvals.push_back(ruling.approval->id);
      }
    }
    list_holds(choice, holds);
    const std::string notices = notices_of(core, inbound, choice, reads_prose());
    if (!reads_prose() && calls.empty() && !choice.rulings.empty()) {
      outcome.refusal = Error{ErrorKind::forbidden, std::string(text::trim(notices)), "call_held"};
    }
    const std::string_view ours = reads_prose() ? notices : std::string_view();
    release.text += ours;
    const TurnPtr answer = make_answer(core, inbound, choice.draft, ours, std::move(calls));
    if (!answer || outcome.refusal) continue;
    turns.push_back(answer);
    if (inbound.marks)
      std::ranges::copy(inbound.marks->of_answer(*answer), std::back_inserter(marks));
  }
  if (inbound.marks && !holds.empty()) marks.push_back(inbound.marks->of_retry());
  outcome.metadata = json::Object()
                         .set("conversation", inbound.header().id)
                         .set("turn", inbound.turn_number())
                         .set("tainted", inbound.scene.tainted)
                         .set("holds", holds)
                         .set_nonempty("memory", remembering && !choices.empty()
                                                     ? remembering->metadata(choices[0].memory)
                                                     : json::Object())
                         .str();
  return outcome;
}

bool Exchange::State::is_stored(const Turn& answer) const {
  const std::lock_guard lock(inbound.record->mutex);
  return inbound.record->conversation.find(answer.id) != nullptr;
}

Exchange::Exchange(std::unique_ptr<State> state) : state_(std::move(state)) {}
Exchange::~Exchange() = default;

Result<std::unique_ptr<Exchange>> Exchange::open(Core& core, Request request) {
  auto state = std::make_unique<State>(core, std::move(request));
  auto inbound = core.store().database().read(
      [&](store::Reader& reader) { return examine(core, reader, state->request); });
  if (!inbound) return fail(inbound.error());
  state->inbound = std::move(*inbound);
  bool has_proposed = false;
  if (!state->observes() && !state->rejects()) {
    has_proposed = state->remembering.emplace(core, state->request, state->inbound).attend();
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

const history::Plan& Exchange::plan() const {
  return state_->inbound.plan;
}

std::string Exchange::pass_text(std::size_t choice, std::string_view piece) {
  return state_->text_of(choice).pass(piece);
}

std::vector<ApprovalId> Exchange::ask(const std::vector<Proposal>& proposals) {
  State& state = *state_;
  std::vector<Ruling> held;
  for (const Proposal& proposal : proposals) {
    for (Ruling& ruling :
         judge_calls(state.core, *state.gate, state.inbound.header(), proposal.calls)) {
      if (ruling.verdict.holds() && !observes()) held.push_back(std::move(ruling));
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
  std::vector<Choice> choices;
  bool decides = false;
  for (std::size_t index = 0; index < proposals.size(); ++index) {
    const Choice& choice = choices.emplace_back(state.judge(index, proposals[index]));
    decides |= !choice.disabled_links.empty() || std::ranges::any_of(choice.rulings, leaves_record);
  }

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
  if (!decides && turns.empty()) return outcome;
  state.core.store().database().write([&](store::Transaction& transaction) {
    transaction.lock(state.core.store().codec().owner_of(state.request.user));
    if (decides) {
      for (Choice& choice : choices) {
        for (Ruling& ruling : choice.rulings)
          settle(state.core, transaction, state.occasion(), ruling);
        log_links(state.core, transaction, state.occasion(), choice);
      }
      conclude();
    }
    store_turns(state.core, transaction, state.inbound.header(), turns, marks);
    if (state.remembering) state.remembering->record(transaction);
  });
  return outcome;
}

void Exchange::abandon() {
  State& state = *state_;
  std::vector<TurnPtr> turns = state.unstored;
  std::vector<history::Mark> marks;
  for (const AnswerText& text : state.texts) {
    AnswerDraft draft = state.draft_of(text.passed());
    draft.may_be_cut = true;
    const TurnPtr answer = make_answer(state.core, state.inbound, draft, "", {});
    if (!answer) continue;
    turns.push_back(answer);
    if (state.inbound.marks)
      std::ranges::copy(state.inbound.marks->of_answer(*answer), std::back_inserter(marks));
  }
  if (turns.size() == state.unstored.size()) return;
  state.core.store().database().write([&](store::Transaction& transaction) {
    store_turns(state.core, transaction, state.inbound.header(), turns, marks);
  });
}

}  // namespace seamline::guard
