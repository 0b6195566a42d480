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
  if (added->standing == Standing::revoked) revoked_.insert(added->parent.str());
  if (added->standing == Standing::restored) revoked_.erase(added->parent.str());
  has_definitions_ |= added->role == Role::definitions;
  if (newest_ == nullptr && added->role == Role::system && added->standing == Standing::verified) {
    ++opening_prompts_;
  }
}

void Conversation::link(const Turn* turn) {
  const Turn* parent = find(turn->parent);
  if (!links_.contains(parent)) parent = nullptr;
  links_[turn].parent = parent;
  links_[parent].children.push_back(turn);
  by_digest_[turn->digest].push_back(turn);
  for (const Call& call : turn->calls) by_call_[call.id].push_back(turn);
  newest_ = turn;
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
  std::vector<const Turn*> line;
  for (; last != nullptr; last = parent_of(last)) line.push_back(last);
  std::ranges::reverse(line);
  return line;
}

const Turn* Conversation::leaf_under(const Turn* turn) const {
  if (turn == nullptr) return newest_;
  while (!links_.at(turn).children.empty()) turn = links_.at(turn).children.back();
  return turn;
}

const Turn* Conversation::aside(const Digest& digest) const {
  return pointer_in(asides_, digest);
}

bool Conversation::is_revoked(const Turn& turn) const {
  return !revoked_.empty() &&
         (revoked_.contains(turn.id.str()) ||
          (turn.standing == Standing::respelled && revoked_.contains(turn.parent.str())));
}

}  // namespace seamline::history
