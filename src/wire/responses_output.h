#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "wire/dialect.h"
#include "wire/responses_items.h"

// The answers of OpenAI Responses, whole and streamed. Whatever reads JSON throws Malformed.
namespace seamline::wire::responses {

// `echo` is a JSON object: the members that a response repeats, as the client sent them.
Result<std::unique_ptr<Answer>> read_answer(std::string_view body, const TextGate& gate,
                                            std::string_view echo);
std::unique_ptr<StreamedAnswer> read_stream(TextGate gate, std::string_view echo);
Result<std::unique_ptr<Answer>> read_compaction(std::string_view body);

struct OutputPart {
  explicit OutputPart(json::Value part);
  static OutputPart empty(std::string_view key);

  // Takes the model's next words, and returns what the client may have of them.
  std::string add(std::string_view piece, const TextGate& gate);
  std::string json() const;

  std::string raw;
  std::string_view key;  // "text" or "refusal"; empty for any other part.
  std::string written;
  std::string passed;
};

struct OutputItem {
  explicit OutputItem(json::Value item);

  // Passes the text of `raw` that hasn't come in deltas through the gate.
  void read_rest(const TextGate& gate);
  std::string json() const;

  Kind kind;
  std::string raw;
  std::vector<OutputPart> parts;  // A message's.
};

// An answer's items, and what becomes of them.
class Output {
 public:
  Proposal propose(json::Value response);
  // Takes out the calls that are held, and adds the release's text. Items before `first_open` are
  // with the client, and stay as they are.
  void apply(const Release& release, std::size_t first_open);
  // The first `count` items.
  Given given(std::string_view id, std::size_t count) const;

  std::vector<OutputItem> items;

 private:
  bool has_stand_in_ = false;
};

// The response with these items as its output. `metadata` may be empty.
std::string write_response(json::Value response, const std::vector<std::string>& items,
                           std::string_view echo, std::string_view metadata);

}  // namespace seamline::wire::responses
