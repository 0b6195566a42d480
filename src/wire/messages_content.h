#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "wire/dialect.h"
#include "wire/messages.h"

namespace seamline::wire::messages {

// One block of an answer, whole or still growing.
struct AnswerBlock {
  // Throws Malformed. The text is left out until it has passed the gate.
  explicit AnswerBlock(json::Value block);

  // Takes a stream's delta, other than text. Throws Malformed.
  void extend(json::Value delta);
  history::Call call() const;
  std::string json() const;

  Block kind;
  std::string opening;  // As JSON.
  std::string text;
  std::string input;                                        // The JSON that came in pieces.
  std::map<std::string, std::string, std::less<>> strings;  // Other members that did.
  std::vector<std::string> citations;
  bool is_followed = false;  // By a block that was left out, so the model got to this one's end.
};

// Whether an answer that stops for this reason has no half-written block in its content.
bool stops_between_blocks(std::string_view stop_reason);

// An answer's blocks, and what becomes of them.
class Content {
 public:
  // Throws Malformed.
  Proposal propose(std::string_view stop_reason);
  // Takes out the calls that are held, and adds the release's text. Blocks before `first_open` are
  // with the client, and stay as they are.
  void apply(const Release& release, std::size_t first_open);
  // What a client is told, after apply().
  std::string_view stop_reason(std::string_view providers) const;
  std::string json() const;
  Given given(std::string_view id) const;

  std::vector<AnswerBlock> blocks;

 private:
  bool has_stand_in_ = false;
};

}  // namespace seamline::wire::messages
