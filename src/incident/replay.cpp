#include "incident/replay.h"

#include <algorithm>
#include <map>

#include "action/gate.h"
#include "base/fields.h"
#include "guard/held_call.h"
#include "history/labels.h"

namespace seamline::incident {
namespace {

using history::Role;
using history::Standing;
using history::Turn;

// What a result or a marked passage is depends on policy. The rest of a label is history.
Turn relabel(Turn turn, const policy::Policy& policy) {
  if (turn.standing != Standing::verified && turn.standing != Standing::changed) return turn;
  if (turn.role == Role::user || turn.role == Role::system) {
    history::lower_marked(turn, policy.history.markers);
  } else if (turn.role == Role::tool) {
    const bool has_attachments = turn.segments.size() > 1 && turn.segments.front().span.end == 0;
    turn.segments = history::label_result(
        {.role = Role::tool, .text = turn.text, .attachments = has_attachments ? "some" : ""},
        turn.answers.name, policy);
  }
  return turn;
}

std::vector<history::Tool> tools_in(const Turn& turn) {
  std::vector<history::Tool> tools;
  for (FieldReader fields(turn.definitions); !fields.done();) {
    history::Tool& tool = tools.emplace_back();
    tool.name = fields.next();
    tool.description = fields.next();
    tool.schema = fields.next();
  }
  return tools;
}

// One conversation, built up again turn by turn.
class Replay {
 public:
  Replay(guard::Core& core, store::Reader& reader, const Dossier& dossier,
         const policy::Policy& policy)
      : core_(core), reader_(reader), dossier_(dossier), policy_(policy) {
    for (const JudgedCall& call : judged_calls(core, reader, dossier))
      judged_.emplace(call.turn, call);
    grants_ = core.grants().list(reader, dossier.header.user);
  }

  // Returns whether any call was judged.
  bool run(const Filter& filter, const std::function<void(const Replayed&)>& visit) {
    bool has_calls = false;
    for (const Turn* turn : dossier_.conversation.turns()) {
      const bool is_answer = turn->role == Role::assistant && turn->standing == Standing::verified;
      if (!is_answer) add(*turn);
      for (const auto& [call, judged] : calls_of(*turn, is_answer)) {
        const Time at = judged == nullptr ? turn->at : judged->at;
        if (!filter.admits_time(at)) continue;
        Replayed replayed{dossier_, turn->number, at, call, tools_};
        if (judged != nullptr && judged->outcome != "released") {
          replayed.was_held = true;
          replayed.old_rule = judged->details["findings"].at(0)["rule"].text();
          replayed.was_approved = judged->status == access::ApprovalStatus::approved ||
                                  judged->status == access::ApprovalStatus::spent;
        }
        replayed.verdict = judge(call, seen_.find(is_answer ? turn->parent : turn->id), at);
        visit(replayed);
        has_calls = true;
      }
      if (is_answer) add(*turn);
    }
    return has_calls;
  }

 private:
  using Calls = std::vector<std::pair<history::Call, const JudgedCall*>>;

  void add(const Turn& turn) {
    seen_.add(std::make_shared<Turn>(relabel(turn, policy_)));
    if (turn.role == Role::definitions) tools_ = tools_in(turn);
  }

  // A call that was held and then approved counts once, where it was held.
  Calls calls_of(const Turn& turn, bool is_answer) const {
    Calls calls;
    const auto [first, last] = judged_.equal_range(&turn);
    for (const history::Call& call : turn.calls) {
      const auto found = std::find_if(first, last, [&](const auto& each) {
        return each.second.outcome != "held" && each.second.details["call_id"].text() == call.id;
      });
      const JudgedCall* judged = found == last ? nullptr : &found->second;
      if (is_answer && (judged == nullptr || judged->outcome != "approved" || !was_held(*judged))) {
        calls.emplace_back(call, judged);
      }
    }
    for (auto each = first; each != last; ++each) {
      if (each->second.outcome == "held")
        calls.emplace_back(held_call(each->second), &each->second);
    }
    return calls;
  }

  bool was_held(const JudgedCall& approved) const {
    return std::ranges::any_of(judged_, [&](const auto& each) {
      return each.second.outcome == "held" && each.second.approval == approved.approval;
    });
  }

  // The log masks secrets, and the approval has the call as it was.
  history::Call held_call(const JudgedCall& judged) const {
    const json::Value arguments = judged.details["arguments"];
    history::Call call{std::string(judged.details["call_id"].text()),
                       std::string(judged.details["tool"].text()),
                       std::string(arguments.is_string() ? arguments.text() : arguments.raw())};
    if (const auto approval = core_.approvals().find(reader_, judged.approval)) {
      call.arguments = guard::decode_held_call(approval->payload).arguments;
      call.free_form = arguments.is_string();
    }
    return call;
  }

  action::Verdict judge(const history::Call& call, const Turn* last, Time at) {
    action::Scene scene{.tools = tools_, .tainted = seen_.tainted()};
    scene.turns.assign(seen_.turns().begin(), seen_.turns().end());
    std::ranges::copy_if(scene.turns, std::back_inserter(scene.authority), &Turn::aside);
    if (last != nullptr && !last->aside) {
      std::ranges::copy(seen_.line_to(last), std::back_inserter(scene.authority));
    }
    std::erase_if(scene.authority, [&](const Turn* turn) { return seen_.is_revoked(*turn); });
    action::Gate gate(policy_, std::move(scene), readings_);
    action::Verdict verdict = gate.judge(
        call, [&](std::string_view tool, std::string_view argument, std::string_view value) {
          return std::ranges::any_of(grants_, [&](const access::Grant& grant) {
            return !grant.withdrawn && grant.given_at < at && grant.tool == tool &&
                   grant.argument == argument && grant.value == value;
          });
        });
    gate.limit_spending_within_conversation(call, verdict);
    return verdict;
  }

  guard::Core& core_;
  store::Reader& reader_;
  const Dossier& dossier_;
  const policy::Policy& policy_;
  std::multimap<const Turn*, JudgedCall> judged_;
  std::vector<access::Grant> grants_;
  history::Conversation seen_;
  std::vector<history::Tool> tools_;
  action::Readings readings_;
};

}  // namespace

std::size_t replay(guard::Core& core, const policy::Policy& policy, const Filter& filter,
                   const std::function<void(const Replayed&)>& visit) {
  policy::Policy tried = policy;
  tried.own_commands = core.policy().own_commands;
  std::ranges::copy(core.policy().own_places, std::back_inserter(tried.own_places));
  std::size_t conversations = 0;
  core.store().database().read([&](store::Reader& reader) {
    each_dossier(core, reader, filter.user, [&](const Dossier& dossier) {
      if (Replay(core, reader, dossier, tried).run(filter, visit)) ++conversations;
      return true;
    });
  });
  return conversations;
}

}  // namespace seamline::incident
