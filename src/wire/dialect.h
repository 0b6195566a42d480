#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "history/plan.h"
#include "wire/neutral.h"
#include "wire/response_store.h"
#include "wire/splice.h"
#include "wire/sse.h"

// All that the gateway needs to know of one vendor's API. Nothing here knows HTTP.
namespace seamline::wire {

struct Limits {
  std::size_t depth = 128;
  std::size_t turns = 20'000;
  std::size_t bytes = std::size_t{64} * 1024 * 1024;  // With the history that a body refers to.
  std::size_t values = json::Limits().values;
};

// Takes the next piece of a choice's text, and returns what the client may have of it so far.
using TextGate = std::function<std::string(std::size_t choice, std::string_view piece)>;

// A provider's answer on its way to the client. What can't be read is `upstream_failed`.
class Answer {
 public:
  virtual ~Answer() = default;

  // One for each choice. Fails if the answer broke off.
  virtual Result<std::vector<Proposal>> proposals() = 0;
  // All that the client has still to get: the body, or the stream's remaining events.
  virtual std::string release(const Delivery& delivery) = 0;
  // What the client has been given so far, if a later request can refer to it.
  virtual Given given() const { return {}; }
};

// What came of one event of a stream.
struct Step {
  std::string events;     // What the client may have now.
  bool has_text = false;  // They hold something for a person to read.
  bool waits = false;     // The event holds part of a call, or tells that a choice is over.
  bool is_last = false;
  // The provider's own. The stream ends with `events`, or with the event itself if there are none.
  bool is_error = false;
};

class StreamedAnswer : public Answer {
 public:
  virtual Result<Step> take(const sse::Event& event) = 0;
  // An event that says nothing, and that every client of the API accepts at this point. Some
  // clients don't count a comment as a sign of life.
  virtual std::string keep_alive() = 0;
};

// The end of an item in a body's history, where what follows is read and rewritten the same
// whatever stands between the first boundary and here.
struct Boundary {
  std::size_t offset = 0;
  std::size_t values = 0;  // How many of these three have been read by then.
  std::size_t items = 0;
  std::size_t messages = 0;

  Boundary operator+(const Boundary& other) const {
    return {offset + other.offset, values + other.values, items + other.items,
            messages + other.messages};
  }
  Boundary operator-(const Boundary& other) const {
    return {offset - other.offset, values - other.values, items - other.items,
            messages - other.messages};
  }
};

// A client's request, parsed.
class Question {
 public:
  virtual ~Question() = default;

  // The end user whom the body names; may be empty.
  virtual std::string_view user() const = 0;
  virtual bool streams() const = 0;
  // Its views point into this object. Call it once.
  virtual Request take_request() = 0;
  // The body for the provider. What the plan leaves alone keeps its bytes.
  virtual std::string rewrite(const history::Plan& plan) const { return changes(plan).str(); }
  // These two are for wire::Prefix. A body without boundaries may need more than the changes.
  virtual Splice changes(const history::Plan& plan) const = 0;
  const std::vector<Boundary>& boundaries() const { return boundaries_; }

  // Null if the body is the provider's own error.
  virtual Result<std::unique_ptr<Answer>> read_answer(std::string_view body,
                                                      const TextGate& gate) const = 0;
  virtual std::unique_ptr<StreamedAnswer> read_stream(TextGate gate) const = 0;

  // Whether the client expects the provider to remember this exchange.
  virtual bool is_kept() const { return false; }
  // If so, these put it in the store, in this order.
  virtual void keep_request(ResponseStore& /*responses*/, const ConversationId& /*conversation*/) {}
  virtual void keep_answer(ResponseStore& /*responses*/, const Given& /*answer*/) const {}

  // Frees the body, since many answers can be awaited at once. That ends the life of the request's
  // views, and leaves only what concerns the answer.
  virtual void shed() = 0;

 protected:
  // The first must follow an item that is never left out, which an answer may be.
  void add_boundary(const json::Document& body, json::Value item, std::size_t items,
                    std::size_t messages, history::Role role) {
    if (boundaries_.empty() && role == history::Role::assistant) return;
    const std::string_view raw = item.raw();
    boundaries_.push_back({static_cast<std::size_t>(raw.data() - body.source().data()) + raw.size(),
                           body.values_through(item), items, messages});
  }
  void drop_boundaries() { boundaries_ = std::vector<Boundary>(); }

 private:
  std::vector<Boundary> boundaries_;
};

// Thread-safe.
class Dialect {
 public:
  virtual ~Dialect() = default;

  virtual std::string_view name() const = 0;
  // Without a store, a request that refers to earlier ones fails.
  Result<std::unique_ptr<Question>> read(std::string_view body, const Limits& limits,
                                         const ResponseStoreOf& responses_of = {}) const;
  // An error in the vendor's shape. `metadata` is a Delivery's, or empty.
  virtual std::string error_body(const Error& error, std::string_view metadata) const = 0;
  virtual std::string error_event(const Error& error, std::string_view metadata) const = 0;

 private:
  // Throws Malformed.
  virtual Result<std::unique_ptr<Question>> question_of(
      json::Document body, const Limits& limits, const ResponseStoreOf& responses_of) const = 0;
};

const Dialect& chat_completions();
const Dialect& openai_responses();
// POST /v1/responses/compact, whose answer stands for the whole history.
const Dialect& openai_compaction();
const Dialect& anthropic_messages();

}  // namespace seamline::wire
