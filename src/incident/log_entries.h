#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>

#include "base/json.h"
#include "base/lru_cache.h"
#include "history/turn.h"
#include "incident/scan.h"
#include "policy/policy.h"

namespace seamline::incident {

// Finds the messages in a transcript's JSON values, labels them as the gateway would, and hands
// their untrusted text to a scanner. What it is given must outlive it.
class LogEntries {
 public:
  LogEntries(std::string file, const policy::Policy& policy, Scanner& scanner);

  // Returns false if the value is neither a message nor something that holds messages.
  bool read(json::Value value, std::size_t line);

  std::size_t messages() const { return messages_; }
  std::size_t unplaced() const { return unplaced_; }

 private:
  static constexpr std::size_t kLabelBytes = 300;

  bool read_value(json::Value value, std::size_t depth);
  bool read_list(json::Value list, std::size_t depth);
  void begin_conversation();
  void note_context(json::Value object);
  void read_message(json::Value message);
  void read_parts(json::Value content, bool is_prompt);
  void note_call(json::Value id, json::Value name);
  std::shared_ptr<const history::Segment> label_of(const std::string& tool);
  void read_result(json::Value content, json::Value call_id, json::Value name);
  void read_marked(std::string_view text);
  void scan(const policy::Origin& origin, std::string_view tool, std::string_view text);

  const policy::Policy& policy_;
  Scanner& scanner_;
  Place place_;
  std::unordered_map<std::string, std::string> tools_;  // By the id of the call.
  // Of results, by tool.
  LruCache<std::string, const history::Segment> labels_{1000 * kLabelBytes};
  std::size_t messages_ = 0;
  std::size_t unplaced_ = 0;
};

}  // namespace seamline::incident
