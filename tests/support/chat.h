#pragma once

#include <deque>
#include <string>
#include <vector>

#include "history/intake.h"
#include "history/labels.h"

namespace seamline::testing {

// A client and a record of its conversation, with no database.
class Chat {
 public:
  using Role = history::Role;

  policy::Policy policy;
  std::vector<history::Message> messages;
  std::vector<history::Tool> tools;
  history::Conversation record;

  history::Message message(Role role, std::string text) {
    return {.role = role, .text = keep(std::move(text))};
  }

  Chat& prompts(std::string text) { return add(message(Role::system, std::move(text))); }
  Chat& says(std::string text) { return add(message(Role::user, std::move(text))); }
  Chat& answers(std::string text) { return hand_out(message(Role::assistant, std::move(text))); }

  // The model calls a tool, and gets this result.
  Chat& reads(std::string tool, std::string arguments, std::string result) {
    const std::string_view id = keep("call_" + std::to_string(texts_.size()));
    hand_out({.role = Role::assistant,
              .calls = {{std::string(id), std::move(tool), std::move(arguments)}}});
    return add({.role = Role::tool, .text = keep(std::move(result)), .call_id = id});
  }

  Chat& chats(int rounds) {
    for (int round = 0; round < rounds; ++round) {
      const std::string number = std::to_string(texts_.size());
      says("Question " + number + "?").answers("Answer " + number + ".");
    }
    return *this;
  }

  Chat& hand_out(history::Message answer) {
    const history::Intake intake = send();
    history::Turn turn{
        .parent = intake.tip == nullptr ? history::TurnId() : intake.tip->id,
        .number = intake.tip == nullptr ? 0 : intake.tip->number,
        .role = Role::assistant,
        .digest = digest_of(answer),
        .text = std::string(answer.text),
        .calls = answer.calls,
        .segments = label_whole(answer, policy::Origin(policy::Origin::Kind::assistant),
                                policy::Trust::neutral),
        .tainted = intake.tainted};
    turn.id = id_for(id_, turn);
    store(std::make_shared<history::Turn>(std::move(turn)));
    return add(std::move(answer));
  }

  // Sends the messages as they stand, and records what is new in them.
  history::Intake send() {
    const std::vector<Digest> digests = record.digests_of(messages);
    history::Intake intake = take_in(record, {id_, messages, digests, tools, {}}, policy,
                                     [&](std::string_view text, const history::Passages& unstored) {
                                       return unstored.find(text, &passages_);
                                     })
                                 .value();
    for (const auto& draft : intake.drafts) store(draft);
    return intake;
  }

 private:
  std::string_view keep(std::string text) { return texts_.emplace_back(std::move(text)); }

  Chat& add(history::Message next) {
    messages.push_back(std::move(next));
    return *this;
  }

  void store(const history::TurnPtr& turn) {
    record.add(turn);
    passages_.add(id_, *turn);
  }

  ConversationId id_{"cnv_test"};
  history::Passages passages_;
  std::deque<std::string> texts_;
};

}  // namespace seamline::testing
