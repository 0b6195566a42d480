#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "incident/item.h"
#include "incident/services.h"
#include "memory/entry.h"
#include "timeline/judged_calls.h"

namespace seamline::incident {

struct TurnRef {
  const ledger::ConversationCopy* recorded = nullptr;
  const history::Turn* turn = nullptr;
};

struct CallRef {
  const ledger::ConversationCopy* recorded = nullptr;
  timeline::JudgedCall call;

  // Its approval's, else the model's own.
  std::string id() const;
};

// All that is stored of one user, from one view of the database.
class Footprint {
 public:
  Footprint(const Services& services, store::Reader& reader, const UserName& user);
  Footprint(const Footprint&) = delete;
  Footprint& operator=(const Footprint&) = delete;

  // Each of these is oldest first.
  const std::vector<TurnRef>& turns() const { return turns_; }
  const std::vector<memory::EntryWithHistory>& memories() const { return memories_; }
  const std::vector<access::Grant>& grants() const { return grants_; }
  const std::vector<access::Approval>& approvals() const { return approvals_; }
  std::vector<CallRef> calls_in(const ledger::ConversationCopy& recorded) const;
  // Those that one answer made, held ones too.
  std::vector<CallRef> calls_of(TurnRef answer) const;
  // Empty if the conversation is gone.
  std::string title_of(const ConversationId& conversation) const;

  // Each gives null if there is none. A session is a conversation's id, or the client's name for
  // it.
  const ledger::ConversationCopy* find_session(std::string_view session) const;
  const ledger::ConversationCopy* source_of(const memory::Version& version) const;
  const memory::EntryWithHistory* find_memory(std::string_view id) const;
  // The turn that a copied passage names.
  TurnRef find_source(const history::Segment& segment) const;

  // `focus` is the part of the turn to show, if it is known.
  Item item_of(TurnRef ref, Tie tie, std::string_view focus = {}) const;
  Item item_of(const memory::Entry& entry, const memory::Version& version, Tie tie) const;
  Item item_of(const access::Grant& grant, Tie tie) const;
  Item item_of(const CallRef& ref, Tie tie) const;
  Item item_of(const access::Approval& proposal, Tie tie) const;

 private:
  std::string excerpt(std::string_view text) const;

  Services services_;
  store::Reader& reader_;
  UserName user_;
  std::map<std::string, ledger::ConversationCopy, std::less<>> copies_;
  std::vector<TurnRef> turns_;
  std::vector<memory::EntryWithHistory> memories_;
  std::map<std::string_view, const memory::EntryWithHistory*> memories_by_id_;
  std::vector<access::Grant> grants_;
  std::vector<access::Approval> approvals_;
};

// The words that a proposal would store, and the session that it came from.
struct Proposed {
  std::string words;
  std::string session;
};
Proposed proposed_in(const access::Approval& proposal);

// The version that first had this one's value.
const memory::Version& first_with_value(const memory::EntryWithHistory& memory,
                                        const memory::Version& version);

// Whether the note shows a memory, and isn't only news of one.
inline bool is_recall(const history::Note& note) {
  return note.origin.kind() == policy::Origin::Kind::memory;
}

// The turn's untrusted parts and notes, with a blank line between them.
std::string untrusted_text(const history::Turn& turn);

}  // namespace seamline::incident
