#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/json.h"
#include "base/lru_cache.h"
#include "history/turn.h"
#include "policy/policy.h"
#include "scan/scan.h"

namespace seamline::scan {

// Whether the value is a message in one of the forms that LogMessages reads.
bool is_message(json::Value value);

// Labels a transcript's messages as the gateway would, and hands their untrusted text to a scanner.
// What it is given must outlive it.
class LogMessages {
 public:
  // How far a conversation has come.
  struct Position {
    std::int64_t turn = 0;
    std::size_t message = 0;
  };

  // The caller keeps `place` up to date, but for its turn, message, origin and tool.
  LogMessages(const Location& place, const policy::Policy& policy, Scanner& scanner)
      : place_(place), policy_(policy), scanner_(scanner) {}

  void read(json::Value message);
  // What Claude Code adds to a conversation: a file, a hook's output, a list of skills.
  void read_attachment(json::Value attachment);
  void read_summary(std::string_view text);
  // One that stands beside the list of messages.
  void read_system_prompt(json::Value prompt);

  // Whether the next message begins a conversation, even under the same id. Returns what held.
  bool set_begins(bool begins) { return std::exchange(begins_, begins); }
  Position position() const { return position_; }
  void go_back_to(Position position) { position_ = position; }

  std::size_t count() const { return count_; }
  std::size_t unplaced() const { return unplaced_; }

 private:
  static constexpr std::size_t kLabelBytes = 300;

  void advance();
  void read_calls(json::Value message);
  void read_extras(json::Value message);
  void read_parts(json::Value content, history::Role role);
  bool read_tool_part(json::Value part);
  void note_call(json::Value id, json::Value name);
  std::shared_ptr<const history::Segment> label_of(const std::string& tool);
  void read_result(json::Value content, json::Value call_id, json::Value name);
  void read_prompt(std::string text, const std::vector<std::size_t>& breaks, history::Role role);
  void scan_value(const policy::Origin& origin, json::Value value, Genre genre = Genre::content);
  void scan(const policy::Origin& origin, std::string_view tool, std::string_view text,
            Genre genre = Genre::content);

  const Location& place_;
  const policy::Policy& policy_;
  Scanner& scanner_;
  std::string conversation_;  // Of the last message.
  bool begins_ = false;
  Position position_;
  std::unordered_map<std::string, std::string> tools_;  // By the id of the call.
  // Of results, by tool.
  LruCache<std::string, const history::Segment> labels_{1000 * kLabelBytes};
  std::size_t count_ = 0;
  std::size_t unplaced_ = 0;
};

}  // namespace seamline::scan
