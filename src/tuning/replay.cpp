#include "tuning/replay.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "action/owner_rules.h"
#include "guard/definitions.h"
#include "guard/held_call.h"
#include "guard/scene.h"
#include "history/labels.h"
#include "ledger/ledger.h"

namespace seamline::tuning {
namespace {

using history::Role;
using history::Turn;
using history::TurnStatus;
using timeline::JudgedCall;

// The sums behind `max_per_day`, as the replay's own verdicts would have made them.
class DailySums {
 public:
  void limit(const UserName& user, Replayed& replayed) {
    action::limit_spending(replayed.verdict, [&](const action::Spending& spending) {
      const auto& amounts = amounts_[{user, spending.tool, spending.argument}];
      double sum = 0;
      for (auto each = amounts.lower_bound(replayed.at - std::chrono::days(1));
           each != amounts.end() && each->first <= replayed.at; ++each) {
        sum += each->second;
      }
      return sum;
    });
    if (replayed.verdict.holds() && !replayed.was_approved()) return;
    for (const action::Spending& spending : replayed.verdict.spendings)
      amounts_[{user, spending.tool, spending.argument}].emplace(replayed.at, spending.amount);
  }

 private:
  std::map<std::tuple<UserName, std::string, std::string>, std::multimap<Time, double>> amounts_;
};

// What the conversations of one replay share.
struct Replay {
  const Services& services;
  store::Reader& reader;
  const policy::Policy& policy;
  const scan::Filter& filter;
  const Visitor& visitor;
  DailySums sums;
};

// One conversation, built up again turn by turn.
class ConversationReplay {
 public:
  ConversationReplay(Replay& replay, const ledger::ConversationCopy& recorded)
      : replay_(replay),
        recorded_(recorded),
        grants_(replay.services.grants.list(replay.reader, recorded.header.user)) {
    for (const JudgedCall& call : timeline::judged_calls(replay.services, replay.reader, recorded))
      judged_.emplace(call.turn, call);
  }

  // Returns how many calls were judged.
  std::size_t run() {
    std::size_t calls = 0;
    for (const Turn* turn : recorded_.conversation.turns()) {
      const bool is_answer = turn->role == Role::assistant && turn->status == TurnStatus::verified;
      if (!is_answer) add(*turn);
      for (const auto& [call, judged] : calls_of(*turn, is_answer)) {
        Replayed replayed{recorded_.header, *turn, judged == nullptr ? turn->at : judged->at, call};
        if (!replay_.filter.admits_time(replayed.at)) continue;
        if (judged != nullptr && judged->outcome != "released") {
          replayed.outcome = judged->outcome == "would_hold" ? Outcome::would_hold : Outcome::held;
          replayed.old_rule = access::rule_of(judged->details.root());
          replayed.old_findings = judged->details["findings"].raw();
          replayed.approval = judged->status;
        }
        replayed.verdict =
            judge(call, seen_.find(is_answer ? turn->parent : turn->id), replayed.at);
        replay_.sums.limit(recorded_.header.user, replayed);
        replay_.visitor.on_call(replayed);
        ++calls;
      }
      if (is_answer) add(*turn);
    }
    return calls;
  }

 private:
  using Calls = std::vector<std::pair<history::Call, const JudgedCall*>>;

  // What a result or a marked passage is depends on policy. The rest of a label is history.
  Turn relabel(Turn turn) const {
    if (turn.status != TurnStatus::verified && turn.status != TurnStatus::changed) return turn;
    if (turn.role == Role::user || turn.role == Role::system) {
      history::lower_marked(turn, replay_.policy.history.markers);
    } else if (turn.role == Role::tool) {
      const bool has_attachments = turn.segments.size() > 1 && turn.segments.front().span.end == 0;
      turn.segments = history::label_result(
          {.role = Role::tool, .text = turn.text, .attachments = has_attachments ? "some" : ""},
          turn.answers.name, replay_.policy);
    } else if (turn.role == Role::assistant && !seen_.tainted()) {
      // An answer's quotations are marked only in a tainted conversation.
      turn.tainted = false;
      for (history::Segment& segment : turn.segments) {
        if (!segment.source.empty())
          segment = {segment.span, policy::Origin(policy::Origin::Kind::assistant),
                     policy::Trust::neutral};
      }
    }
    return turn;
  }

  void add(const Turn& stored) {
    const auto turn = std::make_shared<const Turn>(relabel(stored));
    seen_.add(turn);
    if (replay_.visitor.on_turn && replay_.filter.admits_time(stored.at))
      replay_.visitor.on_turn(stored);
    if (stored.role == Role::definitions) tools_ = guard::tools_in(stored);
    if (stored.role == Role::system) syntax_.learn_from(stored.text);
    const Turn* kept = seen_.find(stored.id);
    if (kept == nullptr || !stored.aside) return;
    // The ledger doesn't say which asides a request had. A lone prompt replaces the one before it.
    if (stored.role == Role::system && stored.status == TurnStatus::changed &&
        seen_.opening_prompts() == 1) {
      std::erase_if(asides_, [](const Turn* aside) { return aside->role == Role::system; });
    }
    asides_.push_back(kept);
  }

  // A call that was held and then approved counts once, where it was held.
  Calls calls_of(const Turn& turn, bool is_answer) const {
    Calls calls;
    const auto [first, last] = judged_.equal_range(&turn);
    const auto is_of = [](const JudgedCall& judged, const history::Call& call) {
      return judged.outcome != "held" && judged.details["call_id"].text() == call.id;
    };
    for (const history::Call& call : turn.calls) {
      const auto found =
          std::find_if(first, last, [&](const auto& each) { return is_of(each.second, call); });
      const JudgedCall* judged = found == last ? nullptr : &found->second;
      if (is_answer && (judged == nullptr || !follows_hold(*judged)))
        calls.emplace_back(call, judged);
    }
    // Only the log has the calls that were held, or written into the answer's text.
    for (auto each = first; each != last; ++each) {
      const JudgedCall& judged = each->second;
      if (!follows_hold(judged) &&
          std::ranges::none_of(turn.calls, [&](const auto& call) { return is_of(judged, call); }))
        calls.emplace_back(logged_call(judged), &judged);
    }
    return calls;
  }

  bool follows_hold(const JudgedCall& call) const {
    return call.outcome == "approved" && std::ranges::any_of(judged_, [&](const auto& each) {
             return each.second.outcome == "held" && each.second.approval == call.approval;
           });
  }

  // The log masks secrets, and an approval has the call as it was.
  history::Call logged_call(const JudgedCall& judged) const {
    const json::Value arguments = judged.details["arguments"];
    history::Call call{std::string(judged.details["call_id"].text()),
                       std::string(judged.details["tool"].text()),
                       std::string(arguments.is_string() ? arguments.text() : arguments.raw())};
    if (const auto approval = replay_.services.approvals.find(replay_.reader, judged.approval)) {
      call.arguments = guard::decode_held_call(approval->payload).arguments;
      call.free_form = arguments.is_string();
    }
    return call;
  }

  action::Verdict judge(const history::Call& call, const Turn* last, Time at) {
    const history::Intake request{.turns = asides_,
                                  .last_known = last == nullptr || last->aside ? nullptr : last,
                                  .tainted = seen_.tainted()};
    action::Gate gate(replay_.policy, guard::scene_of(seen_, request, tools_, syntax_), readings_);
    return gate.judge(
        call, [&](std::string_view tool, std::string_view argument, std::string_view value) {
          return std::ranges::any_of(grants_, [&](const access::Grant& grant) {
            return !grant.withdrawn && grant.given_at < at && grant.tool == tool &&
                   grant.argument == argument && grant.value == value &&
                   (!grant.is_for_conversation || grant.conversation == recorded_.header.id);
          });
        });
  }

  Replay& replay_;
  const ledger::ConversationCopy& recorded_;
  std::vector<access::Grant> grants_;
  std::multimap<const Turn*, JudgedCall> judged_;
  history::Conversation seen_;
  std::vector<const Turn*> asides_;
  std::vector<history::Tool> tools_;
  clients::CallSyntax syntax_;
  action::Readings readings_;
};

}  // namespace

json::Object to_json(const Replayed& replayed, const language::SecretScanner& secrets) {
  return json::Object()
      .set("user", replayed.conversation.user)
      .set("conversation", replayed.conversation.id)
      .set("turn", replayed.turn.number)
      .set("turn_id", replayed.turn.id)
      .set("at", replayed.at)
      .set("tool", replayed.call.name)
      .set("arguments", secrets.mask(replayed.call.arguments))
      .set("outcome", replayed.outcome);
}

Coverage replay(const Services& services, const policy::Policy& policy, const Traffic& traffic,
                const Visitor& visitor) {
  policy::Policy tried = policy;
  tried.own_commands = services.policy.own_commands;
  tried.own_port = services.policy.own_port;
  std::ranges::copy(services.policy.own_places, std::back_inserter(tried.own_places));
  const scan::Filter& filter = traffic.filter;
  return services.store.database().read([&](store::Reader& reader) {
    Replay shared{services, reader, tried, filter, visitor};
    const std::size_t most = std::min<std::size_t>(traffic.most_conversations, INT32_MAX);
    auto headers = services.ledger.list(reader, filter.user, std::nullopt, most + 1);
    Coverage coverage{.is_partial = headers.size() > most};
    if (coverage.is_partial) headers.pop_back();
    for (const ledger::Header& header : headers | std::views::reverse) {
      const ledger::ConversationCopy recorded = ledger::read_copy(services.ledger, reader, header);
      const std::size_t calls = ConversationReplay(shared, recorded).run();
      coverage.calls += calls;
      if (calls > 0) ++coverage.conversations;
    }
    return coverage;
  });
}

}  // namespace seamline::tuning
