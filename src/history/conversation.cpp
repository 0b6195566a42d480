#include "history/conversation.h"

#include <algorithm>

namespace seamline::history {
namespace {

template <typename Map, typename Key>
typename Map::mapped_type pointer_in(const Map& map, const Key& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : found->second;
}

template <typename Map, typename Key>
Conversation::Turns list_in(const Map& map, const Key& key) {
  const auto found = map.find(key);
  return found == map.end() ? Conversation::Turns() : found->second;
}

bool is_whole(const Turn& turn) {
  return turn.digest == digest_of({.role = turn.role,
                                   .text = turn.text,
                                   .calls = turn.calls,
                                   .call_id = turn.answers.id});
}

bool repeats(const Message& message, const Turn& turn) {
  return message.role == turn.role && message.attachments.empty() && message.text == turn.text &&
         message.call_id == turn.answers.id && message.calls == turn.calls;
}

}  // namespace

void Conversation::add(TurnPtr turn) {
  const Turn* added = turn.get();
  if (!by_id_.emplace(added->id.str(), added).second) return;
  owned_.push_back(std::move(turn));
  turns_.push_back(added);
  bytes_ += added->bytes();
  if (tainted_by_ == nullptr && added->has_untrusted()) tainted_by_ = added;

  if (!added->aside) return link(added);
  asides_.emplace(added->digest, added);
  if (added->status == TurnStatus::revoked) revoked_.insert(added->parent.str());
  if (added->status == TurnStatus::restored) revoked_.erase(added->parent.str());
  has_definitions_ |= added->role == Role::definitions;
  if (added->role != Role::system) return;
  if (line_.empty() && added->status == TurnStatus::verified) ++opening_prompts_;
  if (is_whole(*added)) newest_prompt_ = added;
}

void Conversation::link(const Turn* turn) {
  const Turn* parent = find(turn->parent);
  if (!links_.contains(parent)) parent = nullptr;
  Links& above = links_[parent];
  above.children.push_back(turn);
  links_[turn] = {.parent = parent, .depth = above.depth + 1, .is_whole = is_whole(*turn)};
  by_digest_[turn->digest].push_back(turn);
  for (const Call& call : turn->calls) by_call_[call.id].push_back(turn);
  move_line_to(turn);
}

bool Conversation::is_on_line(const Turn* turn, std::size_t depth) const {
  return depth == 0 || (depth <= line_.size() && line_[depth - 1] == turn);
}

void Conversation::move_line_to(const Turn* turn) {
  const Links* links = &links_.at(turn);
  line_.resize(links->depth);
  line_is_whole_.resize(links->depth);
  for (; !is_on_line(turn, links->depth); links = &links_.at(turn)) {
    line_[links->depth - 1] = turn;
    line_is_whole_[links->depth - 1] = links->is_whole;
    turn = links->parent;
  }
}

std::vector<Digest> Conversation::digests_of(std::span<const Message> messages) const {
  std::vector<Digest> digests;
  digests.reserve(messages.size());
  std::size_t next = 0;
  for (const Message& message : messages) {
    if (message.digest) {
      digests.push_back(*message.digest);
      if (next < line_.size() && line_[next]->digest == *message.digest) ++next;
    } else if (next < line_.size() && line_is_whole_[next] && repeats(message, *line_[next])) {
      digests.push_back(line_[next++]->digest);
    } else if (newest_prompt_ != nullptr && repeats(message, *newest_prompt_)) {
      digests.push_back(newest_prompt_->digest);
    } else if (const Turns same = with_digest(digests.emplace_back(digest_of(message)));
               !same.empty()) {
      next = links_.at(same.back()).depth;
    }
  }
  return digests;
}

const Turn* Conversation::find(const TurnId& id) const {
  return pointer_in(by_id_, id.str());
}

const Turn* Conversation::parent_of(const Turn* turn) const {
  return links_.at(turn).parent;
}

const Turn* Conversation::child_of(const Turn* parent, const Digest& digest) const {
  const auto& children = links_.at(parent).children;
  const auto found = std::ranges::find(children, digest, &Turn::digest);
  return found == children.end() ? nullptr : *found;
}

Conversation::Turns Conversation::with_digest(const Digest& digest) const {
  return list_in(by_digest_, digest);
}

Conversation::Turns Conversation::with_call(std::string_view call_id) const {
  return list_in(by_call_, call_id);
}

std::vector<const Turn*> Conversation::line_to(const Turn* last) const {
  std::size_t depth = links_.at(last).depth;
  std::vector<const Turn*> line(depth);
  for (; !is_on_line(last, depth); last = parent_of(last)) line[--depth] = last;
  std::copy_n(line_.begin(), depth, line.begin());
  return line;
}

const Turn* Conversation::leaf_under(const Turn* turn) const {
  if (turn == nullptr) return line_.empty() ? nullptr : line_.back();
  while (!links_.at(turn).children.empty()) turn = links_.at(turn).children.back();
  return turn;
}

bool Conversation::goes_on_from(const Turn* turn) const {
  return std::ranges::any_of(links_.at(turn).children, [](const Turn* child) {
    return child->status != TurnStatus::delegated;
  });
}

const Turn* Conversation::aside(const Digest& digest) const {
  return pointer_in(asides_, digest);
}

bool Conversation::is_revoked(const Turn& turn) const {
  return !revoked_.empty() &&
         (revoked_.contains(turn.id.str()) ||
          (turn.status == TurnStatus::respelled && revoked_.contains(turn.parent.str())));
}

}  // namespace seamline::history
