#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "chat_memory/briefing.h"
#include "chat_memory/changes.h"
#include "chat_memory/notes.h"
#include "history/intake.h"

namespace seamline::chat_memory {

struct Citation {
  memory::Entry entry;  // With the version that the model saw.
  bool change_waits = false;
};

// What became of a change.
struct Write {
  News news = News::stored;
  std::string source;                        // As in its note.
  std::optional<memory::Entry> entry;        // If it is stored.
  std::optional<access::Approval> approval;  // If it waits.
  bool is_from_answer = false;               // So a later answer can't tell of it.
};

// What one answer has to say of the user's memory.
struct Report {
  std::vector<std::string> recalled;
  std::vector<Citation> citations;
  std::vector<Write> writes;
  std::string degraded;
};

// For programs. Empty if memory played no part.
json::Object to_json(const Report& report);

// Requests with no token all come as the user `local`, who may be many people.
bool has_memory(const policy::Policy& policy, const access::Principal& principal,
                const UserName& user);

// The part of one exchange that concerns memory. What `services` and `chat` point to must outlive
// it.
class Session {
 public:
  Session(Services services, Chat chat);

  // Before the new turns are rendered: proposes what the user asks for, and adds the model's notes.
  // Returns whether it proposed anything. In `observe` mode it only logs what it would propose.
  bool attend(history::Intake& intake, std::span<const history::Message> messages);

  Report report_on(std::string_view answer) const;
  // Submits what the answer's tags propose.
  void propose(store::Transaction& transaction, std::span<const std::string> tags,
               Report& report) const;
  // With the answer: notes what was recalled, and queues the user's turn for the extraction model.
  void record(store::Transaction& transaction) const;

 private:
  void carry_out(const history::Turn& turn, const Request& request);
  void add_citation(store::Reader& reader, const history::Note& note, Report& report) const;
  void add_write(store::Reader& reader, const history::Note& note, bool is_from_answer,
                 Report& report) const;
  bool was_announced(const ApprovalId& approval) const;

  Services services_;
  Chat chat_;
  bool has_memory_;
  bool was_asked_in_vain_ = false;
  std::vector<history::Note> news_;
  std::vector<MemoryId> concerned_;
  Briefing briefing_;
  std::vector<history::TurnId> to_extract_;
};

}  // namespace seamline::chat_memory
