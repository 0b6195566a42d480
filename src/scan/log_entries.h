#pragma once

#include <cstddef>
#include <string>

#include "base/json.h"
#include "policy/policy.h"
#include "scan/log_messages.h"
#include "scan/scan.h"

namespace seamline::scan {

// Finds the messages in a transcript's JSON values, with their user, conversation and time. What it
// is given must outlive it.
class LogEntries {
 public:
  LogEntries(std::string file, const policy::Policy& policy, Scanner& scanner);

  // Returns how many turns in the value have a form that cannot be read.
  std::size_t read(json::Value value, std::size_t line);

  std::size_t messages() const { return messages_.count(); }
  std::size_t unplaced() const { return messages_.unplaced(); }

 private:
  // Each returns false unless the value is a message, holds some, or is known to hold none.
  bool read_value(json::Value value, std::size_t depth);
  bool read_list(json::Value list, std::size_t depth);
  bool read_holder(json::Value holder, std::size_t depth);
  bool read_claude_code_line(json::Value line, std::size_t depth);
  bool read_codex_line(json::Value line);

  void read_chatgpt_nodes(json::Value mapping);
  void read_message(json::Value message);
  void note_context(json::Value object);

  Location place_;
  LogMessages messages_;
  std::string forked_from_;  // The Codex session whose lines the current one begins with.
  std::size_t skipped_ = 0;
};

}  // namespace seamline::scan
