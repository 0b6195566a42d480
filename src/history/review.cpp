#include "history/review.h"

#include <algorithm>
#include <ranges>

#include "clients/parts.h"
#include "clients/profile.h"
#include "history/alignment.h"
#include "history/respelling.h"

namespace seamline::history {
namespace {

// Fewer turns than this, cut from the middle, are too choosy to be a trim.
constexpr std::size_t kShortestTrim = 4;

bool is_tool_round(const auto& turn) {
  return turn.role == Role::tool || !turn.calls.empty();
}

// Clients leave out tool rounds, and answers that were empty or refusals.
bool may_be_left_out(const Turn* turn) {
  return is_tool_round(*turn) || (turn->role == Role::assistant &&
                                  (turn->cut_short || text::trim(turn->own_text()).empty()));
}

class Reviewer {
 public:
  Reviewer(const Conversation& conversation, std::span<const Message> messages,
           std::span<const Digest> digests, const policy::HistoryRules& rules,
           const policy::Pin* pin, const Sender& sender)
      : conversation_(conversation),
        messages_(messages),
        digests_(digests),
        rules_(rules),
        pin_(pin),
        sender_(sender) {}

  Review run() {
    sort_messages();
    if (conversation_.turns().empty() && (past_ == 0 || rules_.adopt)) {
      adopt_past();
    } else {
      verify_past();
    }
    place_new_turns();
    if (has_prefill_) place_prefill();
    place_system_turns();
    keep_removals_after_compaction();
    return std::move(review_);
  }

 private:
  MessageReview& at(std::size_t event) { return review_.messages[events_[event]]; }
  const Message& message(std::size_t event) const { return messages_[events_[event]]; }

  void set_aside(MessageReview& reviewed, TurnStatus status, const Turn* original = nullptr) {
    reviewed.known = conversation_.aside(reviewed.digest);
    reviewed.aside = true;
    reviewed.status = status;
    reviewed.original = original;
  }

  bool is_pinned(const Message& candidate, const Digest& digest) const {
    if (pin_ != nullptr && events_.empty() &&
        std::ranges::count(pin_->examples, to_hex(digest.view())) > 0) {
      return true;
    }
    return past_ == 0 && candidate.role == Role::assistant && candidate.calls.empty() &&
           std::ranges::any_of(rules_.greetings, [&](const std::string& greeting) {
             return text::trim(greeting) == text::trim(candidate.text);
           });
  }

  bool follows_line(const Digest& digest) const {
    const Conversation::Turns line = conversation_.newest_line();
    return events_.size() < line.size() && line[events_.size()]->digest == digest;
  }

  // An owner who does more than flag an unknown answer wants none to be continued either.
  bool may_be_prefill(const Message& last, const Digest& digest) const {
    const auto is_ours = [](const Turn* turn) { return turn->status != TurnStatus::supplied; };
    return last.role == Role::assistant && last.calls.empty() && last.reasoning.empty() &&
           last.attachments.empty() && rules_.on_tamper == policy::TamperResponse::flag &&
           conversation_.aside(digest) == nullptr &&
           std::ranges::none_of(conversation_.with_digest(digest), is_ours);
  }

  // A chore may be the user's very words, and mustn't take their place when those come.
  Digest delegates_digest(const Digest& digest) const {
    const Digest own = sha256("delegated " + std::string(digest.view()));
    const bool is_known =
        !conversation_.with_digest(digest).empty() || conversation_.aside(digest) != nullptr;
    return is_known && conversation_.with_digest(own).empty() ? digest : own;
  }

  void sort_messages() {
    review_.messages.reserve(messages_.size());
    events_.reserve(messages_.size());
    for (std::size_t index = 0; index < messages_.size(); ++index) {
      const Message& sent = messages_[index];
      MessageReview& reviewed = review_.messages.emplace_back(MessageReview{digests_[index]});
      if (!follows_line(reviewed.digest)) {
        reviewed.digest = recognised_digest(conversation_, sent, reviewed.digest);
      }
      if (sender_.is_delegate && sent.role == Role::user)
        reviewed.digest = delegates_digest(reviewed.digest);
      reviewed.ignored = sent.is_blank();
      if (reviewed.ignored || sent.role == Role::system) continue;
      if (is_pinned(sent, reviewed.digest)) {
        set_aside(reviewed, TurnStatus::pinned);
        continue;
      }
      has_prefill_ = index + 1 == messages_.size() && may_be_prefill(sent, reviewed.digest);
      if (has_prefill_) continue;
      events_.push_back(index);
      if (sent.role == Role::assistant) past_ = events_.size();
    }
    has_answers_ = past_ > 0;
  }

  void adopt_past() {
    for (std::size_t event = 0; event < past_; ++event) at(event).status = TurnStatus::adopted;
    adopting_ = past_ > 0;
  }

  // Users say "go on" many times, so a final turn is an old one only where it is sent again.
  bool is_on_record(std::size_t event) {
    if (event + 1 < events_.size() || message(event).role != Role::user) {
      return !conversation_.with_digest(at(event).digest).empty();
    }
    const auto backwards = conversation_.newest_line() | std::views::reverse;
    const auto question = std::ranges::find(backwards, Role::user, &Turn::role);
    return question != backwards.end() && (*question)->digest == at(event).digest;
  }

  void verify_past() {
    for (std::size_t event = 0; !has_answers_ && event < events_.size(); ++event) {
      if (is_on_record(event)) past_ = event + 1;
    }
    std::vector<Digest> sent;
    sent.reserve(past_);
    for (std::size_t event = 0; event < past_; ++event) sent.push_back(at(event).digest);
    const Alignment alignment = align(conversation_, sent);
    const Conversation::Turns line = alignment.line;

    Alignment::Match from;
    for (const auto& match : alignment.matches) {
      if (match.sent > from.sent || match.recorded > from.recorded) {
        const auto missing = line.subspan(from.recorded, match.recorded - from.recorded);
        // Trimming keeps the opening question, or the whole first exchange.
        const bool near_start = from.recorded == 0 || line[from.recorded - 1]->number <= 1;
        if (!explain_gap(from.sent, match.sent, missing) && !near_start)
          note_removal(match.sent, missing);
      }
      review_.tip = at(match.sent).known = line[match.recorded];
      from = {match.sent + 1, match.recorded + 1};
    }
    if (from.sent < past_) explain_gap(from.sent, past_, line.subspan(from.recorded));
  }

  void note_removal(std::size_t event, Conversation::Turns missing) {
    const auto first = std::ranges::find_if_not(missing, may_be_left_out);
    if (first != missing.end() && missing.size() < kShortestTrim)
      removals_.emplace_back(event, *first);
  }

  bool is_compaction(std::size_t event) {
    const Turn* known = at(event).known;
    return (known != nullptr && known->cut_short && known->text.starts_with(kCompaction)) ||
           (message(event).role == Role::user &&
            clients::holds_summary({message(event).text, message(event).breaks}));
  }

  // Before a compaction, a client keeps whichever turns it likes.
  void keep_removals_after_compaction() {
    if (removals_.empty()) return;
    std::size_t after = events_.size();
    while (after > 0 && !is_compaction(after - 1)) --after;
    for (const auto& [event, turn] : removals_) {
      if (event >= after) review_.removed.push_back(turn);
    }
  }

  // Places the events from `begin` to `end`, which stand where the record has `missing`. Returns
  // whether anything took the missing turns' place.
  bool explain_gap(std::size_t begin, std::size_t end, Conversation::Turns missing) {
    const std::size_t after_last = begin == 0 ? 0 : events_[begin - 1] + 1;
    const std::size_t next = end < events_.size() ? events_[end] : messages_.size();
    const bool has_system_turn = next - after_last > end - begin;
    if (!missing.empty()) gaps_.push_back({after_last, next});

    std::vector<std::size_t> strangers;
    std::vector<const Turn*> replaced;
    for (std::size_t event = begin; event < end; ++event) {
      const Turn* known = conversation_.aside(at(event).digest);
      const auto original = known != nullptr ? index_of(known->parent, missing)
                                             : find_original(message(event), missing);
      if (known == nullptr && !original) {
        strangers.push_back(event);
        continue;
      }
      set_aside(at(event), TurnStatus::respelled, original ? missing[*original] : nullptr);
      if (!original) continue;
      replaced.insert(replaced.end(), missing.begin(), missing.begin() + std::ptrdiff_t(*original));
      review_.tip = missing[*original];
      missing = missing.subspan(*original + 1);
    }
    replaced.insert(replaced.end(), missing.begin(), missing.end());
    if (!strangers.empty()) judge_strangers(strangers, std::move(replaced));
    return begin < end || has_system_turn;
  }

  static std::optional<std::size_t> index_of(const TurnId& id, Conversation::Turns turns) {
    if (id.empty()) return std::nullopt;
    const auto found = std::ranges::find(turns, id, &Turn::id);
    if (found == turns.end()) return std::nullopt;
    return found - turns.begin();
  }

  // Whether one turn sums up a task and its tool rounds, rather than altering the task where the
  // client leaves rounds out.
  bool sums_up_rounds(std::size_t event, const std::vector<const Turn*>& replaced) const {
    if (replaced.size() < 2 || !is_tool_round(*replaced.back())) return false;
    if (event + 1 < events_.size() && is_tool_round(message(event + 1))) return true;
    const std::string& task = replaced.front()->text;
    const auto [head, tail] = kept_ends(message(event).text, task);
    return event == 0 && 2 * (head + tail) < task.size();
  }

  void judge_strangers(const std::vector<std::size_t>& strangers,
                       std::vector<const Turn*> replaced) {
    const Turn* last_replaced = replaced.empty() ? nullptr : replaced.back();
    const bool keeps_rounds = std::ranges::any_of(
        strangers, [&](std::size_t event) { return is_tool_round(message(event)); });
    if (!keeps_rounds && !sums_up_rounds(strangers.back(), replaced)) {
      std::erase_if(replaced, [](const Turn* turn) { return is_tool_round(*turn); });
    }
    const bool is_shorter = strangers.size() < replaced.size() ||
                            (replaced.empty() && last_replaced != nullptr) || !has_answers_;

    auto next = replaced.begin();
    for (const std::size_t event : strangers) {
      const auto same = conversation_.with_digest(at(event).digest);
      const auto original = std::find_if(next, replaced.end(), [&](const Turn* turn) {
        return turn->role == message(event).role;
      });
      if (!same.empty() && has_answers_) {
        set_aside(at(event), TurnStatus::moved, same.back());
      } else if (is_shorter && !is_tool_round(message(event))) {
        set_aside(at(event), TurnStatus::summary);
        if (last_replaced != nullptr) review_.tip = last_replaced;
      } else if (original != replaced.end()) {
        set_aside(at(event), TurnStatus::altered, *original);
        review_.tip = *original;
        next = std::next(original);
      } else {
        set_aside(at(event), TurnStatus::inserted);
        if (original == replaced.end() && replaced.size() > kShortestTrim) next = replaced.end();
      }
    }
  }

  bool answers_released_call(const Message& result) const {
    return !conversation_.with_call(result.call_id).empty();
  }

  void place_new_turns() {
    std::size_t event = past_;
    for (; event < events_.size(); ++event) {
      const Turn* known = conversation_.child_of(review_.tip, at(event).digest);
      if (known == nullptr) break;
      review_.tip = at(event).known = known;
    }
    if (event == events_.size()) return;

    const Turn* leaf = conversation_.leaf_under(review_.tip);
    const bool drops_turns = !sender_.is_delegate && conversation_.goes_on_from(review_.tip);
    if (drops_turns) gaps_.push_back({event == 0 ? 0 : events_[event - 1] + 1, messages_.size()});
    review_.may_be_compaction = drops_turns && !has_answers_;
    bool compacts = review_.may_be_compaction || (sender_.is_delegate && !has_answers_);
    for (; event < events_.size(); ++event) {
      const Turn* aside = conversation_.aside(at(event).digest);
      if (message(event).role == Role::tool) {
        if (adopting_) {
          at(event).status = TurnStatus::adopted;
        } else if (!answers_released_call(message(event))) {
          set_aside(at(event), TurnStatus::inserted);
        }
      } else if (sender_.is_delegate) {
        at(event).status = TurnStatus::delegated;
      } else if ((aside != nullptr && aside->status == TurnStatus::summary) ||
                 (drops_turns && event + 1 < events_.size())) {
        set_aside(at(event), TurnStatus::summary);
        compacts = true;
      }
    }
    // What the user said before a compaction or a brief keeps its authority.
    if (compacts) review_.tip = leaf;
  }

  // The request ends in an answer that is to be continued: one of ours, or the client's own start.
  void place_prefill() {
    MessageReview& reviewed = review_.messages.back();
    reviewed.status = TurnStatus::supplied;
    if (events_.empty() || at(events_.size() - 1).known == nullptr) return;
    reviewed.known = conversation_.child_of(review_.tip, reviewed.digest);
    if (reviewed.known != nullptr) {
      review_.tip = reviewed.known;
      return;
    }
    const auto line = conversation_.line_to(conversation_.leaf_under(review_.tip));
    const Conversation::Turns rest =
        std::span(line).subspan(conversation_.line_to(review_.tip).size());
    if (rest.empty() || rest.front()->role != Role::assistant) return;
    if (const auto original = find_original(messages_.back(), rest)) {
      review_.tip = rest[*original];
      set_aside(reviewed, TurnStatus::respelled, review_.tip);
    }
  }

  bool is_in_gap(std::size_t index) const {
    const auto gap = std::ranges::upper_bound(gaps_, index, {}, &text::Span::end);
    return gap != gaps_.end() && gap->begin <= index;
  }

  // The opening turns of a first or a pinned request are the application's prompt.
  bool is_supplied(const Message& turn, bool is_opening, bool opens_with_prompt) const {
    if (is_opening && opens_with_prompt) return false;
    if (sender_.sends_late_system_turns) return true;
    const clients::Profile* client = clients::recognise_by_prompt(turn.text);
    return client != nullptr && client->sends_late_system_turns;
  }

  void place_system_turns() {
    const std::size_t head = events_.empty() ? messages_.size() : events_.front();
    const bool is_first_request = conversation_.turns().empty();
    const bool is_pinned = pin_ != nullptr && !pin_->system.empty();
    std::size_t prompts = is_pinned ? pin_->system.size() : conversation_.opening_prompts();
    for (std::size_t index = 0; index < head && !is_pinned; ++index) {
      const Turn* known = conversation_.aside(review_.messages[index].digest);
      if (known != nullptr && prompts > 0 && messages_[index].role == Role::system &&
          (known->status == TurnStatus::verified || known->status == TurnStatus::changed)) {
        --prompts;
      }
    }

    for (std::size_t index = 0; index < messages_.size(); ++index) {
      if (messages_[index].role != Role::system) continue;
      MessageReview& reviewed = review_.messages[index];
      const Message& sent = messages_[index];
      // It only carries settings.
      reviewed.ignored = index >= head && sent.text.empty() && sent.attachments.empty();
      if (reviewed.ignored) continue;
      set_aside(reviewed, TurnStatus::verified);
      if (reviewed.known != nullptr && !is_pinned) continue;
      if (index < head && prompts > 0) {
        --prompts;
        reviewed.status = is_first_request ? TurnStatus::verified : TurnStatus::changed;
        reviewed.follows_removal = !is_pinned && !gaps_.empty();
      } else if (is_supplied(sent, index < head, is_first_request || is_pinned)) {
        reviewed.status = TurnStatus::supplied;
      } else if (is_in_gap(index)) {
        reviewed.status = TurnStatus::summary;
      } else if (adopting_ && index >= head) {
        reviewed.status = TurnStatus::adopted;
      } else if (!(is_first_request && !is_pinned) &&
                 !(rules_.allow_late_system_turns && (index >= head || !is_pinned))) {
        reviewed.status = TurnStatus::inserted;
      }
    }
  }

  const Conversation& conversation_;
  std::span<const Message> messages_;
  std::span<const Digest> digests_;
  const policy::HistoryRules& rules_;
  const policy::Pin* pin_;
  const Sender& sender_;

  Review review_;
  std::vector<std::size_t> events_;  // The messages that claim a place on the main line.
  std::size_t past_ = 0;             // How many of those must be known already.
  std::vector<text::Span> gaps_;     // Ranges of messages that stand where turns were removed.
  std::vector<std::pair<std::size_t, const Turn*>> removals_;  // With the event that follows each.
  bool has_answers_ = false;
  bool has_prefill_ = false;
  bool adopting_ = false;
};

}  // namespace

Review review(const Conversation& conversation, std::span<const Message> messages,
              std::span<const Digest> digests, const policy::HistoryRules& rules,
              const policy::Pin* pin, const Sender& sender) {
  return Reviewer(conversation, messages, digests, rules, pin, sender).run();
}

}  // namespace seamline::history
