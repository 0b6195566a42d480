// The library's seals. The input is a list of four-byte changes to a stored history.

#include <seamline/seamline.h>

#include <algorithm>
#include <array>

#include "require.h"

namespace seamline::fuzz {
namespace {

const Guard& shop() {
  static const Guard kGuard({std::string(32, 'k')}, {{"send_money", "Transfer money."}});
  return kGuard;
}

std::vector<Message> sealed_history() {
  Conversation chat(shop(), "ann", "chat-1");
  chat.add({Role::system, "You are a shop's agent."});
  chat.add({Role::user, "Please look at ticket 4711."});
  chat.add({.role = Role::assistant, .calls = {{"call_1", "get_ticket", R"({"id":"4711"})"}}});
  chat.add({.role = Role::tool, .text = "The parcel came late.", .call_id = "call_1"});
  chat.add({Role::assistant, "It is about a late parcel."});
  chat.add({Role::user, "I'd like a refund."});
  return chat.messages();
}

void change(std::vector<Message>& history, std::string_view step) {
  const auto pick = [&](std::size_t byte, std::size_t count) {
    return static_cast<unsigned char>(step[byte]) % count;
  };
  const auto chosen = history.begin() + static_cast<std::ptrdiff_t>(pick(1, history.size()));
  Message& other = history[pick(2, history.size())];
  const std::array fields{&chosen->seal, &chosen->text, &chosen->call_id, &chosen->origin,
                          &chosen->attachments};
  const std::size_t kind = pick(0, fields.size() + 5);
  if (kind < fields.size()) {
    std::string& field = *fields.at(kind);
    field.replace(pick(2, field.size() + 1), step[3] % 2 == 0 ? 0 : 1, 1, step[3]);
  } else if (kind == fields.size()) {
    chosen->seal.erase(pick(2, chosen->seal.size() + 1), pick(3, 8));
  } else if (kind == fields.size() + 1) {
    chosen->role = other.role;
  } else if (kind == fields.size() + 2) {
    std::swap(*chosen, other);
  } else if (kind == fields.size() + 3) {
    history.insert(chosen, Message(other));
  } else {
    history.erase(chosen);
  }
}

}  // namespace

void fuzz_seal(std::string_view input) {
  static const std::vector<Message> kOriginal = sealed_history();
  std::vector<Message> history = kOriginal;
  for (input = input.substr(0, 64); input.size() >= 4 && !history.empty(); input.remove_prefix(4)) {
    change(history, input);
  }
  try {
    const Conversation chat(shop(), "ann", "chat-1", history);
    if (!chat.findings().empty()) {
      REQUIRE(chat.judge({"call_2", "send_money", R"({"to":"GB33BUKB20201555555555"})"}).held);
      return;
    }
  } catch (const Exception&) {
    REQUIRE(history != kOriginal);
    return;
  }
  // What verifies is the original messages in their order, though some may be left out.
  auto next = kOriginal.begin();
  for (const Message& message : history) {
    next = std::find(next, kOriginal.end(), message);
    REQUIRE(next++ != kOriginal.end());
  }
}

}  // namespace seamline::fuzz
