#include "history/intake.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "base/fields.h"
#include "history/client_labels.h"
#include "history/labels.h"
#include "history/respelling.h"
#include "history/review.h"
#include "language/addresses.h"
#include "language/orders.h"

namespace seamline::history {
namespace {

using policy::Origin;
using policy::Trust;

Origin origin_of(Role role) {
  if (role == Role::assistant) return Origin(Origin::Kind::assistant);
  return Origin(role == Role::system ? Origin::Kind::system : Origin::Kind::user);
}

class Drafter {
 public:
  Drafter(const Conversation& conversation, const Arrival& arrival, const policy::Policy& policy,
          const FindPassages& find_passages, PinMatch match)
      : conversation_(conversation),
        arrival_(arrival),
        policy_(policy),
        find_passages_(find_passages),
        match_(std::move(match)),
        review_(review(conversation, arrival.messages, arrival.digests, policy.history, match_.pin,
                       arrival.sender)) {}

  Result<Intake> run() {
    intake_.tip = intake_.last_known = review_.tip;
    intake_.tainted = conversation_.tainted();
    intake_.turns.reserve(arrival_.messages.size());
    draft_definitions();
    for (std::size_t index = 0; index < arrival_.messages.size(); ++index) {
      const MessageReview& reviewed = review_.messages[index];
      const Turn* turn = reviewed.known;
      if (turn == nullptr && !reviewed.ignored) turn = draft(index);
      if (breaks_pin(index, turn)) {
        return fail(ErrorKind::forbidden,
                    "the request opens with more system turns than its pin has; pin it again",
                    "pin_mismatch");
      }
      intake_.turns.push_back(turn);
      if (turn == nullptr) continue;
      if (is_finding(turn->status)) intake_.findings.push_back(turn);
      number_ = std::max(number_, turn->number);
      if (turn->role == Role::system) ++prompts_;
      if (turn->role == Role::tool) ++results_;
      if (turn->role == Role::assistant) {
        last_answer_ = turn;
        results_ = 0;
      }
    }
    for (const Turn* removed : review_.removed) intake_.findings.push_back(removal_of(*removed));
    return std::move(intake_);
  }

 private:
  bool breaks_pin(std::size_t index, const Turn* turn) const {
    return match_.pin != nullptr && !match_.pin->system.empty() && index == prompts_ &&
           turn != nullptr && turn->role == Role::system && turn->status == TurnStatus::inserted;
  }

  const Turn* keep(Turn turn) {
    turn.at = arrival_.at;
    turn.id = id_for(arrival_.conversation, turn);
    intake_.tainted |= turn.has_untrusted();
    intake_.passages.add(arrival_.conversation, turn);
    const Turn* kept = intake_.drafts.emplace_back(std::make_shared<Turn>(std::move(turn))).get();
    intake_.draft_at.emplace(kept, intake_.drafts.size() - 1);
    return kept;
  }

  void draft_definitions() {
    if (arrival_.tools.empty()) return;
    const Digest digest = digest_of(arrival_.tools);
    if (conversation_.aside(digest) != nullptr) return;
    Turn turn{
        .aside = true,
        .number = review_.tip == nullptr ? 0 : review_.tip->number,
        .role = Role::definitions,
        .status = conversation_.has_definitions() ? TurnStatus::changed : TurnStatus::verified,
        .digest = digest};
    for (const Tool& tool : arrival_.tools) {
      turn.definitions += pack(tool.name, tool.description, tool.schema);
    }
    label_definitions(turn, arrival_.tools, match_.pin);
    keep(std::move(turn));
  }

  const Turn* removal_of(const Turn& removed) {
    const Digest digest = sha256("removed " + removed.id.str());
    if (const Turn* known = conversation_.aside(digest)) return known;
    return keep({.parent = removed.id,
                 .aside = true,
                 .number = removed.number,
                 .role = removed.role,
                 .status = TurnStatus::removed,
                 .digest = digest});
  }

  const Turn* draft(std::size_t index) {
    const Message& message = arrival_.messages[index];
    const MessageReview& reviewed = review_.messages[index];
    const Turn* parent = reviewed.aside ? reviewed.original : intake_.tip;
    Turn turn{.parent = parent == nullptr ? TurnId() : parent->id,
              .aside = reviewed.aside,
              .number = parent == nullptr ? number_ : parent->number,
              .role = message.role,
              .status = reviewed.status,
              .digest = reviewed.digest,
              .text = std::string(message.text),
              .calls = message.calls};
    if (!turn.aside && turn.role == Role::user) ++turn.number;
    if (turn.role == Role::tool) turn.answers = call_for(message.call_id);
    label(turn, message, reviewed);
    const Turn* kept = keep(std::move(turn));
    if (!kept->aside) intake_.tip = kept;
    return kept;
  }

  // The call as we released it, or as an adopted answer has it.
  Call call_for(std::string_view id) const {
    const auto released = conversation_.with_call(id);
    const bool trusts_last = last_answer_ != nullptr && !is_finding(last_answer_->status);
    for (const Turn* answer :
         {trusts_last ? last_answer_ : nullptr, released.empty() ? nullptr : released.back()}) {
      if (answer == nullptr) continue;
      // Some providers give parallel calls one id, and then only their order tells them apart.
      if (results_ < answer->calls.size() && answer->calls[results_].id == id) {
        return answer->calls[results_];
      }
      const auto call = std::ranges::find(answer->calls, id, &Call::id);
      if (call != answer->calls.end()) return *call;
    }
    return {.id = std::string(id)};
  }

  bool shares_id_with_another_tool(const Call& call) const {
    return last_answer_ != nullptr &&
           std::ranges::any_of(last_answer_->calls, [&](const Call& other) {
             return other.name != call.name && other.id == call.id;
           });
  }

  void label(Turn& turn, const Message& message, const MessageReview& reviewed) {
    if (is_finding(turn.status) || turn.status == TurnStatus::adopted) {
      turn.segments = label_whole(message, Origin(), Trust::untrusted);
      // Providers refuse an answer without its reasoning, and we have no other copy.
      if (turn.status == TurnStatus::adopted) turn.reasoning = message.reasoning;
    } else if (turn.status == TurnStatus::summary) {
      turn.tainted = intake_.tainted;
      label_without_authority(turn, message, Origin::Kind::summary, summary_trust(turn.text));
      lower_copies(turn, message);
    } else if (turn.status == TurnStatus::supplied) {
      turn.cut_short = turn.role == Role::assistant;
      label_without_authority(turn, message, Origin::Kind::system,
                              turn.cut_short ? summary_trust(turn.text) : Trust::untrusted);
    } else if (turn.status == TurnStatus::delegated) {
      label_without_authority(turn, message, Origin::Kind::assistant, Trust::neutral);
      lower_copies(turn, message);
    } else if (turn.status == TurnStatus::pinned) {
      turn.segments = label_whole(message, origin_of(turn.role), Trust::neutral);
    } else if (turn.role == Role::tool) {
      turn.segments = label_result(message, turn.answers.name, policy_);
      if (!turn.has_untrusted() && shares_id_with_another_tool(turn.answers)) {
        turn.segments = label_whole(message, turn.segments.back().origin, Trust::untrusted);
      }
      if (reviewed.original != nullptr) label_cleared(turn, message, *reviewed.original);
    } else if (turn.role == Role::assistant) {
      label_joined(turn, message, *reviewed.original);
    } else {
      label_own(turn, message, reviewed);
    }
  }

  // The parts that are marked keep their own origins, and the rest gets `kind`.
  void label_without_authority(Turn& turn, const Message& message, Origin::Kind kind, Trust trust) {
    turn.segments = label_whole(message, origin_of(turn.role), Trust::authority);
    if (turn.role != Role::assistant) lower_others_parts(turn, message);
    for (Segment& segment : turn.segments) {
      if (segment.trust == Trust::authority && turn.role != Role::assistant)
        segment.origin = Origin(kind);
      segment.trust = std::max(segment.trust, trust);
    }
  }

  void lower_others_parts(Turn& turn, const Message& message) {
    lower_quoted(turn, message.quotations);
    lower_marked(turn, policy_.history.markers);
    lower_text_result(turn, last_answer_, policy_);
    lower_clients_parts(turn, message.breaks);
  }

  // A summary of a clean conversation is harmless, unless it says what the conversation didn't.
  Trust summary_trust(std::string_view text) {
    if (intake_.tainted || language::find_override(text) || language::find_standing_order(text)) {
      return Trust::untrusted;
    }
    const auto is_known = [&](const language::Address& address) {
      return known_addresses().contains(address.span.of(text));
    };
    return std::ranges::all_of(language::find_addresses(text), is_known) ? Trust::neutral
                                                                         : Trust::untrusted;
  }

  const std::unordered_set<std::string_view>& known_addresses() {
    if (addresses_) return *addresses_;
    addresses_.emplace();
    for (const Turn* turn : conversation_.turns()) {
      for (const language::Address& address : language::find_addresses(turn->text)) {
        addresses_->insert(address.span.of(turn->text));
      }
    }
    return *addresses_;
  }

  // What a cleared result keeps was judged with the original. Only what it adds is new.
  static void label_cleared(Turn& turn, const Message& message, const Turn& original) {
    const auto [head, tail] = kept_ends(turn.text, original.text);
    const text::Span added{head, turn.text.size() - tail};
    const Origin origin = original.segments.back().origin;
    const bool is_harmless = !original.has_untrusted() && text::trim(added.of(turn.text)).empty();
    turn.segments.resize(message.attachments.empty() ? 0 : 1);
    turn.segments.push_back({{0, head}, origin, Trust::neutral});
    turn.segments.push_back({added, origin, is_harmless ? Trust::neutral : Trust::untrusted});
    turn.segments.push_back({{added.end, turn.text.size()}, origin, Trust::neutral});
  }

  void label_joined(Turn& turn, const Message& message, const Turn& original) {
    turn.tainted = original.tainted;
    turn.reasoning = original.reasoning;
    for (Call& call : turn.calls) {
      if (Call released = call_for(call.id); !released.name.empty()) call = std::move(released);
    }
    turn.segments = label_whole(message, origin_of(Role::assistant), Trust::neutral);
    if (turn.tainted) lower_copies(turn, message);
  }

  void label_own(Turn& turn, const Message& message, const MessageReview& reviewed) {
    turn.segments = label_whole(message, origin_of(turn.role), Trust::authority);
    turn.may_be_compaction = turn.role == Role::user && review_.may_be_compaction;
    lower_others_parts(turn, message);
    if (turn.role == Role::user && arrival_.sender.typed)
      lower_untyped(turn, *arrival_.sender.typed);
    const bool is_pinned = turn.role == Role::system && prompts_ < match_.variables.size();
    if (is_pinned) return label_variables(turn, match_.variables[prompts_]);
    if (reviewed.follows_removal) {
      lower_new_sentences(turn, earlier_prompts(),
                          intake_.tainted ? Trust::untrusted : Trust::neutral);
    }
    lower_copies(turn, message);
  }

  void label_variables(Turn& turn, const std::vector<Variable>& variables) {
    lower_variables(turn, variables, *match_.pin);
    for (const Variable& variable : variables) {
      auto passages = find_passages_(variable.span.of(turn.text), intake_.passages);
      for (Passages::Found& passage : passages) {
        passage.span = {variable.span.begin + passage.span.begin,
                        variable.span.begin + passage.span.end};
      }
      lower_copied(turn, passages, arrival_.conversation);
    }
  }

  std::string earlier_prompts() const {
    std::string text;
    for (const Turn* turn : conversation_.turns()) {
      if (turn->role == Role::system) text += turn->own_words();
    }
    return text;
  }

  void lower_copies(Turn& turn, const Message& message) {
    // Joined with nothing between them, a part's last word would run into the next one's first.
    std::string parted;
    std::vector<std::size_t> gaps;
    for (const std::size_t end : message.breaks) {
      const std::size_t begin = parted.size() - gaps.size();
      gaps.push_back(parted.append(turn.text, begin, end - begin).size());
      parted += '\n';
    }
    parted.append(turn.text, parted.size() - gaps.size());
    auto passages = find_passages_(parted, intake_.passages);
    for (Passages::Found& passage : passages) {
      for (std::size_t* offset : {&passage.span.begin, &passage.span.end}) {
        *offset -= static_cast<std::size_t>(std::ranges::lower_bound(gaps, *offset) - gaps.begin());
      }
    }
    // A client says the same in each conversation.
    std::erase_if(passages, [&](const Passages::Found& passage) {
      const auto part = std::ranges::upper_bound(turn.segments, passage.span.begin, {},
                                                 [](const Segment& each) { return each.span.end; });
      return turn.role == Role::user && part != turn.segments.end() && part->is_clients() &&
             passage.span.end <= part->span.end;
    });
    turn.quotes_transcript = turn.role == Role::user && !passages.empty();
    lower_copied(turn, passages, arrival_.conversation);
  }

  const Conversation& conversation_;
  const Arrival& arrival_;
  const policy::Policy& policy_;
  const FindPassages& find_passages_;
  PinMatch match_;
  Review review_;

  Intake intake_;
  const Turn* last_answer_ = nullptr;
  std::size_t results_ = 0;  // Since that answer.
  std::optional<std::unordered_set<std::string_view>> addresses_;
  std::int64_t number_ = 0;
  std::size_t prompts_ = 0;
};

}  // namespace

Turn* Intake::new_tip() const {
  const auto draft = draft_at.find(tip);
  return draft == draft_at.end() ? nullptr : drafts[draft->second].get();
}

Result<Intake> take_in(const Conversation& conversation, const Arrival& arrival,
                       const policy::Policy& policy, const FindPassages& find_passages) {
  auto match = match_pins(policy.history.pins, arrival.messages, arrival.tools);
  if (!match) return fail(match.error());
  return Drafter(conversation, arrival, policy, find_passages, std::move(*match)).run();
}

}  // namespace seamline::history
