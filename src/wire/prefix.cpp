#include "wire/prefix.h"

#include <algorithm>
#include <ranges>

#include "wire/responses_items.h"

namespace seamline::wire {
namespace {

using history::Edit;
using history::Rewrite;

// Comparing a block at a time is several times as fast as std::mismatch.
std::size_t shared_start(std::string_view left, std::string_view right) {
  constexpr std::size_t kBlock = 4096;
  std::size_t same = 0;
  while (same + kBlock <= std::min(left.size(), right.size()) &&
         left.substr(same, kBlock) == right.substr(same, kBlock))
    same += kBlock;
  left.remove_prefix(same);
  return same + static_cast<std::size_t>(std::ranges::mismatch(left, right.substr(same)).in1 -
                                         left.begin());
}

// Leaving out or withholding one item may change others.
bool keeps_all(const history::Plan& plan) {
  return std::ranges::all_of(plan.messages, [](const Rewrite& rewrite) {
    return rewrite.action == Rewrite::Action::keep;
  });
}

bool needs_more(const Edit& edit) {
  return responses::has_output_only(edit.insert);
}

template <typename Item>
auto at(std::vector<Item>& items, std::size_t index) {
  return items.begin() + static_cast<std::ptrdiff_t>(index);
}

auto first_from(std::vector<Edit>& edits, std::size_t offset) {
  return std::ranges::lower_bound(edits, offset, {}, &Edit::offset);
}

// Puts `items` in the place of all of `all` but the stretch from `first` to `last`, which then
// stands before items[split].
template <typename Item>
void surround(std::vector<Item>& all, std::size_t first, std::size_t last, std::vector<Item> items,
              std::size_t split) {
  all.resize(last);
  if (first > split) all.erase(all.begin(), at(all, first - split));
  if (first < split) all.insert(all.begin(), split - first, Item());
  std::move(items.begin(), at(items, split), all.begin());
  std::move(at(items, split), items.end(), std::back_inserter(all));
}

}  // namespace

Result<Prefix::Parsed> Prefix::read(std::string body, const Limits& limits,
                                    const ResponseStoreOf& responses_of) {
  std::optional<Parsed> parsed = read_rest(body, limits);
  body_ = std::move(body);
  limits_ = limits;
  if (parsed) return std::move(*parsed);
  auto question = dialect_.read(body_, limits, responses_of);
  if (!question) return fail(question.error());
  start_over(**question);
  Request request = (*question)->take_request();
  return Parsed{std::move(*question), std::move(request)};
}

std::optional<Prefix::Parsed> Prefix::read_rest(std::string_view body, Limits limits) {
  const std::size_t same = shared_start(body, body_);
  if (same < start_.offset) return std::nullopt;
  ends_.erase(std::ranges::upper_bound(ends_, same - start_.offset, {}, &Boundary::offset),
              ends_.end());
  if (ends_.empty()) return std::nullopt;
  reused_ = ends_.back();
  limits.values -= std::min(limits.values, reused_.values);
  limits.turns -= std::min(limits.turns, reused_.items);
  auto question = dialect_.read(std::string(body.substr(0, start_.offset))
                                    .append(body.substr(start_.offset + reused_.offset)),
                                limits);
  if (!question) return std::nullopt;
  const std::vector<Boundary>& boundaries = (*question)->boundaries();
  if (boundaries.empty() || boundaries.front().offset != start_.offset) return std::nullopt;
  Request request = (*question)->take_request();

  const std::size_t earlier = std::exchange(start_.messages, boundaries.front().messages);
  surround(messages_, earlier, earlier + reused_.messages, std::move(request.messages),
           start_.messages);
  request.messages = std::move(messages_);
  for (const Boundary& end : boundaries | std::views::drop(1)) {
    ends_.push_back(end - start_ + reused_);
  }
  return Parsed{std::move(*question), std::move(request)};
}

void Prefix::start_over(const Question& question) {
  const std::vector<Boundary>& boundaries = question.boundaries();
  start_ = boundaries.empty() ? Boundary() : boundaries.front();
  reused_ = {};
  ends_.clear();
  for (const Boundary& end : boundaries | std::views::drop(1)) ends_.push_back(end - start_);
  edits_.clear();
}

std::string Prefix::rewrite(const Question& question, const history::Plan& plan) {
  if (auto body = rewrite_rest(question, plan)) return std::move(*body);
  std::unique_ptr<Question> whole;
  if (reused_.offset > 0) {
    whole = dialect_.read(body_, limits_).value();
    start_over(*whole);
    if (auto body = rewrite_rest(*whole, plan)) return std::move(*body);
  }
  ends_.clear();
  return (whole ? *whole : question).rewrite(plan);
}

std::optional<std::string> Prefix::rewrite_rest(const Question& question,
                                                const history::Plan& plan) {
  if (ends_.empty() || !keeps_all(plan)) return std::nullopt;
  const std::span<const Rewrite> all = plan.messages;
  if (!std::ranges::equal(all.subspan(start_.messages, reused_.messages),
                          std::span(kept_).first(reused_.messages), &Rewrite::repeats, {},
                          &Kept::rewrite)) {
    return std::nullopt;
  }
  history::Plan rest{.preamble = plan.preamble};
  std::ranges::copy(all.first(start_.messages), std::back_inserter(rest.messages));
  std::ranges::copy(all.subspan(start_.messages + reused_.messages),
                    std::back_inserter(rest.messages));
  std::vector<Edit> edits = question.changes(rest).edits();
  if (std::ranges::any_of(edits, needs_more)) return std::nullopt;

  // A change at a boundary removes the item after it.
  const auto split = first_from(edits, start_.offset);
  std::for_each(split, edits.end(), [&](Edit& edit) { edit.offset += reused_.offset; });
  const auto index_of = [&](std::size_t offset) {
    return static_cast<std::size_t>(first_from(edits_, offset) - edits_.begin());
  };
  const auto before = static_cast<std::size_t>(split - edits.begin());
  surround(edits_, index_of(start_.offset), index_of(start_.offset + reused_.offset),
           std::move(edits), before);
  return history::apply_edits(body_, edits_);
}

bool Prefix::keep(std::vector<history::Message> messages, const history::Plan& plan,
                  const TurnOf& turn_of) {
  if (ends_.empty()) return false;
  messages_ = std::move(messages);
  messages_.resize(start_.messages + ends_.back().messages);
  // A message may still point into what was kept for it before.
  std::vector<Kept> added;
  for (std::size_t index = start_.messages + reused_.messages; index < messages_.size(); ++index)
    added.push_back(keep_one(messages_[index], plan.messages[index], turn_of(index)));
  kept_.resize(reused_.messages);
  std::ranges::move(added, std::back_inserter(kept_));
  return true;
}

Prefix::Kept Prefix::keep_one(history::Message& message, const Rewrite& rewrite,
                              history::TurnPtr turn) {
  Kept kept{rewrite, std::move(turn)};
  if (kept.turn && kept.turn->text == message.text && kept.turn->answers.id == message.call_id) {
    message.text = kept.turn->text;
    message.call_id = kept.turn->answers.id;
    return kept;
  }
  kept.copy =
      std::make_unique<const std::string>(std::string(message.call_id).append(message.text));
  message.text = std::string_view(*kept.copy).substr(message.call_id.size());
  message.call_id = std::string_view(*kept.copy).substr(0, message.call_id.size());
  return kept;
}

// The turns count too, since it keeps them alive.
std::size_t Prefix::bytes() const {
  constexpr std::size_t kBytesPerMessage = 1500;
  return (2 * body_.size()) + (kBytesPerMessage * messages_.size());
}

}  // namespace seamline::wire
