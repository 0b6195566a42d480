#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "wire/dialect.h"

namespace seamline::wire {

// What came of a conversation's last request, so that the next one costs only what is new. Items
// that are repeated byte for byte are cut out before the body is parsed, and get the changes that
// they got before if the plan for them is the same. The results are always those of
// Dialect::read() and Question::rewrite(), which do the work wherever that isn't certain.
// Call read(), rewrite() and keep() in this order for each request; after a failure, drop it.
class Prefix {
 public:
  struct Parsed {
    std::unique_ptr<Question> question;
    Request request;  // Its views point into the question and into this prefix.
  };
  using TurnOf = std::function<history::TurnPtr(std::size_t message)>;

  explicit Prefix(const Dialect& dialect) : dialect_(dialect) {}

  Result<Parsed> read(std::string body, const Limits& limits,
                      const ResponseStoreOf& responses_of = {});
  // The body for the provider.
  std::string rewrite(const Question& question, const history::Plan& plan);
  // In its place where no plan applies: the client's body, as it came. Don't mix the two.
  const std::string& pass() const { return body_; }
  // Takes the request's messages back. `turn_of` gives what the plan points into. Returns false if
  // no later request could use this prefix.
  bool keep(std::vector<history::Message> messages, const history::Plan& plan,
            const TurnOf& turn_of);

  // How much of the last body wasn't parsed.
  std::size_t reused_bytes() const { return reused_.offset; }
  std::size_t bytes() const;

 private:
  // What the views of one message and of its rewrite point into.
  struct Kept {
    history::Rewrite rewrite;
    history::TurnPtr turn;
    std::unique_ptr<const std::string>
        copy;  // Of the call's id and the text, if the turn's differ.
  };

  std::optional<Parsed> read_rest(std::string_view body, Limits limits);
  void start_over(const Question& question);
  std::optional<std::string> rewrite_rest(const Question& question, const history::Plan& plan);
  static Kept keep_one(history::Message& message, const history::Rewrite& rewrite,
                       history::TurnPtr turn);

  const Dialect& dialect_;
  Limits limits_;
  std::string body_;
  Boundary start_;              // The first boundary. What precedes it is always parsed.
  std::vector<Boundary> ends_;  // The others, counted from the first.
  Boundary reused_;             // The one of those up to which the last body wasn't parsed.
  std::vector<history::Message> messages_;
  std::vector<Kept> kept_;            // For the messages after the first boundary.
  std::vector<history::Edit> edits_;  // Of the whole body.
};

}  // namespace seamline::wire
