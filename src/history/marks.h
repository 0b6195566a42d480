#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "history/turn.h"

namespace seamline::history {

struct Mark {
  Digest digest;
  // It stands for one answer wherever that appears, and is void once two conversations have it.
  bool is_exclusive = false;
};

// The fingerprints by which a request without an id finds its conversation. They only choose the
// record against which it is verified, and grant nothing.
class Marks {
 public:
  Marks(std::span<const Message> messages, std::span<const Digest> digests);

  // A mark that needs only the request's last answer, and usually names the same conversation as
  // the rest. Nothing if there is no answer.
  static std::optional<Mark> hint(std::span<const Message> messages);

  // Offers what to look for, the most telling first, until `is_known` accepts one.
  void find(const std::function<bool(const Mark&)>& is_known) const;
  // What a later request will show if it holds this answer.
  std::vector<Mark> of_answer(const Turn& answer) const;
  // What the very same request shows, when it is sent again after an approval.
  Mark of_retry() const;

 private:
  struct Answer {
    std::string outline;
    std::size_t path_bytes = 0;         // How much of the path comes before it.
    std::vector<std::string> contexts;  // One for each mark that it has anywhere.
    std::string start;
  };

  Answer next_answer(std::string_view text, const std::vector<Call>& calls) const;
  Mark in_place(const Answer& answer) const;
  static std::vector<Mark> anywhere(const Answer& answer);
  // The longest first.
  std::vector<Mark> by_start(const Answer& answer) const;

  std::vector<std::string> question_ends_{""};  // Of the last user turn.
  std::vector<Answer> answers_;                 // The request's last few.
  std::size_t prompts_ = 0;                     // The system turns that it opens with.
  std::string path_;                            // A digest for each message but the system's.
  std::string
      prefill_;  // The text of an answer that ends the request. Clients join it to the next.
};

}  // namespace seamline::history
