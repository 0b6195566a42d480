#pragma once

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

  // What to look for, the most telling first.
  const std::vector<Mark>& of_request() const { return request_; }
  // What a later request will show if it holds this answer.
  std::vector<Mark> of_answer(const Turn& answer) const;
  // What the very same request shows, when it is sent again after an approval.
  Mark of_retry() const;

 private:
  std::vector<Mark> marks_of(std::string_view text, const std::vector<Call>& calls) const;

  std::vector<Mark> request_;
  std::string path_;  // A digest for each message but the system's.
};

}  // namespace seamline::history
